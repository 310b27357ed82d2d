"""grn contrast, on simulated cells and on public data."""

import os
import unittest

from test_command import DATA, CommandTest, rows

COUNTS = DATA / "counts"
COLUMNS = ["group", "reference", "effect", "error", "p", "fdr", "group_units", "reference_units"]


def records(text):
    header, *lines = rows(text)
    return [dict(zip(header, line, strict=True)) for line in lines]


class Cells(CommandTest):
    LINE = "contrast --network study/gold.tsv --by condition"

    def setUp(self):
        super().setUp()
        self.grn("simulate --generator cells --set genes=300 --set regulators=15 --set cells=120 -o study")

    def test_donors_are_found_and_each_message_comes_once(self):
        done = self.attempt(f"{self.LINE} --edges edges.tsv study")
        self.assertEqual(done.stderr.count("the column donor gives the units"), 1)
        self.assertEqual(rows(done.stdout)[0], ["regulator", *COLUMNS])
        self.assertEqual(rows((self.folder / "edges.tsv").read_text())[0], ["regulator", "target", *COLUMNS])
        first = records(done.stdout)[0]
        self.assertEqual((first["reference"], first["group_units"]), ("control", "4"))
        self.assertLess(float(first["fdr"]), 0.001)
        self.assertEqual(done.stdout, self.grn(f"{self.LINE} --unit donor --threads 3 study"))

    def test_within_gives_each_type_its_rows(self):
        found = records(self.grn(f"{self.LINE} --within cell_type --method aucell study"))
        strata = [row["within"] for row in found]
        self.assertEqual((len(set(strata)), strata), (4, sorted(strata)))

    def test_one_donor_is_a_warning_and_barcodes_are_an_error(self):
        donor = records((self.folder / "study/samples.tsv").read_text())[0]["donor"]
        done = self.attempt(f"{self.LINE} --where donor={donor} --quiet study")
        self.assertEqual(done.returncode, 0)
        self.assertIn("fewer than two donors", done.stderr)
        self.assertEqual({row["p"] for row in records(done.stdout)}, {"NA"})
        for words, cause in (
            ("--unit sample", "names cells"),
            ("--edges out.tsv", "needs a file of its own"),
            ("--set moderate=perhaps", "moderate"),
            ("--set min-genes=1000", "1000"),
        ):
            done = self.attempt(f"{self.LINE} {words} -o out.tsv study")
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(cause, done.stderr)
        self.assertEqual(self.files(), ["study"])


@unittest.skipUnless(COUNTS.is_dir(), "GRN_TEST_DATA names no folder with counts")
class PublicData(CommandTest):
    def contrast(self, line, *more):
        return records(self.grn(f"contrast {line} --network", COUNTS / "collectri.csv.gz", *more))

    @unittest.skipUnless(os.environ.get("GRN_HDF5") == "true", "this build does not read HDF5")
    def test_interferon_raises_its_own_regulators_and_has_no_donors(self):
        found = self.contrast("--by condition", COUNTS / "interferon/counts.h5ad")
        for row in found[:3]:
            self.assertRegex(row["regulator"], r"^(STAT[12]|IRF\d)$")
            self.assertGreater(float(row["effect"]), 0)
        self.assertEqual({row["p"] for row in found}, {"NA"})

    def test_dexamethasone_activates_its_receptor(self):
        for design in ("", "--unit celltype"):
            inputs = "--samples", COUNTS / "airway/metadata.csv", COUNTS / "airway/counts.tsv.gz"
            (row,) = (row for row in self.contrast(f"--by dex {design}", *inputs) if row["regulator"] == "NR3C1")
            self.assertGreater(float(row["effect"]), 0)
            self.assertLess(float(row["fdr"]), 0.05)


if __name__ == "__main__":
    unittest.main()
