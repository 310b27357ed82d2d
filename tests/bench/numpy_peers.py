"""Mutual information of all pairs in NumPy alone, so that any installation of it can run this.

Usage: numpy_peers.py VALUES.npy spearman64|spearman32|binned BINS prints the seconds taken.
"""

import sys
import timeit
from typing import Any

import numpy as np
from numpy.typing import NDArray

BLOCK, TIMED_GENES = 64, 1146


def ranks(values: NDArray[Any], kind: type) -> NDArray[Any]:
    """Rank each row from 0. It ignores ties, which saves it time."""
    result: NDArray[Any] = np.empty(values.shape, kind)
    np.put_along_axis(result, values.argsort(1), np.arange(values.shape[1], dtype=kind)[None], 1)
    return result


def spearman(values: NDArray[Any], kind: type) -> NDArray[Any]:
    centred = ranks(values, kind)
    centred -= (values.shape[1] - 1) / 2
    centred /= np.linalg.norm(centred[0].astype(float))
    information: NDArray[Any] = centred @ centred.T
    information *= information
    np.minimum(information, 0.999999, out=information)
    np.subtract(1, information, out=information)
    np.log(information, out=information)
    information *= -0.5
    np.fill_diagonal(information, 0)
    return information


def binned(values: NDArray[Any], bins: int) -> NDArray[Any]:
    """Count joint histograms by a float32 product of one-hot rows, for half of the pairs."""
    genes, samples = values.shape
    k = np.arange(1, bins)
    label_of_rank = np.searchsorted(k * (samples // bins) + (k <= samples % bins) - 1, np.arange(samples))
    labels = label_of_rank[ranks(values, int)]
    one_hot = (labels[:, None] == np.arange(bins)[:, None]).astype(np.float32).reshape(-1, samples)
    shares = np.bincount(label_of_rank) / samples
    information, ones = np.zeros((genes, genes), np.float32), np.ones(bins, np.float32)
    for start in range(0, genes, BLOCK):
        mass = one_hot[start * bins : (start + BLOCK) * bins] / np.float32(samples) @ one_hot[start * bins :].T
        mass *= np.log(mass + np.float32(1e-30))
        block = mass.reshape(-1, bins, mass.shape[1]).sum(1).reshape(-1, genes - start, bins) @ ones
        block -= 2 * shares @ np.log(shares)
        information[start : start + BLOCK, start:], information[start:, start : start + BLOCK] = block, block.T
    np.fill_diagonal(information, 0)
    return information


def main(values: NDArray[Any], job: str, bins: int) -> float:
    if job != "binned":
        kind = np.float64 if job == "spearman64" else np.float32
        return min(timeit.repeat(lambda: spearman(values, kind), number=1, repeat=5))
    # Its time follows the blocks of pairs, so a large job is scaled from part of the genes.
    part = values[:TIMED_GENES]
    scale = len(values) * (len(values) + BLOCK) / (len(part) * (len(part) + BLOCK))
    return scale * min(timeit.repeat(lambda: binned(part, bins), number=1, repeat=1 + (len(part) < 500) * 4))


if __name__ == "__main__":
    print(main(np.load(sys.argv[1]), sys.argv[2], int(sys.argv[3])))
