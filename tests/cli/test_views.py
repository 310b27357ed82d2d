"""--where, --adjust and --by, as a user would give them."""

import os
import random
import statistics
import unittest

from test_command import DATA, SANITIZED, CommandTest, rows

TYPES = ["B", "CD4+ T, naive", "a=b/../c"]
FOLDERS = ["B", "CD4+%20T%2C%20naive", "a%3Db%2F..%2Fc"]
WHERE = ["type=B", r"type=CD4+ T\, naive", "type=a=b/../c"]


class Study(CommandTest):
    def setUp(self):
        super().setUp()
        draw = random.Random(1)
        self.levels = {f"s{i}": [round(draw.uniform(1, 9) + 5 * (i % 4 == 1), 3) for _ in range(5)] for i in range(60)}
        self.sheet = {f"s{i}": [TYPES[i % 3], i % 4, f"d{i % 6}", 20 + i / 2] for i in range(60)}
        self.write_project("study", list(self.levels))
        self.write("gold.tsv", "G0\tG1\nG1\tG2\nG3\tG0\nG2\tG4\n")
        self.write("pairs.txt", "G0 G1\nG2\n")

    def write_project(self, name, samples):
        (self.folder / name).mkdir()
        for file, header, values in (
            ("expression", [f"G{i}" for i in range(5)], self.levels),
            ("samples", ["type", "batch", "donor", "age"], self.sheet),
        ):
            table = [["sample", *header], *([sample, *values[sample]] for sample in samples)]
            self.write(f"{name}/{file}.tsv", "".join("\t".join(map(str, row)) + "\n" for row in table))

    def read(self, name):
        return (self.folder / name).read_text()

    def test_where_gives_what_a_file_of_those_samples_gives(self):
        chosen = [name for name, (kind, batch, *_) in self.sheet.items() if kind != TYPES[2] and batch in (1, 3)]
        self.write_project("part", chosen)
        where = ["--where", r"type=B,CD4+ T\, naive", "--where", "batch=3.0,1"]
        for line in ("infer --method clr", "infer --prepare depth,log1p --adjust batch,age"):
            self.assertEqual(self.grn(f"{line} study", *where), self.grn(f"{line} part"))

    def test_adjusting_for_a_batch_subtracts_its_means_and_says_so(self):
        done = self.attempt("prepare --adjust batch -o out study")
        self.assertIn("adjusting for batch as a factor of 4 levels", done.stderr)
        for gene, (_, *left) in enumerate(rows(self.read("out/expression.tsv"))[1:]):
            given = [levels[gene] for levels in self.levels.values()]
            for i, value in enumerate(left):
                self.assertAlmostEqual(float(value), given[i] - statistics.fmean(given[i % 4 :: 4]), 12)
        self.assertEqual(
            self.grn("infer --adjust batch --adjust age study"), self.grn("infer --adjust batch,age study")
        )

    def test_provenance_has_the_selection_and_the_covariates(self):
        self.grn("infer --where type=B --adjust age --provenance record.json study")
        self.assertIn("type = B (20 of 60 samples)", self.read("record.json"))
        self.assertIn("age as a number", self.read("record.json"))

    def test_infer_gives_each_group_its_own_best_edges_and_a_column(self):
        line = "infer --method clr --adjust age --top 4 study"
        header, *edges = rows(self.grn(f"{line} --by type --per-group each"))
        header = [name.strip('"') for name in header]  # a name with a comma is quoted, as a gene's is
        self.assertEqual(sorted(header[4:]), sorted(f"type={kind}" for kind in TYPES))
        for kind, name, where in zip(TYPES, FOLDERS, WHERE, strict=True):
            alone = self.grn(line, "--where", where)
            self.assertEqual(self.read(f"each/{name}.tsv"), alone)
            place = header.index(f"type={kind}")
            self.assertEqual(
                {(*edge[:2], float(edge[place])) for edge in edges if edge[place] != "NA"},
                {(regulator, target, float(sign + score)) for regulator, target, score, sign in rows(alone)[1:]},
            )

    def test_inspect_lists_annotations_and_groups(self):
        facts, _, groups = map(rows, self.grn("inspect --where batch=0,1 --by type study").split("\n\n"))
        self.assertIn(["selection", "batch = 0, 1 (30 of 60 samples)"], facts)
        self.assertIn(["sample annotation", "batch, numbers: 0 (15), 1 (15)"], facts)
        self.assertIn(["sample annotation", "age, numbers: from 20 to 48.5"], facts)
        self.assertIn(["sample annotation", "type, text: B (10), CD4+ T, naive (10), a=b/../c (10)"], facts)
        self.assertEqual(groups, [["group", "samples"], *([name, "10"] for name in TYPES)])
        self.assertIn("\n20.5\t1 (too few for the covariates)\n", self.grn("inspect --adjust batch --by age study"))

    def test_prepare_writes_a_folder_for_each_group_and_overwrites_none(self):
        self.grn("prepare --adjust batch --by type -o groups study")
        self.assertEqual(sorted(os.listdir(self.folder / "groups")), FOLDERS)
        for folder, where in zip(FOLDERS, WHERE, strict=True):
            self.grn(f"prepare --adjust batch -o {folder} study --where", where)
            for file in ("expression.tsv", "samples.tsv"):
                self.assertEqual(self.read(f"groups/{folder}/{file}"), self.read(f"{folder}/{file}"))
        self.assertIn("already", self.attempt("prepare --by type -o groups study").stderr)

    def test_any_name_of_a_group_makes_a_folder_of_its_own(self):
        names = ["..", ".", "-x", "%2E", "\N{GREEK SMALL LETTER GAMMA}" * 200, "\N{GREEK SMALL LETTER GAMMA}" * 201]
        self.write("odd.tsv", "sample\tname\n" + "".join(f"s{i}\t{names[i % 6]}\n" for i in range(60)))
        self.grn("prepare --samples odd.tsv --by name -o groups study")
        found = [rows(path.read_text())[1][-1] for path in self.folder.glob("groups/*/samples.tsv")]
        self.assertEqual(sorted(found), sorted('"\'-x"' if name == "-x" else name for name in names))

    def test_compare_has_a_row_for_each_group_and_method(self):
        line = "compare --gold gold.tsv --method clr,correlation --adjust age --hold-out 0.5 study"
        header, *table = rows(self.grn(f"{line} --by type"))
        self.assertEqual(header[:2], ["group", "method"])
        expected = [
            [name, *row[:-1]]
            for name, where in zip(TYPES, WHERE, strict=True)
            for row in rows(self.grn(line, "--where", where))[1:]
        ]
        self.assertEqual([row[:-1] for row in table], expected)

    def test_predict_has_rows_for_each_group_on_the_scale_of_the_data(self):
        for more in ("--start wildtype", "--times 0,1"):
            line = f"predict --method inferelator --set tau=1 --knockouts pairs.txt --adjust batch {more} study"
            header, *table = rows(self.grn(f"{line} --by type --checkpoint saved"))
            expected = []
            for name, where in zip(TYPES, WHERE, strict=True):
                genes, *states = rows(self.grn(line, "--where", where))
                self.assertEqual(header, ["group", *genes])
                expected += [[name, *map(float, state)] for state in states]
            self.assertEqual([[name, *map(float, state)] for name, *state in table], expected)
            self.assertGreater(expected[0][-1], 3)

    def test_mistakes_are_named_and_nothing_is_written(self):
        for line, status, words in [
            ("infer --where type", 2, "--where takes COLUMN=VALUE"),
            ("infer --where type=", 2, "--where takes COLUMN=VALUE"),
            ("infer --where tpye=B", 1, "the samples have: type, batch, donor, age; did you mean 'type'?"),
            ("infer --where type=b", 1, "its values are: B, CD4+ T, naive, a=b/../c; did you mean 'B'?"),
            ("infer --where type=B --where donor=d1", 1, "the values of donor there are: d0, d3"),
            ("infer --adjust age:factor", 1, "leave no degrees of freedom"),
            ("infer --adjust donor --by type", 1, "the covariate donor determines the groups of type (B, "),
            ("infer --by age", 1, "in the group age = 20: too few samples"),
            ("infer --per-group each", 2, "--per-group needs --by"),
            ("prepare --adjust donor --by type", 1, "the covariate donor determines the groups of type (B, "),
            ("prepare --adjust batch --by age", 1, "in the group age = 20, the covariates"),
            ("predict --times 0 --by age", 1, "in the group age = 20: too few samples"),
            ("predict --times 0 --by type --save-model m", 2, "choose one group with --where"),
        ]:
            with self.subTest(line):
                done = self.attempt(f"{line} -o out study")
                self.assertEqual(done.returncode, status, done.stderr)
                self.assertIn(words, done.stderr)
                self.assertNotIn("out", self.files())


@unittest.skipUnless((DATA / "counts").is_dir(), "GRN_TEST_DATA has no public data")
@unittest.skipIf(SANITIZED, "too slow under a sanitizer")
class PublicData(CommandTest):
    def test_a_sheet_whose_first_column_is_called_id(self):
        folder = DATA / "counts/airway"
        line = "inspect --duplicates sum --by dex --samples"
        self.assertIn("control\t4\ntreated\t4\n", self.grn(line, folder / "metadata.csv", folder / "counts.tsv.gz"))

    @unittest.skipUnless(os.environ.get("GRN_HDF5") == "true", "needs HDF5")
    def test_raw_blood_cells_give_each_lineages_genes_with_no_options(self):
        text = self.grn("infer --regulators", DATA / "counts/human_tfs.txt", DATA / "counts/pbmc/counts.h5ad")
        edges = rows(text)[1:]
        for regulator, markers in [
            ("SPI1", {"LST1", "CST3"}),
            ("PAX5", {"CD79A", "MS4A1"}),
            ("TBX21", {"PRF1", "GNLY"}),
            ("LEF1", {"CCR7", "LDHB"}),
        ]:
            best = [edge for edge in edges if edge[0] == regulator][:10]
            self.assertLessEqual(markers, {edge[1] for edge in best if edge[3] == "+" and float(edge[4]) < 0.1})

    @unittest.skipUnless(os.environ.get("GRN_HDF5") == "true", "needs HDF5")
    def test_cells_stay_sparse_when_selected_and_adjusted(self):
        facts = self.grn("inspect --where celltype=B,NK --adjust celltype", DATA / "counts/pbmc/counts.h5ad")
        self.assertIn("storage\tsparse\n", facts)
        self.assertIn("covariates\tcelltype as a factor of 2 levels\n", facts)


if __name__ == "__main__":
    unittest.main()
