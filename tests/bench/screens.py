"""Prints how accurate direct edges are in simulated screens, and how well the effects of a real one replicate."""

import argparse
import io
import tempfile
from collections.abc import Callable
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import scipy.stats
from harness import allow_writing_names
from library import Library
from screen_jobs import simulate
from screen_peers import sceptre, t_test, targets_of

USUAL = {"genes": 640, "regulators": 40, "cells": 70, "controls": 30, "counts": 1.5}
CASES: dict[str, dict[str, object]] = {
    "knock-downs": {},
    "knock-outs": {"kind": "knockout"},
    "overexpression": {"kind": "overexpression"},
    "feedback": {"feedback": 0.3},
    "30 cells a gene": {"cells": 10},
    "weak guides": {"strength": 2, "efficiency": 0.5},
    "half unmeasured": {"unmeasured": 20},
    "half unperturbed": {"perturbed": 20},
}
SEEDS, RATE = (1, 2, 3), 0.1


def infer(grn: Library, *arguments: object) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(grn.run("infer", *arguments)), sep="\t", index_col=[0, 1])


def simulated(grn: Library, folder: Path, seed: int, settings: dict[str, object]) -> list[float]:
    """Give our average precision, a t-test's, and the share of our edges at the rate that are not direct."""
    cells = simulate(grn, folder, seed, **{**USUAL, **settings})
    gold = pd.read_csv(folder / "gold.tsv", sep="\t", index_col=[0, 1])
    gold = gold[(gold.score > 0) & gold.index.get_level_values(1).isin(cells.var_names)]
    gold.to_csv(folder / "measured.tsv", sep="\t")
    ours = infer(grn, folder)
    precisions = []
    for scores in ours.score, t_test(cells).abs():
        scores.rename("score").rename_axis(["regulator", "target"]).to_csv(folder / "scores.tsv", sep="\t")
        precisions.append(grn.aupr(folder / "scores.tsv", folder / "measured.tsv"))
    return [*precisions, 1 - ours.index[ours.fdr <= RATE].isin(gold.index).mean()]


def replication(cells: anndata.AnnData, test: Callable[[anndata.AnnData], pd.Series]) -> list[float]:
    """Of the effects in two replicates, the share that a t-test in the third finds with that sign at p < 0.05."""
    found = []
    for held in cells.obs["rep"].unique():
        scores, check = test(cells[cells.obs["rep"] != held].copy()), t_test(cells[cells.obs["rep"] == held].copy())
        scores = scores[scores.index.get_level_values(0) != scores.index.get_level_values(1)].dropna()
        scores = scores.sort_values(key=abs, ascending=False)
        holds = np.sign(scores) * check.reindex(scores.index) > scipy.stats.norm.isf(0.025)
        passed = scipy.stats.false_discovery_control(2 * scipy.stats.norm.sf(scores.abs())) <= RATE
        found.append([passed.sum(), holds[passed].mean(), holds.iloc[:200].mean(), holds.iloc[:400].mean()])
    return list(np.mean(found, axis=0))


def print_row(name: str, values: list[float]) -> None:
    print(f"| {name} | " + " | ".join(f"{value:.3g}" for value in values) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--screen", type=Path, help="an .h5ad of knock-outs, with the columns target and rep")
    arguments = parser.parse_args()
    allow_writing_names()
    grn, scratch = Library(arguments.build.resolve()), tempfile.TemporaryDirectory()
    print("| screen | libgrn | t-test | not direct at fdr 0.1 |\n| --- | --- | --- | --- |")
    for number, (name, settings) in enumerate(CASES.items()):
        found = [simulated(grn, Path(scratch.name, f"{number}-{seed}"), seed, settings) for seed in SEEDS]
        print_row(name, list(np.mean(found, axis=0)))
    if not arguments.screen:
        return

    def total_effects(cells: anndata.AnnData) -> pd.Series:
        cells.write_h5ad(path := Path(scratch.name, "part.h5ad"))
        found = infer(grn, "--method", "total-effects", "--knockout-column", "target", path)
        return found.effect / found.error

    def of_sceptre(cells: anndata.AnnData) -> pd.Series:
        return sceptre(cells, targets_of(cells), list(cells.var_names), "rep")

    print("\n| test | effects at fdr 0.1 | that hold | of the best 200 | of the best 400 |\n" + "| --- " * 5 + "|")
    for name, test in ("libgrn", total_effects), ("t-test", t_test), ("pysceptre", of_sceptre):
        print_row(name, replication(anndata.read_h5ad(arguments.screen), test))


if __name__ == "__main__":
    main()
