"""What the command writes where, and the files that it must not write over."""

import csv
import io
import os
import signal
import subprocess
import unittest

from test_command import GRN, CommandTest, rows

QUICK = "infer --method correlation"


class Outputs(CommandTest):
    def setUp(self):
        super().setUp()
        self.grn("simulate --set genes=8 --set series=2 -o sim")
        self.grn(f"{QUICK} -o net.tsv --provenance net.json sim")
        self.write("pairs.txt", "G1 G2\n")

    def shell(self, script, *wrapper):
        words = [*wrapper, "bash", "-c", f'grn() {{ "$0" "$@"; }}; {script}', GRN]
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def expect_refusals(self, words, *lines):
        before = self.contents()
        for line in lines:
            with self.subTest(line):
                done = self.shell(f"grn {line}")
                self.assertIn(words, done.stderr)
                self.assertNotEqual(done.returncode, 0)
                self.assertEqual(self.contents(), before)

    def test_two_names_of_one_file_are_not_two_outputs(self):
        os.link(self.folder / "net.tsv", self.folder / "hard")
        (self.folder / "dangling").symlink_to("out")
        (self.folder / "here").symlink_to(".")
        self.expect_refusals(
            "needs a file of its own",
            f"{QUICK} -o out --provenance ./out sim",
            f"{QUICK} -o out --provenance dangling sim",
            f"{QUICK} -o out --provenance here/sim/../out sim",
            f"{QUICK} -o net.tsv --provenance hard sim",
            f"{QUICK} --provenance net.tsv sim >> net.tsv",
            f"{QUICK} --provenance /dev/stdout sim",
            f"{QUICK} -o out --checkpoint out/ sim",
            f"{QUICK} --by series -o out --per-group ./out sim",
            f"{QUICK} --by series -o 2.tsv --per-group here sim",
            "infer --method keller --set times=all -o time0.tsv --per-time . sim",
            "infer --save-model out --guide-table ./out sim",
            "predict --knockouts pairs.txt -o out --save-model ./out sim",
            "merge -o out --provenance ./out 1.shard",
        )
        self.assertEqual(self.shell(f"grn {QUICK} --provenance /dev/null sim > /dev/null").returncode, 0)

    def test_no_input_is_written_over(self):
        os.link(self.folder / "net.tsv", self.folder / "1.tsv")
        (self.folder / "time0.tsv").symlink_to("net.tsv")
        self.expect_refusals(
            "is also an input",
            f"{QUICK} -o sim/expression.tsv - < sim/expression.tsv",
            f"{QUICK} -o sim/samples.tsv --samples - sim/expression.tsv < sim/samples.tsv",
            f"{QUICK} -o ./sim/samples.tsv sim",
            f"{QUICK} -o pairs.txt --regulators - sim < pairs.txt",
            f"{QUICK} --prior net.tsv --by series --per-group . sim",
            "infer --method keller --set times=all --prior net.tsv --per-time . sim",
            "predict --knockouts - -o pairs.txt sim < pairs.txt",
            "filter -o time0.tsv - < net.tsv",
            "filter net.tsv >> 1.tsv",
            "combine --rule max -o 1.tsv sim/gold.tsv - < net.tsv",
            "score --gold - --curves net.tsv sim/gold.tsv < net.tsv",
            "report --provenance - -o net.json net.tsv < net.json",
            "inspect sim >> sim/expression.tsv",
        )

    def test_a_bad_destination_is_refused_before_the_input_is_read(self):
        self.expect_refusals(
            "end a table's name in .csv",
            "infer -o net.xlsx absent",
            "infer --guide-table guides.ods absent",
            "score --gold absent --curves curves.xls absent",
            "prepare -o data.xlsx absent",
        )
        (self.folder / "dangling").symlink_to("nowhere/out")
        self.expect_refusals("cannot write", "infer -o dangling absent", "infer --by x --per-group dangling/ absent")

    def test_every_table_has_commas_in_a_csv_file(self):
        self.grn("simulate --generator screen --set genes=12 -o screen")
        for line in [
            f"{QUICK} --by series sim -o",
            f"{QUICK} --format matrix sim -o",
            "infer --method total-effects screen --guide-table",
            "score --gold sim/gold.tsv net.tsv --curves",
            "predict --method inferelator --knockouts pairs.txt --by series sim -o",
            "predict --method inferelator --knockouts pairs.txt sim -o",
            "infer --method inferelator sim --save-model",
        ]:
            with self.subTest(line):
                self.grn(line, "out.tsv")
                self.grn(line, "out.csv")
                commas = list(csv.reader(io.StringIO((self.folder / "out.csv").read_text())))
                self.assertEqual(commas, rows((self.folder / "out.tsv").read_text()))
        predict = "predict --knockouts pairs.txt --model"
        self.assertEqual(self.grn(predict, "out.csv"), self.grn(predict, "out.tsv"))

    def test_a_mounted_file_is_written(self):
        if self.shell("mount --bind net.tsv net.json", "unshare", "-rm").returncode != 0:
            self.skipTest("this user cannot mount")
        (self.folder / "fixed").mkdir()
        self.write("fixed/out", "")
        for prelude in ["", "mount --bind -o ro fixed fixed &&"]:
            self.write("real", "old\n" * 10000)
            done = self.shell(
                f"{prelude} mount --bind real fixed/out && grn {QUICK} -o fixed/out sim", "unshare", "-rm"
            )
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual((self.folder / "real").read_text(), (self.folder / "net.tsv").read_text())
            self.assertEqual(os.listdir(self.folder / "fixed"), ["out"])

    def test_the_command_ends_quietly_when_its_reader_has_gone(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        done = subprocess.run(
            [GRN, "filter", "net.tsv"], cwd=self.folder, stdout=writing, stderr=subprocess.PIPE, check=False
        )
        self.assertEqual((done.returncode, done.stderr), (-signal.SIGPIPE, b""))


if __name__ == "__main__":
    unittest.main()
