"""Prints how well the regulons of two halves of the cells agree, as Markdown tables.

The first has the median Jaccard index of a regulator's two sets of targets, for the default and for GRNBoost2 (the
method boosting) with SCENIC's rules. The second has the share of one half's members that the other half has too, by
their stability.
"""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
from harness import allow_writing_names

SEED = 12  # the rule was chosen on other halves
FEWEST_CELLS = 0.01  # of those in which a gene is found, as in SCENIC's protocol
STABILITIES = [0, 0.5, 0.7, 0.8, 0.9, 0.99, 1]

Sets = dict[str, set[str]]


def write_halves(source: Path, folder: Path) -> Iterator[Path]:
    cells = anndata.read_h5ad(source)
    cells = cells[:, np.asarray((cells.X > 0).mean(axis=0)).ravel() >= FEWEST_CELLS]
    order = np.random.default_rng(SEED).permutation(cells.n_obs)
    for half in range(2):
        path = folder / f"{source.parent.name}{half}.h5ad"
        cells[np.sort(order[half::2])].copy().write_h5ad(path)
        yield path


def regulons(grn: Path, half: Path, regulators: Path, method: str, *rule: str) -> pd.DataFrame:
    network, table = half.with_suffix(f".{method}.tsv"), half.with_suffix(".regulons.tsv")
    common: list[str | Path] = ["--quiet", half, *(["--prepare", "auto"] if method == "boosting" else [])]
    if not network.exists():
        subprocess.run(
            [grn, "infer", "--method", method, "--regulators", regulators, "-o", network, *common], check=True
        )
    subprocess.run([grn, "regulons", *rule, "-o", table, network, *common], check=True)
    return pd.read_csv(table, sep="\t")


def targets(table: pd.DataFrame, label: str = "") -> Sets:
    """Each regulator's modules that have the label are joined, as pruning would join them."""
    found: Sets = {}
    for source, target in zip(table["source"], table["target"], strict=True):
        regulator = source.split("(")[0]
        if source.endswith(label) and target != regulator:
            found.setdefault(regulator, set()).add(target)
    return found


def agreement(first: Sets, second: Sets, among: set[str]) -> str:
    indexes = [
        len(first.get(name, set()) & second.get(name, set())) / len(first.get(name, set()) | second.get(name, set()))
        for name in among & (first.keys() | second.keys())
    ]
    return f"{np.median(indexes):.2f} ({len(indexes)})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--keep", type=Path, help="a folder in which the networks are kept for the next run")
    arguments = parser.parse_args()
    allow_writing_names()
    grn = arguments.build / "tools/grn/grn"
    counts = Path(os.environ.get("GRN_TEST_DATA", "../shared")) / "data/counts"
    recurrence = {}
    print("| data | regulons | regulators of either half | of both | the default's |\n|" + " --- |" * 5)
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("pbmc", "interferon"):
            halves = list(write_halves(counts / name / "counts.h5ad", arguments.keep or Path(scratch)))
            ours, every, theirs = (
                [regulons(grn, half, counts / "human_tfs.txt", *how) for half in halves]
                for how in (
                    ["auto"],
                    ["auto", "--set", "min-stability=0", "--set", "min-size=1", "--set", "min-core=0"],
                    ["boosting", "--rule", "scenic"],
                )
            )
            chosen = targets(ours[0]).keys() | targets(ours[1]).keys()
            for kind, (first, second) in {
                "the default": map(targets, ours),
                "GRNBoost2, all modules joined": map(targets, theirs),
                "GRNBoost2, `top50`": (targets(table, "top50") for table in theirs),
                "GRNBoost2, `top5perTarget`": (targets(table, "top5perTarget") for table in theirs),
            }.items():
                scopes = (first.keys() | second.keys(), first.keys() & second.keys(), chosen)
                print(f"| {name} | {kind} | {' | '.join(agreement(first, second, scope) for scope in scopes)} |")
            again = every[0].merge(every[1], on=["source", "target"], how="left", indicator=True)["_merge"] == "both"
            recurrence[name] = again.groupby(pd.cut(every[0]["stability"], STABILITIES), observed=False).mean()
    table = pd.DataFrame(recurrence).T
    print(f"\n| stability | {' | '.join(map(str, table.columns))} |\n|{' --- |' * (1 + len(table.columns))}")
    for name, row in table.iterrows():
        print(f"| {name} | {' | '.join(f'{share:.2f}' for share in row)} |")


if __name__ == "__main__":
    main()
