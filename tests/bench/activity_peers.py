"""The peers of grn activity. As a script, it does a whole job: it reads, scores and writes.

Each peer is imported where it is used, so that none pays for another.

Usage: activity_peers.py PEER CELLS.h5ad NETWORK.tsv OUTPUT.tsv
"""

import sys
import warnings
from collections.abc import Callable
from functools import partial

import anndata
import pandas as pd


def with_decoupler(method: str, data: anndata.AnnData, network: pd.DataFrame, **options: bool) -> pd.DataFrame:
    import decoupler

    getattr(decoupler.mt, method)(data, network, **options)
    return pd.DataFrame(data.obsm[f"score_{method}"])


def gene_sets(network: pd.DataFrame) -> dict[str, list[str]]:
    return {str(name): list(edges.target) for name, edges in network.groupby("source")}


def with_rustscenic(data: anndata.AnnData, network: pd.DataFrame) -> pd.DataFrame:
    import rustscenic.aucell

    with warnings.catch_warnings(action="ignore"):
        return pd.DataFrame(rustscenic.aucell.score(data, list(gene_sets(network).items())))


def with_scenic_rs(data: anndata.AnnData, network: pd.DataFrame) -> pd.DataFrame:
    import scenic_rs

    scores = scenic_rs.aucell(data.to_df().to_numpy(), data.var_names, gene_sets(network))
    return pd.DataFrame(scores).set_axis(data.obs_names)


PEERS: dict[str, Callable[[anndata.AnnData, pd.DataFrame], pd.DataFrame]] = {
    "decoupler-ulm": partial(with_decoupler, "ulm"),
    "decoupler-mlm": partial(with_decoupler, "mlm"),
    "decoupler-area": partial(with_decoupler, "viper", pleiotropy=False),
    "decoupler-viper": partial(with_decoupler, "viper"),
    "rustscenic": with_rustscenic,
    "scenic-rs": with_scenic_rs,
}

if __name__ == "__main__":
    peer, cells, edges, output = sys.argv[1:]
    PEERS[peer](anndata.read_h5ad(cells), pd.read_csv(edges, sep="\t")).to_csv(output, sep="\t")
