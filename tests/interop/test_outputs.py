"""Opens our networks in the programs that they are for, and reads the public ones as pandas does."""

import csv
import io
import json
import random
import subprocess
import time
import unittest
import warnings

import anndata
import h5py
import igraph
import networkx as nx
import numpy as np
import pandas as pd
from test_command import DATA, CommandTest

PLAIN_ENOUGH_FOR_SIF = [
    *('say "hi"', '"quoted"', "it's", "a,b;c", "two words", "#hash", "%1", "NA", "1", "1-Mar", "node", "a:b", "a->b"),
    *("back\\slash", "trailing\\", "twice\\\\", 'before\\"quote', "\\N", "<script>\\"),
    *("<script>alert(1)</script>", "]]>", "R&D", "&amp;", "β-catenin", "基因", "🧬"),
]
NAMES = [*PLAIN_ENOUGH_FOR_SIF, "tab\there", " padded "]
AS_TEXT = {"keep_default_na": False}


class Awkward(CommandTest):
    """A ring of genes with awkward names, best edge first."""

    def export(self, form, file, names=NAMES):
        draws = random.Random(1)
        scores = sorted((10 ** draws.uniform(-12, 3) for _ in names), reverse=True)
        self.edges = [
            (names[i - 1], name, score, "+-?"[i % 3], draws.random())
            for i, (name, score) in enumerate(zip(names, scores, strict=True))
        ]
        with open(self.folder / "given.tsv", "w", newline="", encoding="utf-8") as given:
            table = csv.writer(given, delimiter="\t", quoting=csv.QUOTE_NONNUMERIC)
            table.writerows([("regulator", "target", "score", "sign", "t=50"), *self.edges[::-1]])
        self.grn(f"filter --format {form} -o {file} given.tsv")
        return self.folder / file

    def test_graphml_opens_in_networkx(self):
        graph = nx.read_graphml(self.export("graphml", "net.graphml.gz"))
        self.assertIsInstance(graph, nx.DiGraph)
        self.assertEqual(dict(graph.nodes(data="name")), {name: name for name in NAMES})
        found = [(a, b, data["score"], data["sign"], data["t=50"]) for a, b, data in graph.edges(data=True)]
        self.assertCountEqual(found, self.edges)

    def test_graphml_opens_in_igraph(self):
        graph = igraph.Graph.Read_GraphML(str(self.export("graphml", "net.graphml")))
        self.assertTrue(graph.is_directed())
        found = [(e.source_vertex["name"], e.target_vertex["name"], e["score"], e["sign"], e["t=50"]) for e in graph.es]
        self.assertEqual(found, self.edges)

    def test_graphviz_draws_dot_with_the_names_as_labels(self):
        done = subprocess.run(["dot", "-Tjson", self.export("dot", "net.dot")], capture_output=True, check=True)
        self.assertEqual(done.stderr, b"")
        graph = json.loads(done.stdout, strict=False)
        drawn = ["".join(step.get("text", "") for step in node["_ldraw_"]) for node in graph["objects"]]
        found = [
            (drawn[e["tail"]], drawn[e["head"]], float(e["score"]), e["sign"], float(e["t=50"])) for e in graph["edges"]
        ]
        self.assertCountEqual(found, self.edges)
        for node, name in zip(graph["objects"], drawn, strict=True):
            if not name.startswith("%"):  # Graphviz renumbers these
                self.assertEqual(node["name"], name)

    def expect_table(self, path, separator, columns):
        table = pd.read_csv(path, sep=separator, **AS_TEXT)
        self.assertEqual(list(table.columns), columns)
        self.assertEqual(list(table.itertuples(index=False, name=None)), [edge[:3] for edge in self.edges])

    def test_scenic_has_pyscenics_columns_and_the_extensions_separator(self):
        for file, separator in (("adj.csv", ","), ("adj.csv.gz", ","), ("adj.tsv", "\t")):
            self.expect_table(self.export("scenic", file), separator, ["TF", "target", "importance"])

    def test_beeline_has_tabs_whatever_its_name(self):
        self.expect_table(self.export("beeline", "rankedEdges.csv"), "\t", ["Gene1", "Gene2", "EdgeWeight"])

    def test_dream_is_a_ranking_with_scores_up_to_one(self):
        table = pd.read_csv(self.export("dream", "net.txt"), sep="\t", header=None, **AS_TEXT)
        best = self.edges[0][2]
        self.assertGreater(best, 1)
        expected = [(regulator, target, score / best) for regulator, target, score, *_ in self.edges]
        self.assertEqual(list(table.itertuples(index=False, name=None)), expected)

    def test_sif_splits_at_tabs_alone(self):
        lines = self.export("sif", "net.sif", PLAIN_ENOUGH_FOR_SIF).read_text(encoding="utf-8").splitlines()
        relations = {"+": "activates", "-": "represses", "?": "regulates"}
        self.assertEqual([line.split("\t") for line in lines], [[e[0], relations[e[3]], e[1]] for e in self.edges])

    def test_a_refused_name_leaves_standard_output_empty(self):
        self.export("tsv", "net.tsv")
        done = self.attempt("filter --format sif net.tsv")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertRegex(done.stderr, "padded|tab.x09here")


def scored(table):
    return table.set_axis(["regulator", "target", "score"], axis=1).assign(sign="?")


def signed(table):
    table = table.iloc[:, :3].set_axis(["regulator", "target", "sign"], axis=1)
    return table.assign(score=1.0, sign=table.sign.replace("+-", "?"))


@unittest.skipUnless(DATA.is_dir(), "GRN_TEST_DATA names no folder of public data")
class Public(CommandTest):
    def expect_edges(self, pattern, load):
        paths = sorted(DATA.glob(pattern))
        self.assertTrue(paths, pattern)
        for path in paths:
            with self.subTest(path=path):
                table = load(path).query("score > 0 and regulator != target")
                pairs = table.groupby(["regulator", "target"])
                signs = pairs.sign.first().where(pairs.sign.nunique() == 1, "?")
                expected = pd.DataFrame({"score": pairs.score.max().astype(float), "sign": signs})
                ours = pd.read_csv(io.StringIO(self.grn("filter", path)), sep="\t", index_col=[0, 1], **AS_TEXT)
                pd.testing.assert_frame_equal(ours.sort_index(), expected, check_dtype=False, check_exact=True)

    def test_dream_gold_standards_and_predictions(self):
        for pattern in ("dream4/*/answers/*_gold.tsv", "dream5/*_gold.tsv.gz", "dream5/*_prediction_*"):
            self.expect_edges(pattern, lambda path: scored(pd.read_csv(path, sep="\t", header=None, **AS_TEXT)))

    def test_signed_edge_lists(self):
        self.expect_edges("dream3/*/answers/*_gold.tsv", lambda path: signed(pd.read_csv(path, sep="\t", header=None)))
        self.expect_edges("ecoli/gold.tsv", lambda path: signed(pd.read_csv(path, sep="\t", **AS_TEXT)))
        self.expect_edges("formats/*/refNetwork.csv", lambda path: signed(pd.read_csv(path)))

    def test_inferelators_matrices(self):
        def load(path):
            values = pd.read_csv(path, sep="\t", **AS_TEXT).T.stack()
            table = scored(values.abs().reset_index())
            if values.min() < 0:
                table["sign"] = values.gt(0).map({True: "+", False: "-"}).to_numpy()
            return table

        self.expect_edges("**/gold_standard.tsv*", load)


class Activities(CommandTest):
    def setUp(self):
        super().setUp()
        self.enterContext(anndata.settings.override(allow_write_nullable_strings=True))
        self.enterContext(pd.option_context("mode.string_storage", "python"))  # anndata cannot write Arrow's
        draws = np.random.default_rng(1)
        count = len(NAMES)
        obs = pd.DataFrame(index=pd.Index(NAMES, dtype=object))
        obs["type"] = pd.Categorical([None, *NAMES[1:]])
        obs["batch"] = pd.Categorical(["b10", "b9"] * (count // 2) + ["b9"] * (count % 2))
        obs["depth"], obs["age"] = np.arange(count), [np.nan, *draws.normal(size=count - 1)]
        genes = pd.DataFrame(index=pd.Index([f"g{i}" for i in range(40)], dtype=object))
        self.cells = anndata.AnnData(draws.normal(size=(count, 40)), obs, genes)
        self.cells.obsm["X_pca"] = draws.normal(size=(count, 5))
        self.cells.obsm["X_UMAP"] = pd.DataFrame(draws.normal(size=(count, 2)), obs.index, ["UMAP_1", "UMAP_2"])
        self.cells.write_h5ad(self.folder / "cells.h5ad", compression="gzip")
        edges = [*(f"β\tg{i}\n" for i in range(6)), *(f"B/b\tg{i}\n" for i in range(33, 42))]
        self.write("net.tsv", "regulator\ttarget\n" + "".join(edges))

    def read(self, more=""):
        self.grn(f"activity --network net.tsv -o out.h5ad cells.h5ad {more}")
        with warnings.catch_warnings(action="error"):
            return anndata.read_h5ad(self.folder / "out.h5ad")

    def test_anndata_reads_all_of_it_without_a_warning(self):
        found = self.read()
        text = self.grn("activity --network net.tsv cells.h5ad")
        table = pd.read_csv(io.StringIO(text), sep="\t", index_col=0, **AS_TEXT)
        np.testing.assert_allclose(found.X, table[found.var_names].to_numpy(), rtol=1e-12)
        pd.testing.assert_frame_equal(
            found.obs, self.cells.obs, check_like=True, check_categorical=False, check_index_type=False
        )
        self.assertEqual(list(found.obs["batch"].cat.categories), ["b9", "b10"])
        self.assertEqual(found.var.loc[["β", "B/b"]].to_numpy().tolist(), [["β", 6, 6], ["B/b", 9, 7]])
        self.assertEqual((list(found.obsm), found.uns), (["X_UMAP"], {"method": "ulm"}))
        np.testing.assert_array_equal(found.obsm["X_UMAP"], self.cells.obsm["X_UMAP"])

    def test_a_view_has_only_its_own_samples_and_categories(self):
        found = self.read("--where batch=b9")
        self.assertEqual(list(found.obs["batch"].cat.categories), ["b9"])
        np.testing.assert_array_equal(found.obsm["X_UMAP"], self.cells[found.obs_names].obsm["X_UMAP"])

    def test_each_element_has_the_encoding_of_the_specification(self):
        expected = {
            ("anndata", "0.1.0"): "/",
            ("array", "0.2.0"): "X obs/age obs/depth obs/type/codes obsm/X_UMAP var/size",
            ("categorical", "0.2.0"): "obs/type var/regulator",
            ("dataframe", "0.2.0"): "obs var",
            ("dict", "0.1.0"): "layers obsm obsp uns varm varp",
            ("string", "0.2.0"): "uns/method",
            ("string-array", "0.2.0"): "obs/_index obs/type/categories var/_index",
        }
        self.read()
        with h5py.File(self.folder / "out.h5ad") as file:
            for encoding, names in expected.items():
                for name in names.split():
                    self.assertEqual(
                        (file[name].attrs["encoding-type"], file[name].attrs["encoding-version"]), encoding
                    )
            self.assertIs(file["obs/type"].attrs["ordered"], np.False_)

    def test_samples_need_no_annotations(self):
        self.cells.obs = self.cells.obs[[]]
        self.cells.write_h5ad(self.folder / "cells.h5ad")
        self.assertEqual(self.read().obs.shape, (len(NAMES), 0))

    def test_the_bytes_do_not_depend_on_the_time(self):
        self.read()
        first = (self.folder / "out.h5ad").read_bytes()
        time.sleep(1.1)
        self.read("--threads 3")
        self.assertEqual((self.folder / "out.h5ad").read_bytes(), first)


if __name__ == "__main__":
    unittest.main()
