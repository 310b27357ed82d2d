"""Reads expression data with libgrn, and with pandas, SciPy, anndata, loompy or h5py, and compares the two."""

import ctypes
import itertools
import json
import os
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path

import anndata
import h5py
import loompy
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse

DATA = Path(os.environ.get("GRN_TEST_DATA", "absent")) / "data"
STEADY_STATE, WILDTYPE, KNOCKOUT, KNOCKDOWN, OVEREXPRESSION, IN_SERIES = range(6)
SAMPLES, GENES = range(2)

grn = ctypes.CDLL(str(Path(os.environ["GRN_BUILD"]) / "libgrn/libgrn.so"))
grn.grn_reader_options.restype = ctypes.c_void_p
grn.grn_dataset_is_sparse.restype = ctypes.c_bool
grn.grn_dataset_annotation_is_numeric.restype = ctypes.c_bool
grn.grn_context_error.restype = ctypes.c_char_p
for function in ("gene_name", "sample_name", "annotation_name", "annotation_text"):
    getattr(grn, f"grn_dataset_{function}").restype = ctypes.c_char_p
for function in ("gene_count", "sample_count", "regulator_count", "series_count", "kind_count", "annotation_count"):
    getattr(grn, f"grn_dataset_{function}").restype = ctypes.c_int64


def read_table(path, sep="\t", **options):
    return pd.read_csv(path, sep=sep, float_precision="round_trip", keep_default_na=False, **options)


def frame_of(cells, layer=None):
    matrix = cells.layers[layer] if layer else cells.X
    return pd.DataFrame(scipy.sparse.csr_array(matrix).toarray().T, cells.var_names, cells.obs_names)


def columns_of(frame):
    """Each column as libgrn holds it: booleans and categories are text, and None is missing."""

    def convert(value, kind):
        if pd.isna(value) or value == "":
            return None
        if isinstance(value, bool | np.bool_):
            return str(value).lower()
        return f"{value:g}" if kind == "category" and not isinstance(value, str) else value

    return {name: [convert(value, column.dtype) for value in column.astype(object)] for name, column in frame.items()}


class Reading(unittest.TestCase):
    def setUp(self):
        self.context = ctypes.c_void_p()
        self.check(grn.grn_context_new(ctypes.byref(self.context)))
        self.addCleanup(grn.grn_context_free, self.context)
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(warnings.catch_warnings(action="ignore"))

    def check(self, status):
        if status != 0:
            raise ValueError(grn.grn_context_error(self.context).decode())

    def read(self, path, **options):
        reader, data = ctypes.c_void_p(), ctypes.c_void_p()
        self.check(grn.grn_reader_new(self.context, ctypes.byref(reader)))
        self.addCleanup(grn.grn_reader_free, reader)
        settings = ctypes.c_void_p(grn.grn_reader_options(reader))
        for name, value in options.items():
            self.check(grn.grn_options_set_text(settings, name.replace("_", "-").encode(), str(value).encode()))
        self.check(grn.grn_reader_read(reader, bytes(path), ctypes.byref(data)))
        self.addCleanup(grn.grn_dataset_free, data)
        return data

    def values(self, data):
        values = np.empty((grn.grn_dataset_gene_count(data), grn.grn_dataset_sample_count(data)))
        for gene, row in enumerate(values):
            self.check(grn.grn_dataset_copy_gene(data, ctypes.c_int64(gene), row.ctypes.data_as(ctypes.c_void_p)))
        return values

    def annotations(self, data, axis):
        count = (grn.grn_dataset_gene_count if axis == GENES else grn.grn_dataset_sample_count)(data)
        found = {}
        for place in map(ctypes.c_int64, range(grn.grn_dataset_annotation_count(data, axis))):
            name = grn.grn_dataset_annotation_name(data, axis, place).decode()
            if grn.grn_dataset_annotation_is_numeric(data, axis, place):
                numbers = (ctypes.c_double * count)()
                self.check(grn.grn_dataset_copy_annotation(data, axis, place, numbers))
                found[name] = [None if np.isnan(number) else number for number in numbers]
            else:
                texts = (grn.grn_dataset_annotation_text(data, axis, place, ctypes.c_int64(i)) for i in range(count))
                found[name] = [text and text.decode() for text in texts]
        return found

    def adjusted(self, data, *columns):
        names, view = (ctypes.c_char_p * len(columns))(*map(str.encode, columns)), ctypes.c_void_p()
        self.check(grn.grn_dataset_adjust(data, names, ctypes.c_int64(len(columns)), False, ctypes.byref(view)))
        self.addCleanup(grn.grn_dataset_free, view)
        return view

    def expect_residuals(self, view, levels, covariates):
        """Compare with NumPy's least squares, for levels of samples x genes."""
        design = np.column_stack([np.ones(len(levels)), pd.get_dummies(covariates).to_numpy(float)])
        expected = levels - design @ np.linalg.lstsq(design, levels)[0]
        np.testing.assert_allclose(self.values(view), expected.T, rtol=0, atol=1e-11)

    def expect(self, data, frame, named_samples=True):
        """Compare with a frame of genes x samples, exactly."""
        values = self.values(data)
        np.testing.assert_array_equal(values, frame.to_numpy(float), strict=True)
        axes = [(grn.grn_dataset_gene_name, frame.index), (grn.grn_dataset_sample_name, frame.columns)]
        for name_of, names in axes[: 1 + named_samples]:
            self.assertEqual([name_of(data, ctypes.c_int64(i)).decode() for i in range(len(names))], list(names))


@unittest.skipUnless(DATA.is_dir(), "GRN_TEST_DATA has no public data")
class PublicData(Reading):
    def test_dream4(self):
        folders = sorted(DATA.glob("dream4/size*/net*"))
        self.assertEqual(len(folders), 10)
        for folder in folders:
            kinds = ("wildtype", "knockouts", "knockdowns", "multifactorial", "timeseries")
            parts = {kind: read_table(path) for kind in kinds for path in folder.glob(f"*_{kind}.tsv")}
            data = self.read(folder)
            self.expect(data, pd.concat(parts.values()).drop(columns="Time").T, named_samples=False)
            self.assertEqual(grn.grn_dataset_kind_count(data, KNOCKOUT), len(parts["knockouts"]))
            self.assertEqual(grn.grn_dataset_kind_count(data, KNOCKDOWN), len(parts["knockdowns"]))
            self.assertEqual(grn.grn_dataset_series_count(data), (parts["timeseries"].Time == 0).sum())
        for number in range(1, 6):
            path = DATA / f"dream4/multifactorial/net{number}.tsv"
            self.expect(self.read(path), read_table(path).T, named_samples=False)

    def test_dream3(self):
        for name in ("Ecoli1", "Ecoli2", "Yeast1", "Yeast2", "Yeast3"):
            folder = DATA / "dream3/size50" / name
            nulls, halves, series = (
                read_table(next(folder.glob(f"*{kind}.tsv")), index_col=0)
                for kind in ("null-mutants", "heterozygous", "trajectories")
            )
            self.expect(self.read(folder), pd.concat([nulls, halves[1:], series]).T, named_samples=False)

    def test_projects(self):
        for folder, regulators in (
            ("ecoli", "regulators.txt"),
            ("bsubtilis", "tf_names.tsv"),
            ("formats/inferelator_dream4", "tf_names.tsv"),
        ):
            frame = read_table(next((DATA / folder).glob("expression.tsv*")), index_col=0)
            data = self.read(DATA / folder)
            self.expect(data, frame)
            listed = read_table(DATA / folder / regulators, header=None)[0]
            self.assertEqual(grn.grn_dataset_regulator_count(data), frame.index.isin(listed).sum())

    def test_dream5_chip_features(self):
        path = DATA / "dream5/net3_chip_features.tsv"
        chips = pd.read_csv(path, sep="\t", dtype={"PerturbationLevels": str})
        genes = sorted(set(",".join(pd.concat([chips.DeletedGenes, chips.OverexpressedGenes]).dropna()).split(",")))
        frame = pd.DataFrame(np.random.default_rng(1).normal(size=(len(chips), len(genes))), columns=genes)
        frame.to_csv(self.scratch / "levels.tsv", sep="\t", index=False)
        data = self.read(self.scratch / "levels.tsv", samples=path)
        self.expect(data, frame.T, named_samples=False)
        self.assertEqual(grn.grn_dataset_kind_count(data, KNOCKOUT), chips.DeletedGenes.count())
        self.assertEqual(grn.grn_dataset_kind_count(data, OVEREXPRESSION), chips.OverexpressedGenes.count())
        times = chips.groupby(list(chips.columns[:6]), dropna=False).Time
        self.assertEqual(grn.grn_dataset_series_count(data), (times.nunique() > 1).sum())
        self.assertEqual(grn.grn_dataset_kind_count(data, IN_SERIES), times.count()[times.nunique() > 1].sum())

    def test_beeline(self):
        folder = DATA / "formats/beeline_gsd"
        data = self.read(folder)
        table = read_table(folder / "ExpressionData.csv", ",", index_col=0)
        self.expect(data, table)
        times = pd.read_csv(folder / "PseudoTime.csv", float_precision="round_trip")
        self.assertEqual(grn.grn_dataset_series_count(data), 0)
        self.assertEqual(self.annotations(data, SAMPLES), columns_of(times.loc[table.columns]))

    def test_10x(self):
        for version, genes, suffix in ((2, "genes", ""), (3, "features", ".gz")):
            folder = DATA / f"formats/10x_v{version}"
            features = read_table(folder / f"{genes}.tsv{suffix}", header=None)
            barcodes = read_table(folder / f"barcodes.tsv{suffix}", header=None)[0]
            counts = scipy.io.mmread(folder / f"matrix.mtx{suffix}").toarray()
            symbols = features[1].where(~features[1].duplicated(keep=False), features[1] + "_" + features[0])
            for path in (folder, folder / f"matrix.mtx{suffix}", *folder.glob("*.h5")):
                self.expect(self.read(path), pd.DataFrame(counts, symbols, barcodes))
                self.expect(self.read(path, gene_names="ids"), pd.DataFrame(counts, features[0], barcodes))
                self.assertTrue(grn.grn_dataset_is_sparse(self.read(path)))

    def test_gct(self):
        for name, gene_notes, sample_notes in (("older_version_v1_2", 1, 0), ("mini_gctoo_for_testing", 5, 5)):
            path = DATA / f"formats/gct/{name}.gct"
            whole = read_table(path, skiprows=2, index_col=0, dtype=object)
            self.expect(self.read(path), whole.iloc[sample_notes:, gene_notes:].map(float))

    def test_annotations_of_cells_and_genes(self):
        for path in (*DATA.glob("counts/*/counts.h5ad"), DATA / "formats/hdf5/Tuck_PAGA510genes.h5ad"):
            cells, data = anndata.read_h5ad(path), self.read(path)
            self.assertEqual(self.annotations(data, SAMPLES), columns_of(cells.obs))
            self.assertEqual(self.annotations(data, GENES), columns_of(cells.var))

    def test_arrays_adjusted_for_a_batch_that_is_a_number(self):
        folder = DATA / "counts/bladder"
        levels = read_table(folder / "expression.tsv.gz", index_col=0).T
        sheet = read_table(folder / "samples.tsv", index_col=0).loc[levels.index]
        data = self.read(folder / "expression.tsv.gz", samples=folder / "samples.tsv")
        self.expect_residuals(self.adjusted(data, "batch", "condition"), levels.to_numpy(), sheet.astype(str))
        self.expect_residuals(self.adjusted(data, "batch:numeric", "condition"), levels.to_numpy(), sheet)

    def test_hdf5(self):
        folder = DATA / "formats/hdf5"
        path = folder / "Tuck_PAGA510genes.h5ad"
        self.expect(self.read(path), frame_of(anndata.read_h5ad(path)))
        with h5py.File(folder / "expr_mat_tiny.loom") as loom:
            names = (loom[name].asstr()[:] for name in ("row_attrs/Gene", "col_attrs/CellID"))
            self.expect(self.read(folder / "expr_mat_tiny.loom"), pd.DataFrame(loom["matrix"][:], *names))
        self.assertIsNone(anndata.read_h5ad(folder / "anndata_0.11.h5ad").X)
        with self.assertRaisesRegex(ValueError, "no main matrix"):
            self.read(folder / "anndata_0.11.h5ad")


class WrittenByOthers(Reading):
    def setUp(self):
        super().setUp()
        self.enterContext(anndata.settings.override(allow_write_nullable_strings=True))
        self.enterContext(pd.option_context("mode.string_storage", "python"))  # anndata cannot write Arrow's
        self.counts = np.random.default_rng(2).poisson(0.4, (300, 500))
        self.genes = ["NA", "1-Mar", 'a "b", c', "IFN\N{GREEK SMALL LETTER GAMMA}", *(f"g{i}" for i in range(496))]
        self.path = self.scratch / "cells.h5ad"

    def cells(self, matrix):
        return anndata.AnnData(matrix, var=pd.DataFrame(index=self.genes))

    def test_each_encoding(self):
        forms = (np.asarray, scipy.sparse.csr_matrix, scipy.sparse.csc_matrix)
        for form, kind, compression in itertools.product(forms, ("f4", "f8", "u2", "i8", "?"), (None, "gzip")):
            with self.subTest(form=form.__name__, kind=kind, compression=compression):
                cells = self.cells(form((1.1 * self.counts).astype(kind)))
                cells.write_h5ad(self.path, compression=compression)
                data = self.read(self.path)
                self.expect(data, frame_of(cells))
                self.assertEqual(grn.grn_dataset_is_sparse(data), form is not np.asarray)

    def test_layers_and_raw(self):
        whole = self.cells(scipy.sparse.csr_matrix(self.counts))
        whole.raw = whole
        whole.layers["logged"] = np.log1p(self.counts)
        part = whole[:, ::3].copy()
        part.write_h5ad(self.path)
        self.expect(self.read(self.path), frame_of(part))
        self.expect(self.read(self.path, layer="logged"), frame_of(part, "logged"))
        self.expect(self.read(self.path, layer="raw"), frame_of(whole))

    def scaled(self, form):
        """As Scanpy leaves cells: raw has every gene, and X a third of them at mean 0."""
        whole = self.cells(form(self.counts))
        whole.raw = whole
        part = whole[:, ::3].copy()
        counts = frame_of(part)
        part.X = counts.T.to_numpy() - counts.mean(axis=1).to_numpy()
        return part, counts

    def test_raw_stands_in_for_scaled_values(self):
        for form in (np.asarray, scipy.sparse.csr_matrix, scipy.sparse.csc_matrix):
            with self.subTest(form.__name__):
                part, counts = self.scaled(form)
                part.obs["dpt_pseudotime"] = np.linspace(0, 1, part.n_obs)
                part.write_h5ad(self.path, compression="gzip")
                data = self.read(self.path, prefer_counts=True)
                self.expect(data, counts)
                self.assertEqual(self.annotations(data, SAMPLES), columns_of(part.obs))
                self.expect(self.read(self.path), frame_of(part))

    def test_the_command_takes_counts_only_for_the_methods_that_want_them(self):
        part, counts = self.scaled(np.asarray)
        part.layers["counts"] = counts.T.to_numpy()
        part[:, :12].copy().write_h5ad(self.path)
        record = self.scratch / "record.json"

        def infer(options):
            words = [os.environ["GRN"], "infer", *options.split(), "--provenance", record, self.path]
            done = subprocess.run(words, capture_output=True, text=True, check=True)
            return json.loads(record.read_text())["input"], done

        for options in ("", "--method posterior", "--method Factor"):
            with self.subTest(options):
                (chosen, done), (named, again) = infer(options), infer(f"{options} --layer counts")
                self.assertEqual(chosen["facts"]["layer"], "counts")
                self.assertEqual((chosen, done.stdout), (named, again.stdout))
                self.assertIn("those of the layer counts", done.stderr)
        for options in ("--layer X", "--method clr", "--prepare rescale", f"--save-model {self.scratch}/model"):
            with self.subTest(options):
                self.assertEqual(infer(options)[0]["facts"]["layer"], "X")

    def test_kinds_of_index(self):
        for kind in ("object", "string", "category"):
            with self.subTest(kind):
                cells = self.cells(self.counts)
                cells.var.index = pd.Index([f"E{i}" for i in range(500)], dtype=kind, name="ensembl")
                cells.var["feature_name"] = pd.array(self.genes, dtype=kind)
                cells.write_h5ad(self.path)
                self.expect(self.read(self.path, gene_names="ids"), frame_of(cells))
                self.expect(self.read(self.path), frame_of(cells).set_axis(self.genes))

    def described(self):
        random = np.random.default_rng(3)
        cells = self.cells(scipy.sparse.csr_matrix(self.counts))
        for frame in (cells.obs, cells.var):
            codes = random.integers(0, 4, len(frame))
            texts = np.array(["NA", "1", "\N{GREEK SMALL LETTER GAMMA}, T", "time"], object)[codes]
            frame["text"] = [f"{text} {i}" for i, text in enumerate(texts)]
            frame["category"] = pd.Categorical(texts, categories=["unused", "time", "1", "NA"])
            frame["batch"] = pd.Categorical(codes)
            frame["dose"] = pd.Categorical(codes / 4)
            frame["time"] = np.where(codes, random.normal(size=len(frame)), np.nan)
            frame["share"] = random.random(len(frame), np.float32)
            frame["count"] = codes.astype("u2")
            frame["flag"] = codes > 1
            for kind, values in (("Int32", codes), ("boolean", codes > 1), ("string", texts)):
                frame[f"nullable {kind}"] = pd.Series(values, frame.index, kind).mask(codes == 1)
        return cells

    def test_each_kind_of_column_is_read_and_written_again(self):
        cells = self.described()
        cells.write_h5ad(self.path, convert_strings_to_categoricals=False)
        data = self.read(self.path)
        self.check(grn.grn_dataset_write(data, bytes(self.scratch / "project")))
        copy = self.read(self.scratch / "project")
        for dataset, more in ((data, {}), (copy, {"wildtype": ["false"] * 300})):
            self.assertEqual(self.annotations(dataset, SAMPLES), columns_of(cells.obs) | more)
            self.assertEqual(self.annotations(dataset, GENES), columns_of(cells.var))

    def test_loom_attributes(self):
        cells = self.described()
        rows, columns = (frame[["text", "time", "share", "count"]] for frame in (cells.var, cells.obs))
        loompy.create(
            str(self.scratch / "cells.loom"),
            self.counts.T,
            {"Gene": np.array(self.genes), **{name: column.to_numpy() for name, column in rows.items()}},
            {"UMAP": np.zeros((300, 2)), **{name: column.to_numpy() for name, column in columns.items()}},
        )
        data = self.read(self.scratch / "cells.loom")
        self.assertEqual(self.annotations(data, SAMPLES), columns_of(columns))
        self.assertEqual(self.annotations(data, GENES), columns_of(rows))

    def test_adjusting_sparse_cells_for_collinear_covariates(self):
        cells = self.described()
        cells.obs["donor"] = pd.Categorical(np.arange(300) % 40)
        cells.write_h5ad(self.path)
        names = ["share", "batch", "count", "donor", "flag"]
        view = self.adjusted(self.read(self.path), *names)
        self.expect_residuals(view, self.counts, cells.obs[names])
        self.assertTrue(grn.grn_dataset_is_sparse(view))

    def inspect(self, **environment):
        words = [os.environ["GRN"], "inspect", self.path]
        return subprocess.run(
            words, capture_output=True, text=True, check=False, env=os.environ | environment, timeout=120
        )

    def test_lzf_is_read_through_its_plugin(self):
        cells = self.cells(self.counts)
        cells.write_h5ad(self.path, compression="lzf")
        self.expect(self.read(self.path), frame_of(cells))
        self.assertRegex(self.inspect(HDF5_PLUGIN_PRELOAD="::").stderr, "filter 'lzf'.*save it with gzip.*bitshuffle")

    def test_damage_that_harms_libhdf5_ends_the_command_with_a_message(self):
        self.cells(self.counts).write_h5ad(self.path)
        whole = self.path.read_bytes()
        with h5py.File(self.path) as file:
            index = file["obs/_index"]
            reference = (index["values"] if isinstance(index, h5py.Group) else index).id.get_offset()
        # A text is stored as its length, the address of a heap, and the number of an object in that.
        heap = int.from_bytes(whole[reference + 4 : reference + 12], "little")
        damages = {
            "a loop": (heap + 16, bytes(16)),
            "a wild pointer": (reference + 12, b"\xff\xff\xff\x7f"),
            "gigabytes": (reference, b"\xff\xff\xff\x7f"),
        }
        for harm, (place, damage) in damages.items():
            with self.subTest(harm):
                self.path.write_bytes(whole[:place] + damage + whole[place + len(damage) :])
                done = self.inspect()
                self.assertEqual(done.returncode, 1)
                self.assertRegex(done.stderr, "cells.h5ad: HDF5 .* damaged")

    def test_inspect_takes_time_in_proportion_to_the_genes(self):
        def seconds(genes):
            anndata.AnnData(np.ones((3, genes), "f4"), var={"note": [f"n {i}" for i in range(genes)]}).write_h5ad(
                self.path
            )
            before = os.times()
            self.assertIn(f"constant genes\t{genes} (0, 1, 2, 3, 4, ...)", self.inspect().stdout)
            return os.times().children_user - before.children_user

        self.assertLess(seconds(80000), 24 * max(seconds(10000), 0.05))

    def test_matrix_market_both_ways(self):
        frame = pd.DataFrame(np.log1p(self.counts.T), [f"G{i + 1}" for i in range(500)])
        for matrix in (frame.to_numpy(), scipy.sparse.coo_array(frame)):
            scipy.io.mmwrite(self.scratch / "levels.mtx", matrix)
            data = self.read(self.scratch / "levels.mtx", genes_in="rows")
            self.expect(data, frame, named_samples=False)
        self.check(grn.grn_dataset_write(data, bytes(self.scratch / "project")))
        np.testing.assert_array_equal(scipy.io.mmread(self.scratch / "project/matrix.mtx").toarray(), frame)
