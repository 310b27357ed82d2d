"""SCENIC's modules and motif pruning beside scenic-rs and rustscenic, on a synthetic database of full size."""

import ast
import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow
import rustscenic.cistarget
import scenic_rs
from harness import Setup, report, seconds
from library import Library
from numpy.typing import NDArray
from pyarrow import feather

MOTIFS, GENES, CELLS = 5876, 27015, 100
REGULATORS = 1700  # which give about 10,000 modules
FEW_REGULATORS = 60
TRUE_TARGETS, FALSE_TARGETS, TRUE_MOTIFS, LINKS = 100, 850, 5, 150  # of each regulator
GENE_NAMES, MOTIF_NAMES = [f"gene{i}" for i in range(GENES)], [f"motif{i}" for i in range(MOTIFS)]
# Each kind of module: our option, scenic-rs's, and the value.
KINDS = [("quantiles", "thresholds", share) for share in (0.75, 0.9)] + [("top-targets", "top_n_targets", 50)]
KINDS += [("top-regulators", "top_n_regulators", count) for count in (5, 10, 50)]

Regulons = dict[str, tuple[float, dict[str, float]]]  # the best NES, and the weights


@dataclass
class Study:
    folder: Path
    edges: pd.DataFrame
    values: NDArray[np.float32]  # cells x genes
    ranks: NDArray[np.int16]  # genes x motifs
    links: pd.DataFrame

    @property
    def database(self) -> Path:
        return self.folder / "synthetic.genes_vs_motifs.rankings.feather"

    @property
    def annotations(self) -> Path:
        return self.folder / "motifs.tbl"

    @property
    def inputs(self) -> tuple[object, ...]:
        return "--genes-in", "rows", self.folder / "edges.tsv", self.folder / "expression.tsv"


def draw_study(folder: Path, regulators: int) -> Study:
    """Every other regulator has motifs that favour its targets, of which three in five are annotated."""
    random = np.random.default_rng(6)
    values = random.normal(size=(CELLS, GENES))
    ranks = np.stack([random.permutation(GENES).astype(np.int16) for _ in range(MOTIFS)])
    spare = random.permutation(MOTIFS)
    edges, links = [], []
    for regulator in range(regulators):
        targets = regulators + random.choice(GENES - regulators, TRUE_TARGETS + FALSE_TARGETS, replace=False)
        true = targets[:TRUE_TARGETS]
        values[:, true] += values[:, [regulator]] * random.choice([0.7, -0.7], TRUE_TARGETS, p=[0.75, 0.25])
        weights = random.exponential(size=len(targets)) + 3 * (np.arange(len(targets)) < TRUE_TARGETS)
        named = {"TF": GENE_NAMES[regulator], "target": [GENE_NAMES[gene] for gene in targets]}
        edges.append(pd.DataFrame({**named, "importance": weights.round(4) + 1}))
        own = spare[regulator // 2 * TRUE_MOTIFS :][: TRUE_MOTIFS * (regulator % 2)]
        for motif in own:
            keys = ranks[motif].astype(float)
            keys[true[random.random(TRUE_TARGETS) < 0.5]] /= 15
            ranks[motif, np.argsort(keys)] = np.arange(GENES)
        linked = [MOTIF_NAMES[motif] for motif in (*own[:3], *random.choice(MOTIFS, LINKS))]
        links.append(pd.DataFrame({"#motif_id": linked, "gene_name": GENE_NAMES[regulator]}))
    table = pd.concat(links, ignore_index=True)
    table["motif_similarity_qvalue"] = random.choice([0, 1e-6, 1e-4, 0.01], len(table))
    table["orthologous_identity"] = random.choice([1, 0.8], len(table))
    table["description"] = "gene is annotated for similar motif"
    network = pd.concat(edges).sort_values("importance", ascending=False, ignore_index=True)
    # Eighths are the same numbers in text and in single precision.
    study = Study(folder, network, (np.round(8 * values) / 8).astype(np.float32), ranks.T.copy(), table)
    network.to_csv(folder / "edges.tsv", sep="\t", index=False)
    pd.DataFrame(study.values.T, GENE_NAMES).add_prefix("cell").to_csv(folder / "expression.tsv", sep="\t")
    table.to_csv(study.annotations, sep="\t", index=False)
    columns = dict(zip(GENE_NAMES, study.ranks, strict=True)) | {"motifs": MOTIF_NAMES}
    feather.write_feather(pyarrow.table(columns), study.database, compression="zstd", compression_level=6)
    return study


def prune_by_command(grn: Library, study: Study, *options: object) -> Path:
    output = study.folder / "regulons.csv"
    motifs = ("--motifs", study.database, "--annotations", study.annotations)
    grn.run("regulons", *motifs, *options, "-o", output, *study.inputs)
    return output


def read_regulons(path: Path) -> Regulons:
    found: Regulons = {}
    rows = pd.read_csv(path, header=[0, 1], index_col=[0, 1], float_precision="round_trip").Enrichment
    for (regulator, _), row in rows.iterrows():
        name = regulator + ("(-)" if "'repressing'" in row.Context else "(+)")
        nes, weights = found.get(name, (0, {}))
        found[name] = max(nes, row.NES), weights | dict(ast.literal_eval(row.TargetGenes))
    return found


def prune_by_peer(study: Study, database: object, **options: object) -> Regulons:
    found = scenic_rs.ctx(study.edges, study.values, GENE_NAMES, [database], study.annotations, **options)
    return {r.name: (r.nes, dict(zip(r.genes, r.weights, strict=True))) for r in found}


def agreement(ours: Regulons, theirs: Regulons) -> str:
    same = [name for name in ours if name in theirs and ours[name][1] == theirs[name][1]]
    worst = max((abs(ours[name][0] - theirs[name][0]) for name in same), default=np.nan)
    return f"{len(same)} of {len(ours | theirs)} regulons identical, with weights; best NES within {worst:.0e}"


def bench_modules(setup: Setup) -> None:
    """scenic-rs does not give its modules, but any other gene in one would change its NES."""
    study = draw_study(setup.scratch, FEW_REGULATORS // 3)
    database = scenic_rs.RankingDb(str(study.database), "synthetic")
    for option, parameter, value in KINDS:
        settings = {kind[0]: "none" for kind in KINDS} | {option: value, "min-nes": 1, "repressing": "true"}
        parameters: dict[str, object] = {kind[1]: [] for kind in KINDS} | {parameter: [value]}
        ours = read_regulons(prune_by_command(setup.grn, study, *(f"--set={k}={v}" for k, v in settings.items())))
        theirs = prune_by_peer(study, database, nes_threshold=1, keep_only_activating=False, **parameters)
        print(f"| Modules of {option}={value}, pruned; scenic-rs | | | | {agreement(ours, theirs)} |", flush=True)


def texts(names: Sequence[str]) -> Any:
    return (ctypes.c_char_p * len(names))(*map(str.encode, names))


def prune_through_api(grn: Library, study: Study, modules: ctypes.c_void_p) -> None:
    pruner = grn.make("grn_pruner_new", grn.context)
    grn.call("grn_pruner_read_annotations", pruner, study.annotations)
    shape = (MOTIFS, GENES, texts(MOTIF_NAMES), texts(GENE_NAMES))
    grn.call("grn_pruner_add_database", pruner, "synthetic", *shape, study.ranks, 0, 1, MOTIFS)
    grn.c.grn_regulons_free(grn.make("grn_pruner_run", pruner, modules))
    grn.c.grn_pruner_free(pruner)


def prune_by_rustscenic(rankings: pd.DataFrame, modules: list[tuple[str, list[str]]], links: pd.DataFrame) -> None:
    enriched = rustscenic.cistarget.enrich(rankings, modules, auc_threshold=0, nes_threshold=3)
    rustscenic.cistarget.prune_regulons(
        enriched, modules, links, rankings=rankings, motif_col="#motif_id", tf_col="gene_name"
    )


def compare_in_memory(grn: Library, study: Study, path: Path, job: str) -> None:
    """Give rustscenic the layout that it is written for, and a name for each module that states its regulator."""
    sets = [line.split("\t") for line in path.read_text().splitlines()]
    named = [(f"{i}_regulon", genes) for i, (_, _, *genes) in enumerate(sets)]
    owners = pd.DataFrame({"regulator": [name.split("(")[0] for name, *_ in sets], "gene_name": range(len(sets))})
    usable = study.links[study.links.motif_similarity_qvalue <= 0.001].rename(columns={"gene_name": "regulator"})
    links = usable.merge(owners.astype(str))[["#motif_id", "gene_name"]]
    rankings = pd.DataFrame(np.ascontiguousarray(study.ranks.T), MOTIF_NAMES, GENE_NAMES, copy=False)
    reader = grn.make("grn_reader_new", grn.context)
    modules = grn.make("grn_reader_read_regulons", reader, path, None)
    report(
        f"{job}, C API; rustscenic",
        seconds(partial(prune_through_api, grn, study, modules), 2),
        seconds(partial(prune_by_rustscenic, rankings, named, links), 1),
        "not compared: the peer finds no leading edges",
    )
    grn.c.grn_regulons_free(modules)
    grn.c.grn_reader_free(reader)


def time_command(setup: Setup, regulators: int) -> tuple[Study, str, float]:
    """Draw a study, and compare the C API with rustscenic. Give the command's time on one thread."""
    grn, study, modules = setup.grn, draw_study(setup.scratch, regulators), setup.scratch / "modules.gmt"
    grn.run("regulons", "--rule", "scenic", "-o", modules, *study.inputs)
    job = f"Pruning {len(modules.read_text().splitlines()):,} modules by {MOTIFS:,} motifs x {GENES:,} genes"
    compare_in_memory(grn, study, modules, job)
    return study, job, seconds(partial(prune_by_command, grn, study, "--threads", 1), 2)


def bench_pruning(setup: Setup) -> None:
    """scenic-rs would take too long over all the modules."""
    study, job, ours = time_command(setup, FEW_REGULATORS)
    found: list[Regulons] = []
    theirs = seconds(lambda: found.append(prune_by_peer(study, study.database)), 1)
    same = agreement(read_regulons(prune_by_command(setup.grn, study)), found[0])
    report(f"{job}, command from files; scenic-rs", ours, theirs, same)

    study, job, ours = time_command(setup, REGULATORS)
    two = seconds(partial(prune_by_command, setup.grn, study, "--threads", 2), 2)
    report(f"{job}, command from files on two threads; itself on one", two, ours, "")
