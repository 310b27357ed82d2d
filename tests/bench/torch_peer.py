"""Prints the seconds in which PyTorch trains one of RegnANN's perceptrons for 1000 epochs.

Usage: torch_peer.py cpu|cuda GENES SAMPLES. Many perceptrons train at once, with one update an epoch.
"""

import math
import sys
import time

import torch

EPOCHS, TIMED_EPOCHS, WARM_EPOCHS = 1000, 20, 3


def main(device: str, genes: int, samples: int) -> None:
    torch.set_num_threads(1)
    count, hidden = min(genes, 16 if device == "cpu" else 256), math.ceil(math.sqrt(genes - 1))
    responses = 2 * torch.rand(samples, genes, device=device) - 1
    inputs = responses.T[:count, :, None].contiguous()
    inner = (torch.rand(count, 1, hidden, device=device) - 0.5).requires_grad_()
    outer = ((torch.rand(count, hidden, genes, device=device) - 0.5) / math.sqrt(hidden)).requires_grad_()
    optimiser = torch.optim.SGD([inner, outer], lr=0.01, momentum=0.1)

    def train(epochs: int) -> float:
        start = time.perf_counter()
        for _ in range(epochs):
            optimiser.zero_grad()
            outputs = torch.tanh(torch.bmm(torch.tanh(inputs * inner), outer))
            loss = torch.nn.functional.mse_loss(outputs, responses.expand_as(outputs), reduction="sum") / (2 * samples)
            loss.backward()
            optimiser.step()
        outer.sum().item()  # waits for the device
        return time.perf_counter() - start

    train(WARM_EPOCHS)
    print(train(TIMED_EPOCHS) / TIMED_EPOCHS * EPOCHS / count)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
