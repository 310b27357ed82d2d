"""What the benchmark's jobs share."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import anndata
import pandas as pd
from library import Library


def allow_writing_names() -> None:
    """anndata writes the strings that pandas makes of names only if asked to, and only if Arrow does not hold them."""
    anndata.settings.allow_write_nullable_strings = True
    pd.set_option("mode.string_storage", "python")


@dataclass
class Setup:
    grn: Library
    scratch: Path
    data: Path | None
    peer_resamples: int
    peer_epochs: int
    torch: Path | None


def seconds(job: Callable[[], object], repeats: int = 5) -> float:
    """Give the shortest of several runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def duration(value: float) -> str:
    scale, unit = next((s, u) for s, u in ((1, "s"), (1e-3, "ms"), (1e-6, "µs")) if value >= s or u == "µs")
    return f"{value / scale:.3g} {unit}"


def report(job: str, ours: float, theirs: float, agreement: str) -> None:
    ratio = float(f"{theirs / ours:.3g}")
    print(f"| {job} | {duration(ours)} | {duration(theirs)} | {ratio:,g} | {agreement} |", flush=True)
