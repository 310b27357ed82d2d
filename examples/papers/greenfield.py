"""Reruns the experiments of Greenfield, Madar, Ostrer and Bonneau, PLoS ONE 5:e13397 (2010).

It prints Markdown tables and draws greenfield.png. Without --dream4 it uses simulated networks, and
leaves out the double knock-outs.
"""

import argparse
import itertools
import tempfile
from dataclasses import dataclass
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from common import grn, print_table, rows, save
from matplotlib.axes import Axes

PIPELINES = ("mcz", "tlclr-inferelator", "tlclr-inferelator-mcz", "resampling-mcz")
LEVELS = (0, 0.1, 0.2, 0.4, 0.6, np.inf)


@dataclass
class Challenge:
    data: Path
    gold: Path
    medians: dict[str, float]
    networks: dict[str, str]


def solve(data: Path, gold: Path, copy: Path) -> Challenge:
    grn("prepare", "-o", copy, data)
    table = rows((copy / "expression.tsv").read_text())[1:]
    medians = {row[0]: float(np.median(np.array(row[1:], float))) for row in table}
    return Challenge(data, gold, medians, {method: grn("infer", "--method", method, data) for method in PIPELINES})


def show_accuracy(challenges: list[Challenge], axes: Axes, curves: Path) -> None:
    body = []
    for method in PIPELINES:
        areas, recalls, precisions = [], np.linspace(0.01, 1, 100), []
        for challenge in challenges:
            words = ("score", "--all-pairs", "--gold", challenge.gold, "--curves", curves, "-")
            areas.append(float(dict(rows(grn(*words, stdin=challenge.networks[method])))["aupr"]))
            _, precision, recall, *_ = np.loadtxt(curves, skiprows=1, unpack=True)
            precisions.append(precision[np.searchsorted(recall, recalls)])
        body.append([f"`{method}`", *(f"{area:.3f}" for area in (*areas, np.mean(areas)))])
        axes.plot(recalls, np.mean(precisions, 0), label=method)
    axes.set(xlabel="recall", ylabel="mean precision")
    axes.legend()
    print_table("AUPR", ["pipeline", *(str(i + 1) for i in range(len(challenges))), "mean"], body)


def edge_errors(challenge: Challenge, method: str) -> list[tuple[float, float]]:
    """Give each true edge's regulator's median expression, and its rank as a share of all pairs."""
    pairs = len(challenge.medians) * (len(challenge.medians) - 1)
    ranks = {(row[0], row[1]): rank for rank, row in enumerate(rows(challenge.networks[method])[1:], 1)}
    unlisted = (len(ranks) + pairs) / 2
    edges = rows(grn("filter", challenge.gold))[1:]
    return [(challenge.medians[row[0]], ranks.get((row[0], row[1]), unlisted) / pairs) for row in edges]


def show_errors(challenges: list[Challenge], axes: Axes) -> None:
    names = [f"{low} to {high}".replace("to inf", "up") for low, high in itertools.pairwise(LEVELS)]
    body = []
    for method in PIPELINES:
        levels, errors = np.array([pair for challenge in challenges for pair in edge_errors(challenge, method)]).T
        groups = [errors[np.digitize(levels, LEVELS) == i + 1] for i in range(len(names))]
        medians = [np.median(group) if len(group) else np.nan for group in groups]
        body.append([f"`{method}`", *(f"{median:.3f}" for median in medians)])
        axes.plot(names, medians, "o-")
    body.append(["true edges", *(str(len(group)) for group in groups)])
    axes.set(xlabel="the regulator's median expression", ylabel="median rank of a true edge / pairs", yscale="log")
    print_table("Median error, by the regulator's median expression", ["pipeline", *names], body)


def show_double_knockouts(challenges: list[Challenge], scratch: Path) -> None:
    body = []
    for method in ("inferelator", "resampling-mcz"):
        errors: dict[str, list[float]] = {"wildtype": [], "knockouts": []}
        for challenge in challenges:
            pairs = next(challenge.data.glob("*dualknockouts_indexes*"))
            answers = np.loadtxt(challenge.gold.with_name(f"{challenge.data.name}_dualknockouts.tsv"))
            grn("infer", "--method", method, "--save-model", scratch / "model.tsv", challenge.data)
            for start, found in errors.items():
                text = grn("predict", "--model", scratch / "model.tsv", "--start", start, "--knockouts", pairs)
                found.append(((np.array(rows(text)[1:], float) - answers) ** 2).mean())
        body.append([f"`{method}`", *(f"{np.mean(found):.4f}" for found in errors.values())])
    header = ["model", "from the wild type", "from the single knock-outs"]
    print_table("Mean squared error of double knock-outs", header, body)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--dream4", type=Path, help="has net1/ and on, and answers/ with net1_gold.tsv and net1_dualknockouts.tsv"
    )
    parser.add_argument("--networks", type=int, default=5)
    parser.add_argument("--plots", type=Path, default=Path(), help="a folder for the plot")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch, challenges = Path(folder), []
        for n in range(1, arguments.networks + 1):
            if arguments.dream4:
                data, gold = arguments.dream4 / f"net{n}", arguments.dream4 / f"answers/net{n}_gold.tsv"
            else:
                data, gold = scratch / f"net{n}", scratch / f"net{n}/gold.tsv"
                grn("simulate", "--set", "links=2", "--seed", n, "-o", data)
            challenges.append(solve(data, gold, scratch / f"copy{n}"))
        figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4), layout="constrained")
        show_accuracy(challenges, left, scratch / "curves.tsv")
        show_errors(challenges, right)
        save(figure, arguments.plots / "greenfield.png")
        if arguments.dream4:
            show_double_knockouts(challenges, scratch)


if __name__ == "__main__":
    main()
