"""Times libgrn beside its peers, on one thread each, and prints a Markdown table."""

import argparse
import ctypes
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import peer
from activity_jobs import bench_activity, bench_large_activity
from harness import Setup, allow_writing_names, report, seconds
from library import Library
from motif_jobs import bench_modules, bench_pruning
from pairwise_jobs import bench_aracne, bench_estimators, bench_keller
from perceptron_jobs import bench_regnann
from reading_jobs import bench_reading
from scale_jobs import bench_cells, bench_growth, bench_sharing
from screen_jobs import bench_screens
from survey_jobs import bench_survey
from tree_jobs import bench_trees
from writing_jobs import bench_writing

RESAMPLES = 200


def bench_information(setup: Setup) -> None:
    random = np.random.default_rng(1)
    for regulators, targets, samples in ((334, 4511, 805), (100, 100, 100), (200, 1000, 10000)):
        x, y = random.normal(size=(regulators, samples)), random.normal(size=(targets, samples))
        y[:regulators] += x
        ours = np.empty((targets, regulators), np.float32)
        call = partial(setup.grn.call, "bench_spline_mi", setup.grn.context, x, regulators, y, targets, samples, ours)
        pairs = regulators * targets
        report(
            f"B-spline MI, a pair of {regulators} x {targets}, {samples} samples; NumPy sgemm",
            seconds(call) / pairs,
            seconds(partial(peer.mutual_information, x, y), 3) / pairs,
            f"within {abs(ours.T - peer.mutual_information(x, y)).max():.0e}",
        )


def bench_lasso(setup: Setup) -> None:
    random = np.random.default_rng(2)
    targets = 50
    for rows, variables in ((600, 30), (40, 15), (5000, 100)):
        x = random.normal(size=(targets, variables, rows)) + random.normal(size=(targets, 1, rows))
        x = (x - x.mean(2, keepdims=True)) / x.std(2, keepdims=True)
        truth = random.normal(size=(targets, variables)) * (np.arange(variables) < 4)
        y = np.einsum("tv,tvr->tr", truth, x) + random.normal(size=(targets, rows))
        ours = np.empty_like(truth)
        arguments = (setup.grn.context, x.copy(), variables, y.copy(), targets, rows, ours)
        setup.grn.call("bench_lasso_cv", *arguments)
        theirs = np.array([peer.lasso_cv(*problem)[0] for problem in zip(x, y, strict=True)])
        errors = [np.sqrt(((found - truth) ** 2).mean()) for found in (ours, theirs)]
        report(
            f"Cross-validated lasso, a target of {rows} x {variables}; LassoLarsCV",
            seconds(partial(setup.grn.call, "bench_lasso_cv", *arguments)) / targets,
            seconds(partial(peer.fit_lassos, x, y), 2) / targets,
            "coefficient error {:.3f}, {:.3f}".format(*errors),
        )


def infer_through_api(grn: Library, folder: Path, output: Path) -> None:
    data = grn.make("grn_dataset_read", grn.context, folder)
    ranker = grn.make("grn_ranker_new", grn.context, "resampling-mcz")
    result = grn.make("grn_ranker_run", ranker, data)
    grn.call("grn_network_write", ctypes.c_void_p(grn.c.grn_result_network(result)), output, "tsv", 0)
    grn.c.grn_result_free(result)
    grn.c.grn_ranker_free(ranker)
    grn.c.grn_dataset_free(data)


def compare_pipeline(setup: Setup, name: str, source: Path, gold: Path) -> None:
    grn, ours, theirs = setup.grn, setup.scratch / "ours.tsv", setup.scratch / "theirs.tsv"
    data = grn.make("grn_dataset_read", grn.context, source)
    grn.call("grn_dataset_write", data, setup.scratch / "peer")
    grn.c.grn_dataset_free(data)

    def peer_time(resamples: int) -> float:
        command = [sys.executable, peer.__file__, str(setup.scratch / "peer"), str(resamples), str(theirs)]
        return seconds(partial(subprocess.run, command, check=True), 1)

    once, several = peer_time(1), peer_time(setup.peer_resamples)
    whole = once + (several - once) / (setup.peer_resamples - 1) * (RESAMPLES - 1)
    infer = partial(grn.run, "infer", "--method", "resampling-mcz", "-o", ours, source, "--threads")
    one, two = seconds(partial(infer, 1), 3), seconds(partial(infer, 2), 3)
    agreement = f"AUPR {grn.aupr(ours, gold):.3f}, {grn.aupr(theirs, gold):.3f}"
    if setup.peer_resamples < RESAMPLES:
        agreement += f"; peer scaled from {setup.peer_resamples} resamples"
    report(f"resampling-mcz, {name}, command; NumPy and scikit-learn", one, whole, agreement)
    report("The same through the C API", seconds(partial(infer_through_api, grn, source, ours), 3), whole, "")
    report("The command on two threads; itself on one", two, one, "")


def bench_pipeline(setup: Setup) -> None:
    if setup.data:
        size100 = setup.data / "dream4/size100"
        compare_pipeline(setup, "DREAM4 network 1", size100 / "net1", size100 / "answers/net1_gold.tsv")
    for genes in (10, 300):
        folder = setup.scratch / f"simulated{genes}"
        setup.grn.run("simulate", "--set", f"genes={genes}", "--set", "links=2", "-o", folder)
        compare_pipeline(setup, f"{genes} simulated genes", folder, folder / "gold.tsv")


def combine_with_pandas(networks: list[Path], output: Path) -> None:
    scores = [pd.read_csv(path, sep="\t", index_col=[0, 1]).score for path in networks]
    ranks = pd.concat(scores, axis=1).fillna(0).rank(pct=True).mean(axis=1)
    ranks.sort_values(ascending=False).to_csv(output, sep="\t")


def bench_combining(setup: Setup) -> None:
    grn, random, output = setup.grn, np.random.default_rng(3), setup.scratch / "combined.tsv"
    genes = pd.Index([f"gene{i}" for i in range(10000)], name="gene")
    pairs = pd.MultiIndex.from_product([genes[:200], genes[200:]], names=["regulator", "target"])
    networks = [setup.scratch / f"network{i}.tsv" for i in range(2)]
    for path in networks:
        scores = pd.Series(random.random(len(pairs)), pairs, name="score")
        scores.sort_values(ascending=False).to_csv(path, sep="\t")
    report(
        "mean-rank of twice 2 million edges, command; pandas",
        seconds(partial(grn.run, "combine", "--rule", "mean-rank", "-o", output, *networks), 3),
        seconds(partial(combine_with_pandas, networks, output), 2),
        "",
    )


JOBS = {
    "information": bench_information,
    "lasso": bench_lasso,
    "pipeline": bench_pipeline,
    "reading": bench_reading,
    "writing": bench_writing,
    "combining": bench_combining,
    "modules": bench_modules,
    "pruning": bench_pruning,
    "regnann": bench_regnann,
    "estimators": bench_estimators,
    "activity": bench_activity,
    "large-activity": bench_large_activity,
    "aracne": bench_aracne,
    "keller": bench_keller,
    "trees": bench_trees,
    "sharing": bench_sharing,
    "survey": bench_survey,
    "growth": bench_growth,
    "cells": bench_cells,
    "screens": bench_screens,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--only", choices=JOBS, action="append")
    parser.add_argument("--data", type=Path, help="a folder with the public sets dream4/size100 and ecoli")
    parser.add_argument("--torch", type=Path, help="a Python that has PyTorch, which is too large to install unasked")
    parser.add_argument("--peer-epochs", type=int, default=100, help="for FANN; the rest of 1000 is extrapolated")
    parser.add_argument("--peer-resamples", type=int, default=8, help="from 2 to 200; the rest is extrapolated")
    arguments = parser.parse_args()
    allow_writing_names()
    grn = Library(arguments.build.resolve())
    print(f"Kernels: {grn.c.grn_context_cpu(grn.context).decode()}\n")
    print("| job; peer | libgrn | peer | ratio | agreement (libgrn, peer) |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        setup = Setup(
            grn, Path(scratch), arguments.data, arguments.peer_resamples, arguments.peer_epochs, arguments.torch
        )
        for name in arguments.only or JOBS:
            JOBS[name](setup)


if __name__ == "__main__":
    main()
