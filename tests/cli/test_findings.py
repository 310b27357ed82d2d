"""Checks the data that grn report puts in its page, without a browser."""

import csv
import io
import json
import math
import os
import random
import re
import statistics
import unittest
from collections import Counter
from unittest import mock

from test_command import SANITIZED, CommandTest, rows

CELLS = "simulate --generator cells --set genes=120 --set regulators=12 --set cells=40 --set types=3 -o sim"


def decoded(coded, count):
    low, high, text = coded
    digits = len(text) // count
    levels = [
        sum((ord(letter) - 63) * 64**place for place, letter in enumerate(reversed(text[i : i + digits])))
        for i in range(0, len(text), digits)
    ]
    return [low + (level - 1) * (high - low) / (64**digits - 2) if level else None for level in levels]


def table(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


class FindingsTest(CommandTest):
    def write_study(self, samples, regulators=3, sheet=lambda _: {}):
        """Regulon i has five genes of its own, which are raised in the samples whose number is i modulo 3."""
        draws = random.Random(1)
        names = [f"s{sample}" for sample in range(samples)]
        lines = [["gene", *names]]
        for gene in range(15):
            levels = [draws.gauss(3 * (s % 3 == gene // 5), 1) for s in range(samples)]
            lines.append([f"g{gene}", *(f"{level:.2f}" for level in levels)])
        self.write("data.tsv", "".join("\t".join(line) + "\n" for line in lines))
        edges = [f"R{i}\tg{i % 3 * 5 + j}\t{j + 1 + i // 3}\n" for i in range(regulators) for j in range(5)]
        self.write("net.tsv", "regulator\ttarget\tscore\n" + "".join(edges))
        notes = [{"sample": name, "kind": "abc"[s % 3]} | sheet(s) for s, name in enumerate(names)]
        with open(self.folder / "sheet.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([notes[0], *(note.values() for note in notes)])
        return "--samples sheet.csv net.tsv data.tsv"


class Data(FindingsTest):
    def report(self, line):
        with mock.patch.dict(os.environ, PATH=str(self.folder)):  # so there is no Graphviz
            page = self.grn(f"report {line}")
        return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])

    def test_the_headline_counts_the_edges_that_pass(self):
        edges = ["a b 9 + 0.01", "a c 8 - 0.1", "d e 7 + 0.2", "f b 6 ? 0.05", "g h 5 - NA"]
        self.write("net.tsv", "\n".join(["regulator target score sign fdr", *edges]).replace(" ", "\t"))
        report = self.report("net.tsv")
        self.assertEqual(report["passing"], {"regulators": 2, "targets": 2, "edges": 3, "positive": 1, "negative": 1})
        self.assertEqual([edge[4] for edge in report["edges"]], [0.01, 0.1, 0.2, 0.05, None])

    def test_activities_and_scaled_means_are_those_of_grn_activity(self):
        found = self.report("--by kind " + self.write_study(30))["findings"]
        given = table(self.grn("activity --network net.tsv data.tsv"))
        self.assertEqual(found["names"], [row["sample"] for row in given])
        (grouping,) = found["groupings"]
        self.assertEqual(grouping["of_drawn"], [0, 1, 2] * 10)
        for i, regulon in enumerate(found["regulons"]):
            values = [float(row[regulon["name"]]) for row in given]
            for shown, value in zip(decoded(found["activities"][i], 30), values, strict=True):
                self.assertAlmostEqual(shown, value, delta=(max(values) - min(values)) / 8000)
            for place, group in enumerate(grouping["groups"]):
                expected = (statistics.mean(values[place::3]) - statistics.mean(values)) / statistics.stdev(values)
                self.assertAlmostEqual(group["scaled"][i], expected, delta=0.002)
            self.assertEqual(regulon["members"], [[f"g{5 * i + j}", j + 1] for j in range(4, -1, -1)])

    def test_two_principal_components_of_two_regulons_keep_every_distance(self):
        found = self.report(self.write_study(12, regulators=2))["findings"]
        before = list(zip(*(decoded(coded, 12) for coded in found["activities"]), strict=True))
        axes = [decoded(found["map"][axis], 12) for axis in "xy"]
        after = list(zip(*axes, strict=True))
        for i in range(12):
            for j in range(i):
                self.assertAlmostEqual(math.dist(after[i], after[j]), math.dist(before[i], before[j]), delta=0.01)
        variances = [statistics.variance(axis) for axis in axes]
        self.assertAlmostEqual(statistics.correlation(*axes), 0, delta=0.005)
        self.assertGreater(variances[0], variances[1])
        self.assertAlmostEqual(found["map"]["shares"][0], variances[0] / sum(variances), delta=0.001)

    def test_the_embedding_follows_the_samples_that_are_chosen(self):
        line = self.write_study(30, sheet=lambda s: {"UMAP_1": s, "UMAP_2": "NA" if s == 1 else -s})
        self.assertIn(["embedding", "UMAP"], rows(self.grn("inspect --samples sheet.csv data.tsv")))
        place = self.report(f"--where kind=b {line}")["findings"]["map"]
        self.assertEqual(place["name"], "UMAP")
        self.assertEqual([y and round(y) for y in decoded(place["y"], 10)], [None, *range(-4, -30, -3)])

    def test_differences_are_those_of_grn_contrast(self):
        self.grn(CELLS)
        design = "--by condition --unit donor --within cell_type"
        found = self.report(f"{design} sim/gold.tsv sim")["findings"]
        self.assertEqual(self.report("sim/gold.tsv sim/")["name"], "sim")
        self.assertEqual([grouping["column"] for grouping in found["groupings"]], ["cell_type", "condition"])
        regulators = self.grn(f"contrast --network sim/gold.tsv {design} --edges edges.tsv sim")
        for kind, text in (("regulators", regulators), ("edges", (self.folder / "edges.tsv").read_text())):
            given, comparisons = table(text), found[kind]["comparisons"]
            shown = [row for comparison in comparisons for row in comparison["rows"]]
            self.assertEqual(len(comparisons), 3)
            self.assertEqual([row[:2] for row in shown], [[row["regulator"], row.get("target")] for row in given])
            for row, expected in zip(shown, given, strict=True):
                for value, key in zip(row[2:], ("effect", "error", "p", "fdr"), strict=True):
                    self.assertEqual(value, None if expected[key] == "NA" else float(f"{float(expected[key]):.4g}"))
            passing = sum(row["fdr"] != "NA" and float(row["fdr"]) <= 0.1 for row in given)
            self.assertEqual(sum(comparison["passing"] for comparison in comparisons), passing)

    def test_a_network_with_an_fdr_is_cut_unless_regulons_are_given(self):
        self.grn(CELLS)
        self.grn("infer -o net.tsv sim")
        cut, given = (self.report(f"{more} net.tsv sim") for more in ("", "--regulons sim/gold.tsv"))
        self.assertLess(sum(regulon["size"] for regulon in cut["findings"]["regulons"]), cut["summary"]["edges"] / 2)
        sizes = Counter(edge[0] for edge in rows((self.folder / "sim/gold.tsv").read_text())[1:])
        for regulon in given["findings"]["regulons"]:
            self.assertEqual(regulon["size"], sizes[regulon["name"]])

    def test_of_many_samples_some_are_drawn_evenly_and_a_rare_group_whole(self):
        line = self.write_study(12000, sheet=lambda s: {"kind": "rare"} if s % 1000 == 7 else {})
        found = self.report(f"--by kind {line}")["findings"]
        drawn = Counter(found["groupings"][0]["of_drawn"])
        self.assertEqual((found["samples"], found["drawn"], drawn[3]), (12000, 5000, 12))
        for group in range(3):
            self.assertAlmostEqual(drawn[group], 5000 / 3, delta=30)
        self.assertEqual({len(coded[2]) for coded in found["activities"]}, {5000})

    @unittest.skipIf(SANITIZED, "it only measures")
    def test_of_many_regulons_and_groups_some_are_left_out(self):
        line = self.write_study(250, regulators=2010, sheet=lambda s: {"kind": s % 110})
        found = self.report(f"--by kind {line}")["findings"]
        (grouping,) = found["groupings"]
        self.assertEqual((found["scored"], len(found["regulons"])), (2010, 2000))
        self.assertEqual([group["size"] for group in grouping["groups"]], [3] * 30 + [2] * 30)
        self.assertEqual(grouping["of_drawn"].count(-1), 100)
        self.assertEqual(found["regulators"]["count"], 110)
        self.assertEqual([len(comparison["rows"]) for comparison in found["regulators"]["comparisons"]], [200] * 100)

    def test_a_mistake_is_named_and_leaves_no_page(self):
        line = self.write_study(6)
        for words, code, message in [
            ("--by kind net.tsv", 2, "--by needs the expression data"),
            (f"--unit kind {line}", 2, "needs --by"),
            (f"--by kinds {line}", 1, "did you mean 'kind'"),
            (f"-o data.tsv {line}", 1, "also an input"),
        ]:
            with self.subTest(words):
                done = self.attempt(f"report -o page.html {words}")
                self.assertEqual(done.returncode, code)
                self.assertIn(message, done.stderr)
                self.assertNotIn("page.html", self.files())


if __name__ == "__main__":
    unittest.main()
