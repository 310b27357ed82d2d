"""Reruns the experiments of Grimaldi, Visintainer and Jurman, PLoS ONE 6:e28646 (2011).

It prints Markdown tables of the mean and two standard deviations over random networks, and draws
grimaldi.png. Links are undirected. With --ecoli it also draws modules.png.
"""

import argparse
import functools
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from common import Measures, compare, grn, print_table, rows, save, settings

GENERATORS = ("slc", "ges")
METHODS = ("regnann", "aracne", "clr", "keller", "correlation")
UNDIRECTED = ("--undirected", "--all-pairs")
PAPER_SCALING = "--set=scaling=linear"
SMALLEST_MODULE, LARGEST_MODULE = 7, 104


@dataclass(frozen=True)
class Trial:
    genes: int = 100
    samples_per_gene: float = 2
    topology: str = "erdos-renyi"
    power: float = 1
    degree: float = 2
    preparation: str = "none"


SWEEPS: dict[str, dict[object, Trial]] = {
    "genes, Barabasi-Albert": {n: Trial(genes=n, topology="barabasi-albert") for n in (50, 100, 200)},
    "genes, Erdos-Renyi": {n: Trial(genes=n) for n in (50, 100, 200)},
    "samples per gene": {n: Trial(samples_per_gene=n) for n in (0.25, 0.5, 1, 2, 4)},
    "mean degree": {n: Trial(degree=n) for n in (1, 2, 4, 8)},
    "power": {n: Trial(topology="barabasi-albert", power=n) for n in (0.5, 1, 1.5, 2)},
    "preparation": {n: Trial(preparation=n) for n in ("rescale", "z-score", "rank", "difference")},
}
LEARNING: list[dict[str, object]] = [
    {"rate": rate, "momentum": momentum, "epochs": epochs}
    for rate, momentum, epochs in [
        (0.01, 0.1, 1000), (0.001, 0.1, 1000), (0.1, 0.1, 1000), (0.01, 0.5, 1000), (0.01, 0.9, 1000),
        (0.01, 0.1, 100), (0.01, 0.1, 10),
    ]
]  # fmt: skip


@functools.cache
def measure(generator: str, trial: Trial, seed: int, methods: Sequence[str], *more: str) -> dict[str, Measures]:
    options: dict[str, object] = {"genes": trial.genes, "samples": round(trial.genes * trial.samples_per_gene)}
    options |= {"topology": trial.topology, "power": trial.power, "degree": trial.degree}
    preparation = () if trial.preparation == "none" else ("--prepare", trial.preparation)
    with tempfile.TemporaryDirectory() as data:
        grn("simulate", "--generator", generator, "--seed", seed, *settings(options), "-o", data)
        return compare(methods, *UNDIRECTED, PAPER_SCALING, *preparation, *more, "--gold", f"{data}/gold.tsv", data)


def summary(found: list[dict[str, Measures]], method: str, name: str) -> tuple[float, float]:
    values = [repeat[method][name] for repeat in found]
    return float(np.mean(values)), float(2 * np.std(values, ddof=1))


def cell(found: list[dict[str, Measures]], method: str, name: str) -> str:
    return "{:.2f} ± {:.2f}".format(*summary(found, method, name))


def show_sweeps(seeds: range, plots: Path) -> None:
    figure, grid = plt.subplots(4, 3, figsize=(11, 11), sharey=True, layout="constrained")
    panels = iter(grid.flat)
    for generator in GENERATORS:
        body = []
        for factor, trials in SWEEPS.items():
            found = [[measure(generator, trial, seed, METHODS) for seed in seeds] for trial in trials.values()]
            for level, repeats in zip(trials, found, strict=True):
                body.append([f"{factor}: {level}", *(cell(repeats, method, "aupr") for method in METHODS)])
            axes = next(panels)
            for i, method in enumerate(METHODS):
                means, spreads = np.transpose([summary(repeats, method, "aupr") for repeats in found])
                axes.errorbar(np.arange(len(found)) + (i - 2) / 20, means, spreads, fmt="o-", ms=3, lw=1, label=method)
            axes.set_xticks(range(len(trials)), map(str, trials))
            axes.set(title=f"{generator}: {factor}", ylim=(0, 1.05))
        print_table(f"AUPR on `{generator}`", ["", *METHODS], body)
    figure.supylabel("AUPR")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=len(METHODS))
    save(figure, plots / "grimaldi.png")


def show_thresholds(seeds: range) -> None:
    body = []
    for generator in GENERATORS:
        for trial in (Trial(topology="barabasi-albert"), Trial()):
            fixed = [measure(generator, trial, seed, METHODS[:1], "--threshold=0.5") for seed in seeds]
            doubled = replace(trial, samples_per_gene=2 * trial.samples_per_gene)
            held_out = [measure(generator, doubled, seed, METHODS, "--hold-out=0.5") for seed in seeds]
            cells = [cell(fixed, "regnann", "mcc"), *(cell(held_out, method, "mcc") for method in METHODS)]
            body.append([f"`{generator}`, {trial.topology}", *cells])
    print_table("MCC at a threshold chosen on other samples", ["", "regnann at 0.5", *METHODS], body)


def show_learning(seeds: range) -> None:
    body = []
    for options in LEARNING:
        row = [str(value) for value in options.values()]
        for generator in GENERATORS:
            more = ("--threshold=0.5", "--set=trainer=online", "--set=average=0", *settings(options))
            found = [measure(generator, Trial(genes=50), seed, METHODS[:1], *more) for seed in seeds]
            row += [cell(found, "regnann", name) for name in ("aupr", "mcc")]
        body.append(row)
    header = [*LEARNING[0], *(f"`{generator}` {name}" for generator in GENERATORS for name in ("AUPR", "MCC"))]
    print_table("The online trainer on 50 genes, with MCC at 0.5", header, body)


def components(edges: list[list[str]]) -> list[set[str]]:
    group_of: dict[str, set[str]] = {}
    for regulator, target, *_ in edges:
        joined = group_of.get(regulator, {regulator}) | group_of.get(target, {target})
        group_of |= dict.fromkeys(joined, joined)
    return [group for gene, group in sorted(group_of.items()) if gene == min(group)]


def cut_modules(edges: list[list[str]]) -> list[set[str]]:
    """Split each connected component that is too large, by taking out its regulator with the most targets."""
    modules = []
    for group in components(edges):
        inside = [edge for edge in edges if edge[0] in group]
        if len(group) > LARGEST_MODULE:
            hub = Counter(sorted(edge[0] for edge in inside)).most_common(1)[0][0]
            regulon = [edge for edge in inside if edge[0] == hub]
            modules += cut_modules(regulon) if len(regulon) < LARGEST_MODULE else []
            modules += cut_modules([edge for edge in inside if hub not in edge[:2]])
        elif len(group) >= SMALLEST_MODULE:
            modules.append(group)
    return modules


def show_modules(ecoli: Path, plots: Path) -> None:
    gold, table = ecoli / "gold.tsv", next(ecoli.glob("expression.*"))
    modules = sorted(cut_modules(rows(grn("filter", gold))[1:]), key=len)
    sizes, found = np.array([len(module) for module in modules]), []
    with tempfile.TemporaryDirectory() as scratch:
        genes = Path(scratch) / "genes.txt"
        for module in modules:
            genes.write_text("\n".join(sorted(module)))
            found.append(compare(METHODS, *UNDIRECTED, PAPER_SCALING, "--genes", genes, "--gold", gold, table))
    body = []
    for low, high in ((SMALLEST_MODULE, 9), (10, 19), (20, 49), (50, LARGEST_MODULE)):
        some = [measures for measures, size in zip(found, sizes, strict=True) if low <= size <= high]
        cells = [cell(some, "clr", "random_aupr"), *(cell(some, method, "aupr") for method in METHODS)]
        body.append([f"{low} to {high}", len(some), *cells])
    print_table(
        f"AUPR on E. coli modules of {sizes[0]} to {sizes[-1]} genes", ["genes", "modules", "random", *METHODS], body
    )

    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    for method in METHODS:
        axes.plot(
            sizes, [each[method]["aupr"] / each[method]["random_aupr"] for each in found], "o", ms=4, label=method
        )
    axes.axhline(1, color="grey", lw=1)
    axes.set(xscale="log", xlabel="genes in the module", ylabel="AUPR / that of a random ranking")
    axes.legend()
    save(figure, plots / "modules.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ecoli", type=Path, help="a folder with a compendium, expression.tsv, and its gold.tsv")
    parser.add_argument("--repeats", type=int, default=10, help="random networks for each setting, at least 2")
    parser.add_argument("--plots", type=Path, default=Path(), help="a folder for the plots")
    arguments = parser.parse_args()
    seeds = range(1, arguments.repeats + 1)
    show_sweeps(seeds, arguments.plots)
    show_thresholds(seeds)
    show_learning(seeds)
    if arguments.ecoli:
        show_modules(arguments.ecoli, arguments.plots)


if __name__ == "__main__":
    main()
