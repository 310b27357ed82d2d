"""grn activity, on simulated cells and on public data."""

import statistics
import unittest

from test_command import DATA, SANITIZED, CommandTest, rows

METHODS = ("ulm", "mlm", "aucell", "viper")


def columns(text):
    header, *body = rows(text)
    return {name: [row[place] for row in body] for place, name in enumerate(header)}


def numbers(texts):
    return [float(text) for text in texts]


def leaders(text, count):
    best = {}
    for group, regulator, *_ in rows(text)[1:]:
        best.setdefault(group, []).append(regulator)
    return {group: set(regulators[:count]) for group, regulators in best.items()}


class Cells(CommandTest):
    def setUp(self):
        super().setUp()
        self.grn("simulate --generator cells --set genes=200 --set regulators=8 --set cells=30 --set types=2 -o sim")

    def activity(self, line=""):
        return self.grn(f"activity --network sim/gold.tsv {line} sim")

    def test_the_methods_agree_with_each_other_and_have_a_row_for_each_cell(self):
        tables = [columns(self.activity(f"--method {method} --threads 2")) for method in METHODS]
        self.assertEqual(columns(self.activity()), tables[0])
        for table in tables[1:]:
            self.assertEqual(len(table["sample"]), 240)
            shared = [name for name in table if name in tables[0] and name != "sample"]
            agreement = [statistics.correlation(numbers(table[name]), numbers(tables[0][name])) for name in shared]
            self.assertGreater(statistics.median(agreement), 0.6)

    def test_counts_get_the_defaults_preparation_unless_that_is_turned_off(self):
        done = self.attempt("activity --network sim/gold.tsv --where condition=treated sim")
        self.assertIn("look like counts", done.stderr)
        self.assertEqual(len(rows(done.stdout)), 121)
        self.assertNotIn("counts", self.attempt("activity --network sim/gold.tsv --set normalise=no sim").stderr)
        self.assertNotEqual(self.activity("--set normalise=no"), self.activity())

    def test_the_further_tables_agree_with_the_first(self):
        further = "--on-off on --thresholds cuts --p-values p --adjusted-p fdr --by condition --group-table groups"
        scores = columns(self.activity(further))
        on, cuts, p, fdr = (columns((self.folder / name).read_text()) for name in ("on", "cuts", "p", "fdr"))
        for name, threshold in zip(cuts["regulator"], numbers(cuts["threshold"]), strict=True):
            values = numbers(scores[name])
            self.assertEqual(numbers(on[name]), [value > threshold for value in values])
            self.assertEqual(numbers(p[name]).index(min(numbers(p[name]))), values.index(max(values, key=abs)))
            self.assertTrue(
                all(b >= a * (1 - 1e-12) for a, b in zip(numbers(p[name]), numbers(fdr[name]), strict=True))
            )
        groups = self.activity("--by condition")
        self.assertEqual(groups, (self.folder / "groups").read_text())
        treated = [float(row[3]) for row in rows(groups) if row[0] == "treated"]
        self.assertEqual(treated, sorted(treated, reverse=True))
        self.assertEqual(len(treated), len(scores) - 1)

    def test_the_first_gene_of_a_tie_order_wins(self):
        self.write("x.tsv", "gene\ta\tb\nA\t1.5\t1.5\nB\t1.5\t0\nC\t0\t0\nD\t0\t2.5\n")
        self.write("net.tsv", "source\ttarget\tweight\nC\tA\t1\nD\tB\t1\n")
        self.write("order.txt", "B\nA\nD\nC\n")
        line = "activity --network net.tsv --method aucell --set min-genes=1 --set fraction=0.5 --genes-in rows x.tsv"
        self.assertEqual(rows(self.grn(line))[1], ["a", "0.25", "0.25"])
        self.assertEqual(rows(self.grn(line, "--tie-order", "order.txt"))[1], ["a", "0", "0.5"])

    def test_what_cannot_be_done_is_refused_before_anything_is_written(self):
        self.write("lower.tsv", (self.folder / "sim/gold.tsv").read_text().lower())
        for line, words in {
            "": "--network is needed",
            "--network lower.tsv": "case",
            "--network sim/gold.tsv --method vipr": "did you mean 'viper'",
            "--network sim/gold.tsv --method aucell --p-values p": "aucell gives no p-values",
            "--network sim/gold.tsv --group-table g": "needs --by",
            "--network sim/gold.tsv --by condition -o a.h5ad": "not AnnData",
            "--network sim/gold.tsv --by nothing": "nothing",
            "--network sim/gold.tsv --on-off out": "a file of its own",
            "--network sim/gold.tsv --thresholds sim/gold.tsv": "also an input",
        }.items():
            with self.subTest(line):
                done = self.attempt(f"activity -o out {line} sim")
                self.assertNotEqual(done.returncode, 0)
                self.assertIn(words, done.stderr)
                self.assertEqual(self.files(), ["lower.tsv", "sim"])


@unittest.skipIf(SANITIZED or not (DATA / "counts").is_dir(), "needs the public data")
class PublicData(CommandTest):
    def leaders(self, study, line):
        counts = DATA / "counts"
        done = self.attempt(f"activity {line} --network", counts / "collectri.csv.gz", counts / study / "counts.h5ad")
        if done.returncode and "HDF5" in done.stderr:
            self.skipTest("needs HDF5")
        self.assertEqual(done.returncode, 0, done.stderr)
        return leaders(done.stdout, 5)

    def test_known_regulators_mark_blood_cells(self):
        for method in ("ulm", "aucell"):
            best = self.leaders("pbmc", f"--method {method} --by celltype")
            self.assertLessEqual({"EBF1", "PAX5"}, best["B"])
            self.assertIn("SPI1", best["MNP"])
            self.assertIn("EOMES", best["NK"])


if __name__ == "__main__":
    unittest.main()
