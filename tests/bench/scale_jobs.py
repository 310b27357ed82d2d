"""Single-cell sizes, growth with size, and the cost of checkpoints and ranks. These have no peer."""

import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import scipy.sparse
from harness import Setup, duration, report, seconds

BLOCK = 500


def write_cells(folder: Path, cells: int, genes: int, regulators: int) -> list[object]:
    """Simulate counts, about 8% of them not 0, in which each gene follows two regulators. Give grn's arguments."""
    random = np.random.default_rng(5)
    activities = random.standard_normal((regulators, cells), np.float32)
    blocks = []
    for first in range(0, genes, BLOCK):
        own = np.arange(first, min(first + BLOCK, genes))
        causes = random.integers(regulators, size=(2, len(own)))
        causes[0] = np.where(own < regulators, own, causes[0])
        levels = 0.8 * activities[causes[0]] + 0.6 * activities[causes[1]] + random.normal(-3.16, 0.8, (len(own), 1))
        blocks.append(scipy.sparse.csr_matrix(random.poisson(np.exp(levels)).astype(np.float32)))
    names = [f"G{i + 1}" for i in range(genes)]
    folder.mkdir(exist_ok=True)
    counts = anndata.AnnData(scipy.sparse.vstack(blocks).T.tocsr())
    counts.var_names = pd.Index(names, dtype=object)
    counts.obs_names = counts.obs_names.astype(object)
    counts.write_h5ad(folder / "cells.h5ad")
    (folder / "regulators.txt").write_text("\n".join(names[:regulators]))
    return ["--regulators", folder / "regulators.txt", folder / "cells.h5ad"]


def some_targets(folder: Path, first: int, count: int) -> list[object]:
    path = folder / f"targets{count}.txt"
    path.write_text("\n".join(f"G{i + 1}" for i in range(first, first + count)))
    return ["--targets", path]


@dataclass
class Usage:
    seconds: float
    megabytes: float
    output: str

    def field(self, name: str) -> float:
        return float(dict(line.split("\t") for line in self.output.splitlines())[name])


def infer(setup: Setup, *arguments: object) -> Usage:
    peak = setup.scratch / "peak"
    words = ["time", "-f", "%M", "-o", peak, setup.grn.command, "infer", "-o", setup.scratch / "net.tsv", "--quiet"]
    start = time.perf_counter()
    done = subprocess.run([*map(str, (*words, *arguments))], check=True, capture_output=True, text=True)
    return Usage(time.perf_counter() - start, int(peak.read_text()) * 1024 / 1e6, done.stdout)


def bench_cells(setup: Setup) -> None:
    data = write_cells(setup.scratch / "cells", 50000, 20000, 1500)
    few = some_targets(setup.scratch, 1500, 200)
    print("\n| 50,000 cells | targets | forecast | took | estimated MB | peak MB |\n|" + " --- |" * 6)
    for method in ("correlation", "clr", "boosting", "regnann", "auto"):
        whole = method in ("correlation", "clr", "auto")
        for targets in [[]] if whole else [few, []]:
            job = partial(infer, setup, "--method", method, *targets, *data)
            dry = job("--dry-run")
            real = job() if whole or targets else None
            print(
                f"| {method} | {200 if targets else 'all'} | {duration(dry.field('seconds'))} "
                f"| {duration(real.seconds) if real else f'(the dry run: {duration(dry.seconds)})'} "
                f"| {dry.field('memory_mb'):.0f} | {(real or dry).megabytes:.0f} |",
                flush=True,
            )


GROWTH_SETTINGS = {"forest": "trees=3", "boosting": "trees=50", "resampling-mcz": "resamples=5"}


def bench_growth(setup: Setup) -> None:
    """Time and memory beyond those of a trivial run, which would flatter the ratios."""
    sizes, inputs = ((800, 800), (8000, 800), (800, 8000)), []
    for i, (cells, targets) in enumerate(sizes):
        folder = setup.scratch / f"growth{i}"
        data = write_cells(folder, cells, 100 + targets, 100)
        knockouts = [f"{cell},{f'G{cell + 1}' if cell < 100 else ''}" for cell in range(cells)]
        (folder / "samples.csv").write_text("\n".join(["sample,knockout", *knockouts]))
        inputs.append([*some_targets(folder, 100, targets), *data])
    idle = infer(setup, "--method", "correlation", *write_cells(setup.scratch / "idle", 200, 3, 2))
    print("\n| method | 800 cells x 800 targets | time, memory at 10 x cells | at 10 x targets |\n|" + " --- |" * 4)
    for method in [line.split()[0] for line in setup.grn.run("inspect", *inputs[0]).split("applies\n")[1].splitlines()]:
        settings = ["--set", GROWTH_SETTINGS[method]] if method in GROWTH_SETTINGS else []
        used = []
        for i, data in enumerate(inputs):
            sheet = ["--samples", setup.scratch / f"growth{i}/samples.csv"] if "mcz" in method else []
            job = partial(infer, setup, "--threads=1", "--device=cpu", "--method", method, *settings, *sheet, *data)
            run = job()
            taken = min(run.seconds, job().seconds) if run.seconds < 1 else run.seconds
            used.append(np.array([taken - idle.seconds, run.megabytes - idle.megabytes]))
        ratios = " | ".join("{:.1f}, {:.1f}".format(*(larger / used[0])) for larger in used[1:])
        print(f"| {method} | {duration(used[0][0])}, {used[0][1]:.1f} MB | {ratios} |", flush=True)


def bench_sharing(setup: Setup) -> None:
    data = write_cells(setup.scratch / "sharing", 5000, 1000, 300)
    work, output = setup.scratch / "work", setup.scratch / "net.tsv"

    def with_checkpoint(*job: object) -> None:
        shutil.rmtree(work, ignore_errors=True)
        infer(setup, "--checkpoint", work, *job)

    def on_ranks(ranks: int, *job: object) -> None:
        command = setup.grn.command.parent.parent / "grn-mpi/grn-mpi"
        root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
        words = ["mpirun", *root, "-n", ranks, command, "infer", "--threads", 1, "--quiet", "-o", output, *job]
        subprocess.run([*map(str, words)], check=True)

    for method in ("forest --set trees=15", "posterior --set candidates=80"):
        job = ["--method", *method.split(), *data]
        name = f"{method.split()[0]}, 300 x 1000 genes x 5000 cells"
        plain = seconds(partial(infer, setup, *job), 2)
        stored = seconds(partial(with_checkpoint, *job), 2)
        size = sum(path.stat().st_size for path in work.iterdir())
        report(f"{name}, with a checkpoint; without", stored, plain, f"{size / 1e6:.1f} MB")
        one, two = (seconds(partial(on_ranks, ranks, *job), 1) for ranks in (1, 2))
        report(f"{name}, two ranks; one", two, one, "")
