"""Mutual information, ARACNE and KELLER beside NumPy and R."""

import ctypes
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import numpy_peers
import pandas as pd
from harness import Setup, report, seconds
from library import Library
from peer import Doubles
from sklearn.linear_model import LogisticRegression

SIZES = ((1146, 524), (4511, 805))
HERE = Path(__file__).parent


def compendium(genes: int, samples: int) -> Doubles:
    """Simulate [gene, sample] with a few broad programmes and many small modules."""
    random = np.random.default_rng(genes)
    broad = random.normal(size=(genes, 10)) / np.arange(2, 12) @ random.normal(size=(10, samples))
    modules = random.normal(size=(genes // 8, samples))[random.integers(genes // 8, size=genes)]
    values: Doubles = broad + random.random((genes, 1)) * 2 * modules + random.normal(size=(genes, samples))
    return values


def run_api(grn: Library, values: Doubles, method: str, scores: Doubles | None = None, **options: object) -> None:
    data = grn.make("grn_dataset_from_dense", grn.context, *values.shape, None, None, values, values.shape[1], 1)
    for role in {"regulators", "targets"} & set(options):
        names = options.pop(role)
        assert isinstance(names, list)
        grn.call(f"grn_dataset_set_{role}", data, (ctypes.c_char_p * len(names))(*names), len(names))
    ranker = grn.make("grn_ranker_new", grn.context, method)
    for name, value in options.items():
        grn.call("grn_ranker_set_text", ranker, name, str(value))
    result = grn.make("grn_ranker_run", ranker, data)
    if scores is not None:
        grn.call("grn_network_copy_scores", ctypes.c_void_p(grn.c.grn_result_network(result)), scores)
    grn.c.grn_result_free(result)
    grn.c.grn_ranker_free(ranker)
    grn.c.grn_dataset_free(data)


def time_numpy(setup: Setup, values: Doubles, job: str, bins: int = 0) -> float:
    """Time it in Debian's NumPy, which uses the same OpenBLAS as libgrn, and in PyPI's; give the faster."""
    np.save(setup.scratch / "values.npy", values)
    words = [str(HERE / "numpy_peers.py"), str(setup.scratch / "values.npy"), job, str(bins)]
    pythons = [python for python in ("/usr/bin/python3", sys.executable) if os.path.exists(python)]
    return min(float(subprocess.run([python, *words], check=True, stdout=subprocess.PIPE).stdout) for python in pythons)


def run_r(setup: Setup, matrix: Doubles, job: str, *more: object) -> tuple[float, Doubles]:
    matrix.tofile(setup.scratch / "in.bin")
    words = ["Rscript", HERE / "peers.R", job, setup.scratch / "in.bin", len(matrix), setup.scratch / "out.bin", *more]
    taken = float(subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE).stdout)
    return taken, np.fromfile(setup.scratch / "out.bin")


def bench_estimators(setup: Setup) -> None:
    for genes, samples in ((100, 100), *SIZES):
        values, scores, size = compendium(genes, samples), np.empty((genes, genes)), f"{genes} x {samples}"
        run_api(setup.grn, values, "mi", scores)
        ours = seconds(partial(run_api, setup.grn, values, "mi"))
        for job, kind in (("spearman64", np.float64), ("spearman32", np.float32)):
            error = abs(scores - numpy_peers.spearman(values, kind)).max()
            peer = time_numpy(setup, values, job)
            report(f"Spearman MI, {size}, C API; NumPy in {kind.__name__}", ours, peer, f"within {error:.0e}")
        for bins in sorted({10, int(samples**0.5)}):
            binned = partial(run_api, setup.grn, values, "mi", estimator="empirical", bins=bins)
            binned(scores)
            error = abs(scores[:64, :64] - numpy_peers.binned(values[:64], bins)).max()
            peer = time_numpy(setup, values, "binned", bins)
            report(f"MI on {bins} bins, {size}, C API; one-hot sgemm", seconds(binned, 2), peer, f"within {error:.0e}")


def aracne_with_numpy(table: Path, output: Path, setup: Setup) -> None:
    frame = pd.read_csv(table, sep="\t", index_col=0)
    pruned = run_r(setup, numpy_peers.spearman(frame.to_numpy(), np.float64), "aracne")[1].reshape(len(frame), -1)
    first, second = pruned.nonzero()
    edges = pd.Series(pruned[first, second], [frame.index[first], frame.index[second]])
    edges.sort_values(ascending=False).to_csv(output, sep="\t")


def bench_aracne(setup: Setup) -> None:
    grn, table, output = setup.grn, setup.scratch / "table.tsv", setup.scratch / "net.tsv"
    for genes, samples in SIZES:
        values = compendium(genes, samples)
        information, kept = np.empty((genes, genes)), np.zeros((genes, genes), bool)
        run_api(grn, values, "mi", information)
        taken = ctypes.c_double()
        grn.call("bench_pruning", grn.context, information, genes, kept, ctypes.byref(taken))
        peer, pruned = run_r(setup, information, "aracne")
        different = np.count_nonzero((pruned.reshape(genes, genes) > 0) != kept)
        agreement = f"{different} of {np.count_nonzero(kept)} edges differ"
        report(f"ARACNE's pruning, {genes} genes; parmigene", taken.value, peer, agreement)

        pd.DataFrame(values.round(4)).add_prefix("s").rename("g{}".format).to_csv(table, sep="\t", index_label="gene")
        ours = seconds(partial(grn.run, "infer", "--method", "aracne", "--threads", 1, "-o", output, table), 3)
        peer = seconds(partial(aracne_with_numpy, table, output, setup), 1)
        report(f"aracne, {genes} x {samples}, command; pandas, NumPy and parmigene", ours, peer, "")


def bench_keller(setup: Setup) -> None:
    some, lowest, points = 16, 0.01, 41
    for genes, samples in ((100, 100), *SIZES):
        values = compendium(genes, samples)
        signs = np.where(values > np.median(values, 1, keepdims=True), 1.0, -1.0)
        peer, _ = run_r(setup, signs, "glmnet", some, lowest, points)
        targets = [f"G{i + 1}".encode() for i in range(min(genes, 64))]
        whole_grid = partial(run_api, setup.grn, values, "keller", patience=0, targets=targets)

        ours = np.empty((genes, 1))
        run_api(setup.grn, values, "keller", ours, penalty=0.05, targets=targets[:1])
        fit = LogisticRegression(l1_ratio=1, C=1 / (0.05 * samples), fit_intercept=False, solver="liblinear", tol=1e-7)
        expected = abs(fit.fit(2 * signs[1:].T, signs[0]).coef_[0])
        by_glmnet = abs(run_r(setup, signs, "glmnet", 1, 0.05, points)[1])
        errors = [abs(ours[1:, 0] - other).max() for other in (expected, by_glmnet)]
        report(
            f"keller, a target of {genes} x {samples}, {points} penalties, C API; glmnet",
            seconds(whole_grid, 2) / len(targets),
            peer / some,
            "within {:.0e} of scikit-learn, {:.0e} of glmnet".format(*errors),
        )
        default = seconds(partial(run_api, setup.grn, values, "keller"), 1) / genes
        report("The same with the default early stop", default, peer / some, "")
