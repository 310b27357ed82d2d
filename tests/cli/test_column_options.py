"""Which files the options that name columns describe."""

import unittest

from test_screen_inputs import Inspecting


class Columns(Inspecting):
    def setUp(self):
        super().setUp()
        self.write("net.csv", "TF,gene,one,other\nA,B,0.9,0.1\nA,C,0.2,0.8\nB,C,0.5,0.4\n")
        self.write("gold.tsv", "A\tB\nB\tA\n")

    def auroc(self, options):
        done = self.attempt(f"score {options}")
        self.assertEqual(done.returncode, 0, done.stderr)
        return float(dict(line.split("\t") for line in done.stdout.splitlines())["auroc"])

    def test_they_describe_the_network_and_not_the_gold_standard(self):
        self.assertIn("name one with --score-column\n", self.attempt("score --gold gold.tsv net.csv").stderr)
        best = self.auroc("--score-column one --gold gold.tsv net.csv")
        self.assertGreater(best, self.auroc("--score-column other --gold gold.tsv net.csv"))
        self.assertEqual(best, self.auroc("--score-column other --score-order low --gold gold.tsv net.csv"))

    def test_one_file_can_be_singled_out(self):
        self.write("labels.csv", "TF,gene,one,other\nA,B,0.5,0\nB,A,0,0.5\n")
        message = self.attempt("score --gold labels.csv gold.tsv").stderr
        self.assertIn("--score-column, together with --columns-of labels.csv", message)
        self.write("plain.tsv", "A\tB\t2\nB\tA\t1\n")
        for column, expected in ("one", 1), ("other", 0):
            options = f"--score-column {column} --columns-of labels.csv --gold labels.csv plain.tsv"
            self.assertEqual(self.auroc(options), expected)
        self.assertEqual(self.attempt("score --columns-of absent --gold gold.tsv plain.tsv").returncode, 2)

    def test_a_list_of_genes_is_matched_to_the_data(self):
        self.write("data.csv", "gene,s1,s2\nA,1,2\nB,3,5\nC,4,4\n")
        self.write("genes.csv", "id,label\nE1,A\nE2,C\n")
        self.assertEqual(self.facts("--genes genes.csv data.csv")["genes"], "2 (A, C)")


if __name__ == "__main__":
    unittest.main()
