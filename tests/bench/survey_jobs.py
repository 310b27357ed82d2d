"""Every ranker, combiner, reader, writer, simulator and scorer, through the C API and the command.

The command's time includes starting, reading and writing. A peer does the C API's job.
"""

import ctypes
import gzip
import itertools
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import anndata
import h5py
import igraph
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse
import survey_peers
from harness import Setup, duration, seconds
from library import Library
from pairwise_jobs import compendium
from peer import Doubles
from reading_jobs import read_matrix_market
from writing_jobs import areas, as_frame, as_network

Job = Callable[[], object]
LIGHTER = {"forest": {"trees": "20"}, "boosting": {"trees": "200"}, "resampling-mcz": {"resamples": "5"}}


def best_time(job: Job) -> float:
    first = seconds(job, 1)
    return min(first, seconds(job, 4 if first < 0.1 else 1)) if first < 1 else first


def row(name: str, size: str, api: Job, command: Job, peer: Job | None = None) -> None:
    ours, theirs = best_time(api), best_time(peer) if peer else None
    compared = f"{duration(theirs)} | {theirs / ours:.2g}" if theirs else " | "
    print(f"| {name} | {size} | {duration(ours)} | {duration(best_time(command))} | {compared} |", flush=True)


def listed(grn: Library, kind: str) -> Iterator[str]:
    function = getattr(grn.c, f"grn_{kind}_list")
    function.restype = ctypes.c_char_p
    return (
        name.decode() for name in itertools.takewhile(bool, (function(ctypes.c_int64(i)) for i in itertools.count()))
    )


def and_free(grn: Library, kind: str, function: str, *arguments: object) -> Job:
    return lambda: getattr(grn.c, f"grn_{kind}_free")(grn.make(function, *arguments))


def as_table(values: Doubles) -> pd.DataFrame:
    return pd.DataFrame(values).add_prefix("g", axis=0).add_prefix("s", axis=1).rename_axis("gene")


def survey_rankers(setup: Setup, genes: int, samples: int) -> None:
    grn, folder, values = setup.grn, setup.scratch / "survey", compendium(genes, samples)
    folder.mkdir(exist_ok=True)
    as_table(values).to_csv(folder / "expression.tsv", sep="\t", float_format="%.6g")
    knockouts = [f"s{s}\t{f'g{s}' if s < genes else ''}\t0" for s in range(samples)]
    (folder / "samples.tsv").write_text("\n".join(["sample\tknockout\twildtype", *knockouts]))
    data = grn.make("grn_dataset_read", grn.context, folder)
    for method in list(listed(grn, "ranker"))[:-1]:
        ranker, settings = grn.make("grn_ranker_new", grn.context, method), LIGHTER.get(method, {})
        for setting in settings.items():
            grn.call("grn_ranker_set_text", ranker, *setting)
        flags = [f"--set={name}={value}" for name, value in settings.items()]
        peer = survey_peers.RANKERS.get(method)
        row(
            " ".join([method, *map("=".join, settings.items())]),
            f"{genes} x {samples}",
            and_free(grn, "result", "grn_ranker_run", ranker, data),
            partial(
                grn.run, "infer", "--threads=1", "--device=cpu", "--method", method, *flags, "-o", folder / "o", folder
            ),
            partial(peer, values) if peer else None,
        )
        grn.c.grn_ranker_free(ranker)
    grn.c.grn_dataset_free(data)


def write_inputs(folder: Path, counts: Doubles) -> dict[str, tuple[Path, Callable[[Path], object]]]:
    """Write each format, and give its path and its usual reader."""
    table, sparse = as_table(counts), scipy.sparse.csc_matrix(counts)
    genes, cells = (np.array(axis, "S") for axis in (table.index, table.columns))
    text = table.to_csv(sep="\t", float_format="%g")
    (folder / "a.tsv").write_text(text)
    (folder / "a.csv.gz").write_bytes(gzip.compress(text.replace("\t", ",").encode(), 6))
    described = "".join(line.replace("\t", "\tnone\t", 1) for line in text.splitlines(keepends=True))
    (folder / "a.gct").write_text("#1.2\n{}\t{}\n".format(*counts.shape) + described)
    (folder / "a.geo").write_text(f"!Series_title\tx\n!series_matrix_table_begin\n{text}!series_matrix_table_end\n")
    scipy.io.mmwrite(folder / "matrix.mtx", sparse.astype(int), symmetry="general")
    (folder / "genes.tsv").write_text("".join(f"{name}\t{name}\n" for name in table.index))
    anndata.AnnData(sparse.T.astype(np.float32)).write_h5ad(folder / "a.h5ad", compression="gzip")
    with h5py.File(folder / "a.loom", "w") as loom:
        loom.create_dataset("matrix", data=counts.astype(np.float32), compression="gzip")
        loom["row_attrs/Gene"], loom["col_attrs/CellID"] = genes, cells
    with h5py.File(folder / "a.h5", "w") as tenx:
        for name in ("data", "indices", "indptr"):
            tenx.create_dataset(f"matrix/{name}", data=getattr(sparse, name).astype(np.int32), compression="gzip")
        tenx["matrix/shape"], tenx["matrix/barcodes"] = counts.shape, cells
        tenx["matrix/features/id"] = tenx["matrix/features/name"] = genes
        tenx["matrix/features/feature_type"] = np.full(len(genes), b"Gene Expression")

    def read_arrays(path: Path) -> None:
        with h5py.File(path) as file:
            file.visititems(lambda _, item: None if isinstance(item, h5py.Group) or item[()] is not None else 0)

    tabs = partial(pd.read_csv, sep="\t", index_col=0)
    return {
        "a table; pandas": (folder / "a.tsv", tabs),
        "a gzipped table; pandas": (folder / "a.csv.gz", partial(pd.read_csv, index_col=0)),
        "GCT; pandas": (folder / "a.gct", partial(tabs, skiprows=2)),
        "GEO; pandas": (folder / "a.geo", partial(tabs, comment="!")),
        "Matrix Market; SciPy": (folder / "matrix.mtx", read_matrix_market),
        ".h5ad; anndata": (folder / "a.h5ad", anndata.read_h5ad),
        "loom; h5py's bare arrays": (folder / "a.loom", read_arrays),
        "10x .h5; h5py's bare arrays": (folder / "a.h5", read_arrays),
    }


def survey_readers(setup: Setup, genes: int, cells: int) -> None:
    grn, folder = setup.grn, setup.scratch / "readers"
    folder.mkdir(exist_ok=True)
    counts = np.random.default_rng(11).poisson(0.15, (genes, cells)).astype(float)
    for name, (path, peer) in write_inputs(folder, counts).items():
        ours = and_free(grn, "dataset", "grn_dataset_read", grn.context, path)
        row(
            f"reading {name}",
            f"{genes} x {cells}",
            ours,
            partial(grn.run, "inspect", "--threads=1", path),
            partial(peer, path),
        )


def write_graph(edges: pd.DataFrame, path: Path, kind: str) -> None:
    igraph.Graph.DataFrame(edges.sort_values("score", ascending=False), use_vids=False).write(str(path), kind)


def survey_networks(setup: Setup, regulators: int, targets: int) -> None:
    grn, random, size = setup.grn, np.random.default_rng(12), f"{regulators * targets:,} edges"
    scores, signs = random.random((2, regulators, targets)), np.ones((2, regulators, targets), np.int8)
    truth = (scores[0] + scores[1] > 1.8).astype(float)
    networks = [as_network(grn, values) for values in (*scores, truth)]
    a, b, gold, output = (setup.scratch / name for name in ("a.tsv", "b.tsv", "gold.tsv", "output"))
    for network, path in zip(networks, (a, b, gold), strict=True):
        grn.call("grn_network_write", network, path, "tsv", 0)

    for rule in listed(grn, "combiner"):
        combiner, inputs = grn.make("grn_combiner_new", grn.context, rule), (ctypes.c_void_p * 2)(*networks[:2])
        ours = and_free(grn, "network", "grn_combiner_run", combiner, inputs, 2)
        peer: Job = partial(survey_peers.with_signs, survey_peers.COMBINERS[rule], scores, signs)
        row(f"{rule}; NumPy", size, ours, partial(grn.run, "combine", "--rule", rule, "-o", output, a, b), peer)
        grn.c.grn_combiner_free(combiner)

    edges = as_frame(scores[0])
    for kind in listed(grn, "network_format"):
        name, writer = "pandas", lambda: edges.sort_values("score", ascending=False).to_csv(output, index=False)
        if kind == "matrix":
            writer = partial(as_table(scores[0]).to_csv, output)
        elif kind == "sif":
            writer = lambda: edges.sort_values("score").assign(score="pp").to_csv(output, index=False)  # noqa: E731
        elif kind in ("graphml", "dot"):
            name, writer = "igraph", partial(write_graph, edges, output, kind)
        ours = partial(grn.call, "grn_network_write", networks[0], output, kind, 0)
        row(
            f"writing {kind}; {name}", size, ours, partial(grn.run, "filter", "--format", kind, "-o", output, a), writer
        )
    for kind in ("tsv", "matrix", "sif"):
        grn.call("grn_network_write", networks[0], output, kind, 0)
        ours, command = and_free(grn, "network", "grn_network_read", grn.context, output), ("filter", "--top=1", output)
        row(f"reading {kind}; pandas", size, ours, partial(grn.run, *command), partial(pd.read_csv, output, sep="\t"))

    for rule in ("dream4", "dream5"):
        scorer = grn.make("grn_scorer_new", grn.context)
        grn.c.grn_scorer_options.restype = ctypes.c_void_p
        grn.call("grn_options_set_text", ctypes.c_void_p(grn.c.grn_scorer_options(scorer)), "rule", rule)
        ours, peer = (
            partial(grn.call, "grn_scorer_run", scorer, *networks[::2]),
            partial(areas, truth.ravel(), scores[0].ravel()),
        )
        row(
            f"scoring, {rule}; scikit-learn",
            size,
            ours,
            partial(grn.run, "score", "--rule", rule, "--gold", gold, a),
            peer,
        )
        grn.c.grn_scorer_free(scorer)
    for network in networks:
        grn.c.grn_network_free(network)


def survey_simulators(setup: Setup, genes: int) -> None:
    grn, folder = setup.grn, setup.scratch / "simulated"
    grn.c.grn_simulator_options.restype = ctypes.c_void_p

    def through_api(simulator: ctypes.c_void_p) -> None:
        data = ctypes.c_void_p()
        grn.c.grn_network_free(grn.make("grn_simulator_run", simulator, None, ctypes.byref(data)))
        grn.c.grn_dataset_free(data)

    def through_command(*flags: str) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        grn.run("simulate", "--threads=1", *flags, "-o", folder)

    for generator in listed(grn, "simulator"):
        simulator = grn.make("grn_simulator_new", grn.context, generator)
        name, value = ("samples", 100 * genes) if generator == "toy" else ("genes", genes)
        grn.call("grn_options_set_int", ctypes.c_void_p(grn.c.grn_simulator_options(simulator)), name, value)
        command = partial(through_command, f"--generator={generator}", f"--set={name}={value}")
        row(f"simulating {generator}", f"{value} {name}", partial(through_api, simulator), command)
        grn.c.grn_simulator_free(simulator)


def bench_survey(setup: Setup) -> None:
    print("\n| job; peer | size | C API | command | peer | ratio |\n|" + " --- |" * 6)
    for ranked, read, network, simulated in (
        ((10, 40), (60, 40), (20, 50), 10),
        ((600, 700), (8000, 1500), (300, 2500), 400),
    ):
        survey_rankers(setup, *ranked)
        survey_readers(setup, *read)
        survey_networks(setup, *network)
        survey_simulators(setup, simulated)
