"""Prints how often contrasts make false discoveries, and how many true ones they find, as in docs/contrasts.md."""

import argparse
import ctypes
import tempfile
from dataclasses import dataclass
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import scipy.stats
from harness import duration, seconds
from library import Library
from numpy.typing import NDArray

Reals = NDArray[np.float64]
RATE, REGULATORS, TARGETS, PLANTED = 0.1, 50, 10, 10
GENES = REGULATORS * (1 + TARGETS)
NAMES = [f"G{gene}" for gene in range(GENES)]


@dataclass(frozen=True)
class Design:
    treated: int = 0  # donors with only that group
    controls: int = 0
    pairs: int = 0
    cells: int = 150  # in a typical sample; 0 for bulk
    spread: float = 1  # of the treated donors, where that of the controls is 1
    shared: float = 0  # the share of the donors' variance that is one factor of all regulators
    heavy: bool = False  # whether donors' effects follow t with 3 degrees of freedom
    tiny: bool = False  # whether a sample of each group has 3 cells
    batches: bool = False


DESIGNS = {
    "2 + 2 donors": Design(2, 2),
    "3 + 3": Design(3, 3),
    "8 + 8": Design(8, 8),
    "2 pairs": Design(pairs=2),
    "4 pairs": Design(pairs=4),
    "3 pairs, and 2 + 2": Design(2, 2, 3),
    "3 + 8, the 3 twice as spread": Design(3, 8, spread=2),
    "4 + 4, one of each with 3 cells": Design(4, 4, tiny=True),
    "3 + 3, half of the variance shared": Design(3, 3, shared=0.5),
    "bulk, 3 + 3": Design(3, 3, cells=0),
    "bulk, 20 + 20": Design(20, 20, cells=0),
}
HELD_OUT = {
    "2 + 6, the 2 thrice as spread": Design(2, 6, spread=3),
    "6 + 2, the 6 thrice as spread": Design(6, 2, spread=3),
    "5 + 5, heavy tails": Design(5, 5, heavy=True),
    "8 pairs of 50 cells": Design(pairs=8, cells=50),
    "2 pairs, and 1 + 4, with 3 cells": Design(1, 4, 2, tiny=True),
    "3 pairs, 80% of the variance shared": Design(pairs=3, shared=0.8),
    "bulk, 12 pairs": Design(pairs=12, cells=0),
    "bulk, 10 + 30 in uneven batches": Design(10, 30, cells=0, batches=True),
}


def texts(values: list[str]) -> ctypes.Array[ctypes.c_char_p]:
    return (ctypes.c_char_p * len(values))(*(value.encode() for value in values))


def donor_effects(draw: np.random.Generator, design: Design, donors: int, width: int) -> Reals:
    own = draw.standard_t(3, (donors, width)) / 3**0.5 if design.heavy else draw.normal(size=(donors, width))
    factor = draw.normal(size=(donors, 1)) * draw.choice([-1, 1], width)
    return np.asarray((1 - design.shared) ** 0.5 * own + design.shared**0.5 * factor)


def simulate(draw: np.random.Generator, design: Design, change: str) -> tuple[Reals, pd.DataFrame]:
    """Counts, samples by genes. Donors differ in each regulator's activity, and in the slope of each edge."""
    single = design.treated + design.controls
    donor = np.r_[np.arange(single), single + np.repeat(np.arange(design.pairs), 2)]
    treated = np.r_[np.arange(single) < design.treated, np.tile([True, False], design.pairs)].astype(bool)
    sizes = np.maximum(design.cells * draw.lognormal(0, 0.7, len(donor)), 1).astype(int)
    if design.tiny:
        sizes[[np.argmax(treated), np.argmin(treated)]] = 3
    batch = (draw.random(len(donor)) < np.where(treated, 0.75, 0.25)) * design.batches

    def effects(width: int) -> Reals:
        both = 0.8 * donor_effects(draw, design, donor.max() + 1, width)[donor]
        both += 0.6 * donor_effects(draw, design, len(donor), width)
        both += 2 * batch[:, None] * draw.normal(size=width)
        return np.asarray(both * np.where(treated, design.spread, 1)[:, None] * draw.lognormal(0, 0.4, width))

    means, slopes = 0.15 * effects(REGULATORS), 1 + 0.1 * effects(REGULATORS * TARGETS)
    levels = np.tile(draw.normal(0.3 if design.cells else 4.5, 1, GENES), (len(donor), 1))
    if change == "regulators":
        means[treated, :PLANTED] += 0.6 * draw.choice([-1, 1], PLANTED)
    elif change == "edges":
        slopes[treated, ::TARGETS] *= -1
    elif change == "levels":
        levels[treated] += np.log(2) + np.log(4) * (draw.random(GENES) < 0.3)
    sample = np.repeat(np.arange(len(donor)), sizes)
    activity = means[sample] + (0.5 if design.cells else 0.1) * draw.normal(size=(len(sample), REGULATORS))
    signs = np.tile([1, -1], REGULATORS * TARGETS // 2)
    logs = levels[sample] + np.c_[activity, signs * slopes[sample] * np.repeat(activity, TARGETS, axis=1)]
    logs += (0.3 if design.cells else 0.1) * draw.normal(size=logs.shape) + draw.normal(0, 0.4, (len(sample), 1))
    sheet = pd.DataFrame({"group": np.where(treated, "treated", "control")[sample], "donor": donor[sample]})
    if design.batches:
        sheet["batch"] = batch[sample]
    return draw.poisson(np.exp(logs)).astype(np.float64), sheet


class Tester:
    """Contrasts the column `group` across the column `donor`."""

    def __init__(self, grn: Library, scratch: Path, network: Path) -> None:
        self.grn, self.path = grn, scratch / "differences.tsv"
        self.regulons = grn.make("grn_regulons_from_network", grn.make("grn_network_read", grn.context, network))
        self.estimator = grn.make("grn_estimator_new", grn.context, "ulm")
        self.contrast = grn.make("grn_contrast_new", grn.context)
        grn.c.grn_contrast_options.restype = ctypes.c_void_p
        grn.c.grn_activity_values.restype = ctypes.POINTER(ctypes.c_double)
        options = ctypes.c_void_p(grn.c.grn_contrast_options(self.contrast))
        grn.call("grn_options_set_text", options, "by", "group")
        grn.call("grn_options_set_text", options, "unit", "donor")

    def table(self, function: str, *inputs: object) -> pd.DataFrame:
        differences = self.grn.make(function, self.contrast, *inputs)
        self.grn.call("grn_differences_write", differences, self.path)
        self.grn.c.grn_differences_free(differences)
        return pd.read_csv(self.path, sep="\t")

    def run(self, values: Reals, genes: list[str], sheet: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame, Reals]:
        """Give the regulators, the edges, and the rates of a t-test that takes each sample as independent."""
        grn, values = self.grn, np.ascontiguousarray(values, np.float64)
        shape = len(genes), len(values), texts(genes), None
        data = grn.make("grn_dataset_from_dense", grn.context, *shape, values, 1, len(genes))
        for name in sheet:
            grn.call("grn_dataset_set_text_annotation", data, 0, name, texts([str(value) for value in sheet[name]]))
        activity = grn.make("grn_estimator_run", self.estimator, self.regulons, data)
        columns = range(grn.c.grn_activity_column_count(activity))
        scores = np.array([grn.c.grn_activity_values(activity, ctypes.c_int64(i))[: len(values)] for i in columns])
        scored, treated = ~np.isnan(scores[0]), (sheet.group == "treated").to_numpy()
        naive = scipy.stats.ttest_ind(scores[:, scored & treated], scores[:, scored & ~treated], axis=1).pvalue
        regulators = self.table("grn_contrast_regulators", activity)
        edges = self.table("grn_contrast_edges", self.regulons, data)
        grn.c.grn_activity_free(activity)
        grn.c.grn_dataset_free(data)
        return regulators, edges, scipy.stats.false_discovery_control(np.nan_to_num(naive, nan=1))


def any_found(table: pd.DataFrame) -> float:
    return float((table.fdr <= RATE).any()) if table.fdr.notna().any() else np.nan


def false_and_found(table: pd.DataFrame, true: pd.Series, planted: int) -> list[float]:
    if table.fdr.isna().all():
        return [np.nan, np.nan]
    found = table.fdr <= RATE
    return [(found & ~true).sum() / max(found.sum(), 1), (found & true).sum() / planted]


def show(name: str, runs: list[list[float]]) -> None:
    means = pd.DataFrame(runs).mean()
    print(f"| {name} |", " | ".join("NA" if np.isnan(mean) else f"{mean:.2f}" for mean in means), "|", flush=True)


def tester_of_simulations(grn: Library, scratch: Path) -> Tester:
    edges = [f"G{i // TARGETS}\tG{REGULATORS + i}\t1\t{'+-'[i % 2]}\n" for i in range(REGULATORS * TARGETS)]
    (scratch / "network.tsv").write_text("regulator\ttarget\tscore\tsign\n" + "".join(edges))
    return Tester(grn, scratch, scratch / "network.tsv")


def null_only(grn: Library, scratch: Path, name: str, runs: int, draw: np.random.Generator) -> None:
    tester, rows = tester_of_simulations(grn, scratch), []
    for _ in range(runs):
        counts, sheet = simulate(draw, (DESIGNS | HELD_OUT)[name], "none")
        rows.append([any_found(table) for table in tester.run(counts, NAMES, sheet)[:2]])
    show(name, rows)


def simulations(grn: Library, scratch: Path, designs: dict[str, Design], runs: int, seed: int) -> None:
    tester = tester_of_simulations(grn, scratch)
    print("| design | null: cells | regulators | edges | levels: edges | regulators: false | found |", end=" ")
    print("edges: false | found |")
    for name, design in designs.items():
        draw, rows = np.random.default_rng([seed, *name.encode()]), []
        for _ in range(runs):
            tables = {}
            for change in "none", "levels", "regulators", "edges":
                counts, sheet = simulate(draw, design, change)
                tables[change] = tester.run(counts, NAMES, sheet)
            regulators, rewired = tables["regulators"][0], tables["edges"][1]
            rows.append(
                [
                    float(tables["none"][2].min() <= RATE) if design.cells else np.nan,
                    *map(any_found, (tables["none"][0], tables["none"][1], tables["levels"][1])),
                    *false_and_found(regulators, regulators.regulator.isin(NAMES[:PLANTED]), PLANTED),
                    *false_and_found(rewired, rewired.target.isin(NAMES[REGULATORS::TARGETS]), REGULATORS),
                ]
            )
        show(name, rows)


def tumours(grn: Library, scratch: Path, folder: Path, runs: int, draw: np.random.Generator) -> None:
    """Random groups of real tumours, whose regulators move together."""
    sheet = pd.read_csv(folder / "samples.tsv", sep="\t", index_col=0)
    levels = pd.read_csv(folder / "expression.tsv.gz", sep="\t", index_col=0)[sheet.index[sheet.condition == "Cancer"]]
    genes = list(levels.index)
    (scratch / "regulators.txt").write_text("\n".join(draw.choice(genes, 100, replace=False)))
    others = ["--regulators", scratch / "regulators.txt", "--top-per-regulator", 20, "-o", scratch / "tumours.tsv"]
    grn.run("infer", "--method", "correlation", *others, folder / "expression.tsv.gz")
    tester = Tester(grn, scratch, scratch / "tumours.tsv")
    for treated, controls in (2, 2), (3, 3), (2, 8), (5, 5), (8, 8), (20, 20):
        groups = pd.DataFrame({"group": ["treated"] * treated + ["control"] * controls}).rename_axis("donor")
        rows = []
        for _ in range(runs):
            chosen = draw.choice(levels.shape[1], len(groups), replace=False)
            tables = tester.run(levels.to_numpy().T[chosen], genes, groups.reset_index())
            rows.append([any_found(tables[0]), any_found(tables[1])])
        show(f"bladder tumours, {treated} + {controls}", rows)


def blood(grn: Library, scratch: Path, folder: Path, runs: int, draw: np.random.Generator) -> None:
    """Real cells dealt to eight donors, of whom four may keep only half of their counts."""
    cells = anndata.read_h5ad(folder / "pbmc/counts.h5ad")
    cells = cells[:, np.asarray((cells.X > 0).sum(axis=0)).ravel() >= 100]
    counts, tester = cells.X.toarray().astype(np.int64), Tester(grn, scratch, folder / "collectri.csv.gz")
    for name, kept in ("", 1), (", one group at half the depth", 0.5):
        rows = []
        for _ in range(runs):
            donor = draw.choice(8, len(counts), p=draw.dirichlet([3] * 8))
            sheet = pd.DataFrame({"group": np.where(donor < 4, "treated", "control"), "donor": donor})
            values = counts.astype(np.float64)
            values[donor < 4] = draw.binomial(counts[donor < 4], kept)
            tables = tester.run(values, list(cells.var_names), sheet)
            rows.append([any_found(tables[0]), any_found(tables[1])])
        show(f"PBMC, 4 + 4{name}", rows)


def speed(grn: Library, scratch: Path) -> None:
    """About 50,000 edges in 50,000 cells, from files and on one thread."""
    settings = {"genes": 5000, "regulators": 500, "links": 10, "cells": 6250, "counts": 0.1, "variation": 0.05}
    options = [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]
    grn.run("simulate", "--generator", "cells", *options, "-o", scratch / "cells")
    line = "contrast", "--network", scratch / "cells/gold.tsv", "--by", "condition", "--threads", 1, scratch / "cells"
    print("regulators:", duration(seconds(lambda: grn.run(*line), 1)))
    print("with edges:", duration(seconds(lambda: grn.run(*line, "--edges", scratch / "edges.tsv"), 1)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("part", choices=["simulated", "held-out", "null", "tumours", "blood", "speed"])
    parser.add_argument("--data", type=Path, help="the folder with bladder, pbmc and collectri.csv.gz")
    parser.add_argument("--design", choices=list(DESIGNS | HELD_OUT), default="3 + 3", help="for null")
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    grn, draw = Library(options.build), np.random.default_rng(options.seed)
    with tempfile.TemporaryDirectory() as name:
        if options.part in ("simulated", "held-out"):
            designs = DESIGNS if options.part == "simulated" else HELD_OUT
            simulations(grn, Path(name), designs, options.runs, options.seed)
        elif options.part == "null":
            null_only(grn, Path(name), options.design, options.runs, draw)
        elif options.part == "speed":
            speed(grn, Path(name))
        elif not options.data:
            parser.error("real data need --data")
        elif options.part == "tumours":
            tumours(grn, Path(name), options.data / "bladder", options.runs, draw)
        else:
            blood(grn, Path(name), options.data, options.runs, draw)


if __name__ == "__main__":
    main()
