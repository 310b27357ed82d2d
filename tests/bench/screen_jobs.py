"""A screen's total effects beside scanpy and pysceptre. Times are for one pair."""

from functools import partial
from pathlib import Path

import anndata
import pandas as pd
import scipy.io
from harness import Setup, report, seconds
from library import Library
from screen_peers import CONTROL, normalised, rank_genes, sceptre, targets_of

# The slower peers are timed on so many of the perturbed genes, or of the targets.
SOME_GROUPS, SOME_GENES = 8, 8


def simulate(grn: Library, folder: Path, seed: int, **settings: object) -> anndata.AnnData:
    options = [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]
    grn.run("simulate", "--generator", "screen", "--seed", seed, *options, "-o", folder)
    sheet = pd.read_csv(folder / "samples.tsv", sep="\t", index_col=0, dtype=object)
    targets = sheet[str(settings.get("kind", "knockdown"))].fillna(CONTROL)
    return anndata.AnnData(
        scipy.io.mmread(folder / "matrix.mtx").T.tocsr().astype("float32"),
        obs=pd.DataFrame({"target": targets, "guide": sheet.guide, "batch": sheet.batch}).astype("category"),
        var=pd.DataFrame(index=pd.read_csv(folder / "genes.tsv", sep="\t", header=None)[0].to_list()),
    )


def time_api(grn: Library, path: Path) -> float:
    read = grn.make("grn_dataset_read", grn.context, path)
    data = grn.make("grn_dataset_with_perturbations", read, "target", 1, None, 0, None)
    ranker = grn.make("grn_ranker_new", grn.context, "total-effects")
    taken = seconds(lambda: grn.c.grn_result_free(grn.make("grn_ranker_run", ranker, data)), 3)
    grn.c.grn_ranker_free(ranker)
    grn.c.grn_dataset_free(data)
    grn.c.grn_dataset_free(read)
    return taken


def scanpy_from_file(path: Path, output: Path) -> None:
    cells = anndata.read_h5ad(path)
    rank_genes(normalised(cells), targets_of(cells), "t-test", CONTROL).stack().to_csv(output, sep="\t")


def compare(setup: Setup, genes: int, perturbed: int, counts: float) -> None:
    grn, path, output = setup.grn, setup.scratch / "screen.h5ad", setup.scratch / "effects.tsv"
    settings = {"genes": genes, "regulators": perturbed, "counts": counts, "cells": 80, "controls": perturbed // 3}
    cells = simulate(grn, setup.scratch / f"screen{genes}", 1, **settings)
    cells.write_h5ad(path)
    levels, groups, pairs = normalised(cells), targets_of(cells), genes * perturbed
    ours, shape = time_api(grn, path) / pairs, f"{cells.n_obs:,} cells, {perturbed} x {genes:,}"
    for method, reference in ("t-test", "rest"), ("t-test", CONTROL), ("wilcoxon", CONTROL):
        some = groups if (method, reference) == ("t-test", CONTROL) else groups[:SOME_GROUPS]
        theirs = seconds(partial(rank_genes, levels, some, method, reference), 2) / (genes * len(some))
        report(f"total-effects, {shape}, C API; scanpy's {method} against {reference}", ours, theirs, "")
    some = list(cells.var_names[:SOME_GENES])
    for control_group in "nt_cells", "complement":
        theirs = seconds(partial(sceptre, cells, groups, some, "batch", control_group=control_group), 2)
        report(f"The same; pysceptre with {control_group}", ours, theirs / (SOME_GENES * perturbed), "")
    options = ["--method", "total-effects", "--knockdown-column", "target", "--threads", 1]
    report(
        "The command, file to file; scanpy's t-test against the controls",
        seconds(partial(grn.run, "infer", *options, "-o", output, path), 3) / pairs,
        seconds(partial(scanpy_from_file, path, output), 2) / pairs,
        "",
    )


def bench_screens(setup: Setup) -> None:
    compare(setup, 600, 40, 1.5)
    compare(setup, 8000, 300, 0.12)
