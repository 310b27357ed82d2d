"""grn analyse, from counts to its folder."""

import json
import os
import signal
import subprocess
import time
import unittest

from test_command import DATA, GRN, SANITIZED, CommandTest, rows

SMALL = "--set genes=200 --set regulators=10 --set types=2 --set markers=1 --set responders=1 --set cells=80"
TABLES = ["network.tsv", "regulons.tsv", "activity.tsv", "groups.tsv", "contrasts.tsv", "edge_contrasts.tsv"]


class Analysis(CommandTest):
    def table(self, name):
        header, *body = rows((self.folder / name).read_text())
        return [dict(zip(header, row, strict=True)) for row in body]

    def best(self, name, group, count):
        return [row["regulator"] for row in self.table(name) if row["group"] == group][:count]


class Simulated(Analysis):
    def setUp(self):
        super().setUp()
        self.grn(f"simulate --generator cells --set counts=5 {SMALL} -o study")

    def contents(self, folder):
        return [(self.folder / folder / name).read_text() for name in TABLES]

    def test_it_finds_what_was_planted_and_equals_its_steps(self):
        done = self.attempt("analyse -o out study")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(done.stderr.count("look like counts"), 1)
        raised = {row[-1]: row[0] for row in rows((self.folder / "study/gene_annotations.tsv").read_text())}
        for kind in ("type1", "type2"):
            self.assertIn(raised[kind], self.best("out/groups.tsv", kind, 2))
        changed = [row for row in self.table("out/contrasts.tsv") if row["regulator"] == raised["treated"]]
        self.assertEqual([row["within"] for row in changed], ["type1", "type2"])
        self.assertTrue(all(float(row["effect"]) > 0 and float(row["fdr"]) < 0.05 for row in changed))
        steps = [
            self.grn("infer study"),
            self.grn("regulons out/network.tsv study"),
            self.grn("activity --network out/regulons.tsv study"),
            self.grn("activity --network out/network.tsv --by cell_type study"),
            self.grn("contrast --network out/regulons.tsv --by condition --within cell_type --edges edges.tsv study"),
            (self.folder / "edges.tsv").read_text(),
        ]
        for name, whole, step in zip(TABLES, self.contents("out"), steps, strict=True):
            self.assertTrue(whole == step, name)
        self.assertNotEqual(self.grn("activity --all-edges --network out/network.tsv study"), steps[2])
        self.assertIn(raised["treated"], (self.folder / "out/report.html").read_text())
        self.assertFalse((self.folder / "out/analysis.checkpoint").exists())

    def test_settings_reach_their_steps_and_the_provenance(self):
        self.grn("analyse --by cell_type --activity aucell --set regulons.min-size=12 --set share=false -o out study")
        record = json.loads((self.folder / "out/provenance.json").read_text())
        self.assertEqual(record["options"]["share"], "false")
        self.assertEqual(record["analysis"]["activity"]["method"], "aucell")
        self.assertEqual(record["analysis"]["contrast"]["options"]["by"], "cell_type")
        sources = [row["source"] for row in self.table("out/regulons.tsv")]
        self.assertGreaterEqual(min(map(sources.count, sources)), 12)

    def test_the_reference_may_be_the_rest(self):
        self.grn("analyse --by condition --reference rest -o out study")
        self.assertEqual({row["reference"] for row in self.table("out/contrasts.tsv")}, {"rest"})

    def test_mistakes_are_found_before_any_work(self):
        for words, cause in {
            "--by celltype": "cell_type",
            "--unit donr": "donor",
            "--reference ctrl": "control",
            "--set regulons.size=3": "min-size",
            "--set contrast.bye=3": "by",
            "--activity ulmm": "ulm",
        }.items():
            with self.subTest(words):
                done = self.attempt(f"analyse {words} -o out study")
                self.assertNotEqual(done.returncode, 0)
                self.assertIn(cause, done.stderr.splitlines()[-1])
                self.assertEqual(self.files(), ["study"])

    def test_it_replaces_only_its_own_files(self):
        (self.folder / "out").mkdir()
        self.write("out/groups.tsv", "mine")
        self.assertIn("did not write", self.attempt("analyse -o out study").stderr)
        (self.folder / "out/groups.tsv").rename(self.folder / "out/notes.txt")
        self.grn("analyse -o out study")
        self.assertIn("is also an input", self.attempt("analyse --prior out/regulons.tsv -o out study").stderr)
        self.grn("analyse --where cell_type=type1 --where condition=control --set regulons.fdr=1 -o out study")
        self.assertFalse((self.folder / "out/contrasts.tsv").exists())
        self.assertEqual((self.folder / "out/notes.txt").read_text(), "mine")

    def test_a_failure_after_the_network_keeps_it_and_blocks_no_other_run(self):
        done = self.attempt("analyse --method forest --set trees=5 --set regulons.min-size=9999 -o out study")
        self.assertIn("there are no regulons", done.stderr)
        self.assertTrue((self.folder / "out/network.tsv").exists())
        self.grn("analyse -o out study")

    def test_it_resumes_after_a_kill(self):
        line = f"analyse --method forest --prepare auto --set trees={10 if SANITIZED else 40} --threads 1 study -o"
        self.grn(f"{line} whole")
        with subprocess.Popen([GRN, *line.split(), "out"], cwd=self.folder, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not any(
                path.stat().st_size > 1000 for path in self.folder.glob("out/*/*.journal")
            ):
                time.sleep(0.001)
            process.kill()
        self.assertEqual(process.returncode, -signal.SIGKILL)
        self.assertIn("repeat that run", self.attempt(f"{line} out --seed 2").stderr)
        self.assertIn("resuming with", self.attempt(f"{line} out").stderr)
        self.assertTrue(self.contents("out") == self.contents("whole"))


@unittest.skipUnless(DATA.is_dir() and os.environ["GRN_HDF5"] == "true" and not SANITIZED, "needs the public data")
class Public(Analysis):
    def test_blood_cells_get_their_known_regulators_with_no_options(self):
        counts = DATA / "counts/pbmc/counts.h5ad"
        self.assertLess(self.peak_memory("analyse -o", self.folder / "out", counts), 1e9)
        for group, known in {
            "B": {"PAX5", "SPIB"},
            "MNP": {"SPI1", "CEBPB"},
            "NK": {"TBX21"},
            "T_CD4": {"LEF1", "TCF7"},
        }.items():
            for name in ("groups.tsv", "contrasts.tsv"):
                self.assertTrue(known & set(self.best(f"out/{name}", group, 5)), (name, group))


if __name__ == "__main__":
    unittest.main()
