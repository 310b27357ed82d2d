"""Runs the command grn, which must be on the PATH, and lays out what it finds."""

import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

Measures = dict[str, float]


def grn(*arguments: object, stdin: str | None = None) -> str:
    words = ["grn", *map(str, arguments), "--quiet"]
    done = subprocess.run(words, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(words)}\n{done.stderr}")
    return done.stdout


def rows(text: str) -> list[list[str]]:
    return [line.split("\t") for line in text.splitlines()]


def settings(options: dict[str, object]) -> list[str]:
    return [f"--set={name}={value}" for name, value in options.items()]


def compare(methods: Iterable[str], *arguments: object) -> dict[str, Measures]:
    header, *found = rows(grn("compare", "--method", ",".join(methods), *arguments))
    return {row[0]: dict(zip(header[1:], map(float, row[1:]), strict=True)) for row in found}


def print_table(title: str, header: Sequence[str], body: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *body):
        print("|", " | ".join(map(str, row)), "|", flush=True)


def save(figure: Figure, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=90)
    plt.close(figure)
