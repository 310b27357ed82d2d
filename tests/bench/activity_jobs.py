"""Regulon activity beside decoupler, rustscenic and scenic-rs. It fails unless the scores agree."""

import os
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import activity_peers
import anndata
import numpy as np
import pandas as pd
import scipy.sparse
from harness import Setup, report, seconds

TOLERANCE = 1e-6
# Run by the Python that GRN_PYSCENIC names, since pySCENIC needs old versions of NumPy and pandas.
PYSCENIC = """
import sys, pandas as pd
from ctxcore.genesig import GeneSignature
from pyscenic.aucell import aucell
values, edges = pd.read_csv(sys.argv[1], sep="\\t", index_col=0), pd.read_csv(sys.argv[2], sep="\\t")
sets = [GeneSignature(name, dict(zip(own.target, own.weight))) for name, own in edges.groupby("source")]
aucell(values, sets, noweights=sys.argv[4] == "false", seed=1, num_workers=1).to_csv(sys.argv[3], sep="\\t")
"""


@dataclass
class Problem:
    name: str
    data: anndata.AnnData
    network: pd.DataFrame
    cells: Path
    edges: Path


def make_problem(folder: Path, samples: int, genes: int, regulons: int, sparse: bool) -> Problem:
    """Logarithms of counts, and signed regulons of uneven size that favour the abundant genes."""
    random = np.random.default_rng(samples)
    means = np.exp(random.normal(-3.2 if sparse else 3, 1.6, genes))
    names = pd.Index([f"g{gene}" for gene in range(genes)])
    parts = []
    for first in range(0, samples, 1000):
        depths = np.exp(random.normal(0, 0.4, (min(1000, samples - first), 1)))
        counts = random.poisson(means * depths)
        levels = np.log1p(counts / depths) if sparse else np.log1p(counts * random.lognormal(0, 0.3, counts.shape))
        parts.append(scipy.sparse.csr_matrix(levels.astype(np.float32).astype(np.float64)))
    values = scipy.sparse.vstack(parts, format="csr")
    data = anndata.AnnData(values if sparse else values.toarray(), var=pd.DataFrame(index=names))
    data.obs_names = [f"s{sample}" for sample in range(samples)]
    chances = np.sqrt(means) * (values.getnnz(axis=0) > 0)
    tables = []
    for regulon in range(regulons):
        size = int(np.clip(random.lognormal(3.4, 1), 8, genes // 10))
        weights = random.uniform(0.2, 1, size) * random.choice([-1, 1], size, p=[0.2, 0.8])
        targets = random.choice(names, size, replace=False, p=chances / chances.sum())
        tables.append(pd.DataFrame({"source": f"r{regulon}", "target": targets, "weight": weights}))
    name = f"{samples:,} {'cells' if sparse else 'bulk samples'} x {genes:,} genes, {regulons} regulons"
    problem = Problem(name, data, pd.concat(tables, ignore_index=True), folder / "cells.h5ad", folder / "edges.tsv")
    data.write_h5ad(problem.cells)
    return problem


def use_network(problem: Problem, signed: bool) -> pd.DataFrame:
    network = problem.network if signed else problem.network.assign(weight=problem.network.weight.abs())
    network.to_csv(problem.edges, sep="\t", index=False)
    return network


def read_scores(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", index_col=0)


def run_command(setup: Setup, problem: Problem, method: str, *options: object) -> Path:
    output = setup.scratch / "ours.tsv"
    arguments = ("--network", problem.edges, "--method", method, "--threads", 1, "-o", output)
    setup.grn.run("activity", *arguments, *options, problem.cells)
    return output


def time_api(setup: Setup, problem: Problem, method: str, settings: dict[str, str]) -> float:
    grn = setup.grn
    data = grn.make("grn_dataset_read", grn.context, problem.cells)
    network = grn.make("grn_network_read", grn.context, problem.edges)
    estimator = grn.make("grn_estimator_new", grn.context, method)
    for name, value in settings.items():
        grn.call("grn_options_set_text", grn.part("grn_estimator_options", estimator), name, value)

    def score() -> None:
        regulons = grn.make("grn_regulons_from_network", network)
        grn.c.grn_activity_free(grn.make("grn_estimator_run", estimator, regulons, data))
        grn.c.grn_regulons_free(regulons)

    time = seconds(score, 3)
    grn.c.grn_estimator_free(estimator)
    grn.c.grn_network_free(network)
    grn.c.grn_dataset_free(data)
    return time


def agreement(ours: pd.DataFrame, theirs: pd.DataFrame) -> str:
    difference = np.abs(ours.loc[theirs.index, theirs.columns].to_numpy() - theirs.to_numpy()).max()
    if ours.shape != theirs.shape or not difference <= TOLERANCE:
        sys.exit(f"tables of {ours.shape} and {theirs.shape} differ by {difference}")
    return f"within {difference:.0e}"


def write_order(setup: Setup, genes: pd.Index) -> tuple[str, Path]:
    path = setup.scratch / "order.txt"
    path.write_text("\n".join(genes) + "\n")
    return "--tie-order", path


def compare(setup: Setup, problem: Problem, method: str, peer: str, **settings: str) -> None:
    network = use_network(problem, signed=method != "aucell")
    options = [f"--set={name}={value}" for name, value in settings.items()]
    score = partial(activity_peers.PEERS[peer], problem.data, network)
    theirs = score()  # which also lets Numba compile
    verdict = "its AUC is R's"
    if peer != "scenic-rs":
        ties = write_order(setup, problem.data.var_names) if method == "aucell" else ()
        verdict = agreement(read_scores(run_command(setup, problem, method, *options, *ties)), theirs)
    title = " ".join([method, *(f"{name}={value}" for name, value in settings.items())]) + f", {problem.name}"
    report(f"{title}, C API; {peer}", time_api(setup, problem, method, settings), seconds(score, 2), verdict)
    script = [sys.executable, activity_peers.__file__, peer, problem.cells, problem.edges, setup.scratch / "peer.tsv"]
    report(
        "The same from files, by the command",
        seconds(partial(run_command, setup, problem, method, *options), 3),
        seconds(partial(subprocess.run, script, check=True), 1),
        "",
    )


def check_p_values(setup: Setup, problem: Problem) -> None:
    network = use_network(problem, signed=True)
    for method, flag in (("ulm", "--adjusted-p"), ("mlm", "--p-values"), ("viper", "--adjusted-p")):
        activity_peers.with_decoupler(method, problem.data, network)
        run_command(setup, problem, method, flag, setup.scratch / "p.tsv")
        verdict = agreement(read_scores(setup.scratch / "p.tsv"), problem.data.obsm[f"padj_{method}"])
        print(f"| {method} {flag}; decoupler | | | | {verdict} |")


def check_pyscenic(setup: Setup, problem: Problem, python: str) -> None:
    use_network(problem, signed=False)
    values, theirs = setup.scratch / "values.tsv", setup.scratch / "peer.tsv"
    problem.data.to_df().to_csv(values, sep="\t")
    ties = write_order(setup, problem.data.var_names[np.random.RandomState(1).permutation(problem.data.n_vars)])
    for weights in ("false", "true"):
        subprocess.run([python, "-c", PYSCENIC, values, problem.edges, theirs, weights], check=True)
        ours = run_command(setup, problem, "aucell", f"--set=weights={weights}", *ties)
        print(f"| aucell weights={weights}; pySCENIC | | | | {agreement(read_scores(ours), read_scores(theirs))} |")


def compare_all(setup: Setup, problem: Problem) -> None:
    compare(setup, problem, "ulm", "decoupler-ulm")
    compare(setup, problem, "mlm", "decoupler-mlm")
    compare(setup, problem, "aucell", "rustscenic")
    compare(setup, problem, "aucell", "scenic-rs")
    compare(setup, problem, "viper", "decoupler-area", pleiotropy="false")


def bench_activity(setup: Setup) -> None:
    small = make_problem(setup.scratch, 300, 3000, 40, sparse=True)
    compare_all(setup, small)
    compare(setup, small, "viper", "decoupler-viper")
    check_p_values(setup, small)
    if python := os.environ.get("GRN_PYSCENIC"):
        check_pyscenic(setup, small, python)


def bench_large_activity(setup: Setup) -> None:
    bulk = make_problem(setup.scratch, 200, 15000, 300, sparse=False)
    compare_all(setup, bulk)
    compare(setup, bulk, "viper", "decoupler-viper")
    compare_all(setup, make_problem(setup.scratch, 10000, 15000, 500, sparse=True))
