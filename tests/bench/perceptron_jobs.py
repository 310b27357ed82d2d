"""RegnANN beside FANN and PyTorch. Times are for one perceptron and 1000 epochs."""

import ctypes
import math
import subprocess
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Setup, report, seconds
from peer import Floats

EPOCHS = 1000


def train_with_fann(scaled: Floats, regulator: int, epochs: int) -> float:
    """Give the seconds that FANN's incremental training takes, on [sample, gene]."""
    incremental, linear_error, tanh = 0, 0, 5
    fann = ctypes.CDLL("libfloatfann.so.2")
    fann.fann_create_standard_array.restype = ctypes.c_void_p
    inputs, responses = scaled[:, [regulator]].copy(), np.delete(scaled, regulator, 1).copy()
    hidden = math.ceil(math.sqrt(responses.shape[1]))
    net = ctypes.c_void_p(fann.fann_create_standard_array(3, (ctypes.c_uint * 3)(1, hidden, responses.shape[1])))
    fann.fann_set_training_algorithm(net, incremental)
    fann.fann_set_train_error_function(net, linear_error)
    fann.fann_set_learning_rate(net, ctypes.c_float(0.01))
    fann.fann_set_learning_momentum(net, ctypes.c_float(0.1))
    for layer in ("hidden", "output"):
        getattr(fann, f"fann_set_activation_function_{layer}")(net, tanh)
        getattr(fann, f"fann_set_activation_steepness_{layer}")(net, ctypes.c_float(1))
    rows = [
        (ctypes.c_void_p(x.ctypes.data), ctypes.c_void_p(y.ctypes.data)) for x, y in zip(inputs, responses, strict=True)
    ]
    random = np.random.default_rng(1)
    start = time.perf_counter()
    for _ in range(epochs):
        for sample in random.permutation(len(rows)).tolist():
            fann.fann_train(net, *rows[sample])
    taken = time.perf_counter() - start
    fann.fann_destroy(net)
    return taken


def compare(setup: Setup, name: str, table: Path, few: int) -> None:
    grn, output = setup.grn, setup.scratch / "net.tsv"
    frame = pd.read_csv(table, sep="\t", index_col=0)
    genes, samples = frame.shape
    scaled = (2 * (frame.rank(axis=1) - 1) / (samples - 1) - 1).to_numpy(np.float32).T
    some = setup.scratch / "some.txt"
    some.write_text("\n".join(frame.index[:: genes // few][:few]))
    infer = partial(grn.run, "infer", "--method", "regnann", "--device", "cpu", "-o", output, table, "--threads")

    def strengths() -> pd.Series:
        edges = pd.read_csv(output, sep="\t", index_col=[0, 1], keep_default_na=False)
        return edges.score * edges.sign.map({"+": 1, "-": -1})

    online = seconds(partial(infer, 1, "--set", "trainer=online", "--regulators", some), 1) / few
    expected = strengths()
    biased = seconds(partial(infer, 1, "--set", "bias=true", "--regulators", some), 2) / few
    condensed = seconds(partial(infer, 1), 2) / genes
    agreement = f"correlation {strengths().corr(expected):.3f}"
    fann = train_with_fann(scaled, 0, setup.peer_epochs) * EPOCHS / setup.peer_epochs
    scaling = f"FANN on 1 perceptron, {setup.peer_epochs} epochs"
    report(f"regnann online, a perceptron of {name}, command; FANN", online, fann, f"ours on {few}; {scaling}")
    report("regnann condensed, command; our online", condensed, online, agreement)
    report("The same with biases; our online", biased, online, f"ours on {few}")
    report("regnann condensed, command; FANN", condensed, fann, "")
    if setup.torch:
        words = [setup.torch, Path(__file__).with_name("torch_peer.py"), "cpu", genes, samples]
        torch = float(subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE).stdout)
        report("regnann condensed, command; PyTorch, batched", condensed, torch, "peer scaled from 16 x 20 epochs")

    data = grn.make("grn_dataset_read", grn.context, table)
    work = ctypes.c_double()
    through_api = seconds(partial(grn.call, "bench_regnann", grn.context, data, ctypes.byref(work)), 2)
    grn.c.grn_dataset_free(data)
    share = work.value / through_api / grn.c.bench_peak_rate()
    report("regnann condensed, C API; FANN", through_api / genes, fann, f"{share:.0%} of the peak multiply-add rate")
    report("The command on two threads; itself on one", seconds(partial(infer, 2), 2) / genes, condensed, "")


def bench_regnann(setup: Setup) -> None:
    if setup.data:
        compare(setup, "E. coli", setup.data / "ecoli/expression.tsv.gz", 4)
    for genes, samples, few in ((100, 200, 20), (2000, 100, 4)):
        folder = setup.scratch / f"slc{genes}"
        setup.grn.run("simulate", "--generator=slc", f"--set=genes={genes}", f"--set=samples={samples}", "-o", folder)
        compare(setup, f"{genes} x {samples} simulated", folder / "expression.tsv", few)
