"""Reading expression data through the C API, beside pandas, SciPy and anndata."""

import ctypes
import gzip
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse
from harness import Setup, report, seconds
from library import Library
from peer import Doubles
from threadpoolctl import threadpool_limits

TABLE_SHAPE = (20000, 1250)  # 200 MB of text
GENES, CELLS, DENSITY = 20000, 5000, 0.08


def read_through_api(grn: Library, path: Path) -> None:
    grn.c.grn_dataset_free(grn.make("grn_dataset_read", grn.context, path))


def resident(name: str) -> float:
    """Give a line of this process's status, in bytes."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return 1024 * next(float(line.split()[1]) for line in lines if line.startswith(name))


def describe(grn: Library, path: Path, last_gene: Doubles, loaded: int) -> str:
    """Read once more, for the peak of memory and to check the values of one gene."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = resident("VmRSS")
    data = grn.make("grn_dataset_read", grn.context, path)
    peak = resident("VmHWM") - before
    ours = np.empty(grn.c.grn_dataset_sample_count(data))
    grn.call("grn_dataset_copy_gene", data, grn.c.grn_dataset_gene_count(data) - 1, ours)
    grn.c.grn_dataset_free(data)
    return f"within {abs(ours - last_gene).max():.0e}; peak {peak / loaded:.2f} x the loaded matrix"


def compare(grn: Library, job: str, path: Path, peer: Callable[[Path], object], last_gene: Doubles, size: int) -> None:
    report(
        job.format(size=f"{path.stat().st_size / 1e6:.0f} MB"),
        seconds(partial(read_through_api, grn, path), 3),
        seconds(partial(peer, path), 3),
        describe(grn, path, last_gene, size),
    )


def bench_tables(setup: Setup) -> None:
    path = setup.scratch / "table.tsv"
    values = np.random.default_rng(3).lognormal(size=TABLE_SHAPE).round(5)
    frame = pd.DataFrame(values).add_prefix("g", axis=0).add_prefix("s", axis=1)
    for axis, corner, table in (("rows", "gene", frame), ("columns", "sample", frame.T)):
        table.to_csv(path, sep="\t", index_label=corner)
        job = f"Reading a table of {{size}}, genes in {axis}; pandas"
        compare(setup.grn, job, path, partial(pd.read_csv, sep="\t", index_col=0), values[-1], values.nbytes)


def read_matrix_market(path: Path) -> object:
    # The limit reaches only the libraries that are loaded, which SciPy's reader is once it has written.
    with threadpool_limits(1):
        return scipy.io.mmread(path)


def bench_cells(setup: Setup) -> None:
    grn, folder, random = setup.grn, setup.scratch / "cells", np.random.default_rng(5)
    counts = scipy.sparse.random_array((CELLS, GENES), density=DENSITY, format="csr", rng=random)
    counts.data = random.geometric(0.5, counts.nnz)
    last_gene, size = counts[:, [-1]].toarray().ravel(), 12 * counts.nnz
    shape = f"{CELLS:,} cells x {GENES:,} genes"

    folder.mkdir(exist_ok=True)
    plain, zipped = folder / "matrix.mtx", folder / "matrix.mtx.gz"
    scipy.io.mmwrite(plain, counts.T)
    (folder / "genes.tsv").write_text("".join(f"E{gene}\tg{gene}\n" for gene in range(GENES)))
    with plain.open("rb") as source, gzip.open(zipped, "wb", 6) as target:
        shutil.copyfileobj(source, target)
    compare(grn, f"Matrix Market, {shape}, {{size}}; SciPy", plain, read_matrix_market, last_gene, size)
    compare(grn, "The same gzipped, {size}", zipped, read_matrix_market, last_gene, size)

    path = folder / "cells.h5ad"
    for compression, job in ((None, f"AnnData CSR, {shape}, {{size}}; anndata"), ("gzip", "The same gzipped, {size}")):
        anndata.AnnData(counts.astype(np.float32)).write_h5ad(path, compression=compression)
        compare(grn, job, path, anndata.read_h5ad, last_gene, size)


def bench_reading(setup: Setup) -> None:
    bench_tables(setup)
    bench_cells(setup)
