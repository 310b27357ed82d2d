"""Help, the man page, completion and suggestions."""

import os
import pty
import re
import select
import shlex
import shutil
import subprocess
import unittest

from test_command import CommandTest


class Described(CommandTest):
    def commands(self):
        names = re.findall(r"^  (\S+)", self.grn("--help"), re.MULTILINE)
        self.assertLessEqual({"infer", "report", "help"}, set(names))
        return names

    def flags(self, command):
        return re.findall(r"^  (?:-\w, )?(--[\w-]+)", self.grn(f"help {command}"), re.MULTILINE)

    def examples(self, command):
        return [
            " ".join(line.split())
            for line in re.findall(r"^  (grn .*)", self.grn(f"help {command}").replace("\\\n", ""), re.MULTILINE)
        ]


class Help(Described):
    def test_each_command_has_help_that_fits_a_terminal(self):
        self.assertEqual(self.grn("help"), self.grn("-h"))
        for command in self.commands():
            with self.subTest(command):
                text = self.grn(f"help {command}")
                self.assertEqual(text, self.grn(f"{command} --help"))
                self.assertLessEqual(max(map(len, (text + self.grn("help")).splitlines())), 80)
                self.assertTrue(self.examples(command)[0].startswith(f"grn {command}"))
                self.assertEqual(len(self.flags(command)), len(set(self.flags(command))))

    def test_help_lists_the_formats_that_the_library_has(self):
        formats = self.attempt("infer --format ? x").stderr.strip().split("one of: ")[1]
        self.assertIn("matrix", formats)
        self.assertIn(formats, " ".join(self.grn("help infer").split()))

    def test_every_example_runs(self):
        self.grn("simulate --set genes=12 --set links=2 --set series=2 -o experiment")
        for name in ("expression.tsv", "samples.tsv", "gold.tsv"):
            shutil.copy(self.folder / "experiment" / name, self.folder)
        self.grn("infer -o net.tsv experiment")
        self.grn(
            "simulate --generator cells --set genes=200 --set regulators=10 --set counts=5 --set cells=60 -o study"
        )
        self.grn("infer -o cells.tsv study")
        for method in ("mcz", "tlclr"):
            self.grn(f"infer --method {method} -o {method}.tsv experiment")
        self.grn("infer --method boosting --shard 2/2 -o 2.shard experiment")
        self.write("counts.tsv", "gene\tcell1\tcell2\nG1\t3\t0\nG2\t1\t7\nG3\t4\t2\n")
        self.write("tfs.txt", "G1\nG2\nG3\n")
        self.write("module.txt", "G1\nG2\nG3\nG4\n")
        self.write("pairs.txt", "G1 G2\n")
        self.write("net.json", '{"method": "auto"}')
        for command in self.commands():
            for line in self.examples(command):
                with self.subTest(line):
                    self.grn("", *shlex.split(line)[1:])


@unittest.skipUnless(shutil.which("groff"), "needs groff")
class Manual(Described):
    def test_it_has_no_warnings_and_every_flag_and_example(self):
        words = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=300n"]
        done = subprocess.run(words, input=self.grn("help man-page"), capture_output=True, text=True, check=True)
        self.assertEqual(done.stderr, "")
        common, *parts = re.split(r"^   grn (\w+)$", done.stdout, flags=re.MULTILINE)
        sections = dict(zip(parts[::2], parts[1::2], strict=True))
        self.assertEqual(list(sections), self.commands())
        for command, text in sections.items():
            for flag in self.flags(command):
                self.assertRegex(common + text, rf"(?m)^ +(-\w, )?{flag}\s")
            for line in self.examples(command):
                self.assertIn(line, text)


class Completion(Described):
    """Presses keys in an interactive bash, since readline's breaking of words is half of the job."""

    def setUp(self):
        super().setUp()
        self.write("grn.bash", self.grn("help bash-completion"))
        self.write(
            "start",
            'source grn.bash\nbind -x \'"\\C-t": printf "<<%s>>" "$READLINE_LINE"; READLINE_LINE=\'\nPS1=ready:\n',
        )
        self.terminal, line = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        bash = subprocess.Popen(
            ["bash", "--noprofile", "--rcfile", "start", "-i"],
            stdin=line,
            stdout=line,
            stderr=line,
            cwd=self.folder,
            env={"PATH": os.environ["PATH"], "HOME": str(self.folder), "TERM": "dumb", "INPUTRC": os.devnull},
            start_new_session=True,
        )
        os.close(line)
        self.addCleanup(bash.wait)
        self.addCleanup(bash.kill)
        self.read_until("ready:")

    def read_until(self, pattern):
        shown = ""
        while not (found := re.search(pattern, shown, re.DOTALL)):
            self.assertTrue(select.select([self.terminal], [], [], 30)[0], shown)
            shown += os.read(self.terminal, 4096).decode()
        self.assertNotIn("bash: _grn", shown)
        return found

    def after(self, keys):
        os.write(self.terminal, f"grn {keys}\x14".encode())
        return self.read_until("<<grn (.*)>>.*ready:")[1]

    def offered(self, line):
        """Escape and * puts every completion on the line."""
        return set(self.after(f"{line}\x1b*").split()[len(line.split(" ")) - 1 :])

    def test_it_offers_every_command_and_its_own_flags(self):
        self.assertEqual(self.offered(""), {*self.commands(), "--help", "--version"})
        for command in self.commands():
            self.assertEqual(self.offered(f"{command} --"), set(self.flags(command)))

    def test_it_offers_the_names_and_options_that_grn_methods_lists(self):
        rankers = re.findall(r"^(\S+): ", self.grn("methods").split("Combiners (")[0], re.MULTILINE)
        self.assertEqual(self.offered("infer --method "), set(rankers))
        options = re.findall(r"^    ([\w-]+=)", self.grn("methods keller"), re.MULTILINE)
        self.assertEqual(self.offered("infer --method keller --set "), set(options))

    def test_tab_finishes_a_word(self):
        self.write("my table.tsv", "")
        (self.folder / "my-folder").mkdir()
        for keys, line in [
            ("rep\t", "report "),
            ("help sim\t", "help simulate "),
            ("methods kel\t", "methods keller "),
            ("infer --method=kel\t", "infer --method=keller "),
            ("infer --format matr\t", "infer --format matrix "),
            ("infer --genes-in c\t", "infer --genes-in columns "),
            ("infer --device o\t", "infer --device opencl "),
            ("infer --prepare depth,log1\t", "infer --prepare depth,log1p "),
            ("compare --method=clr,ara\t", "compare --method=clr,aracne "),
            ("combine --rule mean-\t", "combine --rule mean-rank "),
            ("score --rule d\t", "score --rule dream"),
            ("simulate --generator sl\t", "simulate --generator slc "),
            ("simulate --set knocko\t", "simulate --set knockouts="),
            ("simulate --generator slc --set topology=er\t", "simulate --generator slc --set topology=erdos-renyi "),
            ("combine --rule mean-rank --set w\t", "combine --rule mean-rank --set weights="),
            ("infer --method=inferelator --set tlclr.bi\t", "infer --method=inferelator --set tlclr.bins="),
            ("infer --method regnann --set=trainer=on\t", "infer --method regnann --set=trainer=online "),
            ("infer --method mcz --set trai\t", "infer --method mcz --set trai"),
            ("compare --set trai\t", "compare --set trainer="),
            ("infer --set trai --method regnann" + "\x02" * 17 + "\t", "infer --set trainer= --method regnann"),
            ("infer --methx" + "\x02\t", "infer --methodx"),
            ("infer --quiet my\\ \t", "infer --quiet my\\ table.tsv "),
            ("score --gold=my\\ \t", "score --gold=my\\ table.tsv "),
            ("infer -o my-\t", "infer -o my-folder/"),
            ("infer --per-time my\t", "infer --per-time my-folder/"),
            ("infer --seed my-\t", "infer --seed my-"),
        ]:
            with self.subTest(keys):
                self.assertEqual(self.after(keys), line)


class Suggestions(CommandTest):
    def refusal(self, line):
        done = self.attempt(line)
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        return done.stderr

    def test_a_slip_is_answered_with_the_name_that_was_meant(self):
        self.grn("simulate --generator toy -o sim")
        for line, meant in [
            ("infre", "infer"),
            ("sim", "simulate"),
            ("--verison", "--version"),
            ("help reprot", "report"),
            ("infer --mehtod clr sim", "--method"),
            ("infer --threds=2 sim", "--threads"),
            ("infer --method aracen sim", "aracne"),
            ("infer --method CRL sim", "clr"),
            ("methods kellr", "keller"),
            ("combine --rule meanrank a b", "mean-rank"),
            ("score --gold a --rule draem5 b", "dream5"),
            ("infer --format matirx sim", "matrix"),
            ("simulate --generator kinetik -o new", "kinetic"),
            ("simulate --set gens=5 -o new", "genes"),
            ("infer --prepare log1 sim", "log1p"),
            ("infer --set resample=5 sim", "resamples"),
            ("infer --method inferelator --set bisn=8 sim", "bins"),
            ("infer --method inferelator --set tlclr.bisn=8 sim", "bins"),
            ("infer --method inferelator --set tlcrl.bins=8 sim", "tlclr.bins"),
            ("infer --method inferelator --set sorce.bins=8 sim", "source.bins"),
            ("infer --method inferelator --set sorce=mcz sim", "source"),
            ("infer --method pipeline --set a=mcz --set b=mean-rnak sim", "mean-rank"),
            ("infer --method regnann --set trainer=onlien sim", "online"),
            ("infer --genes-in colums sim", "columns"),
            ("infer --device opnecl:0 sim", "opencl"),
            ("filter --symmetrise maen a", "mean"),
            ("predict --start wild-type --knockouts a sim", "wildtype"),
            ("compare --gold a --set trianer=online sim", "trainer"),
            ("compare --gold a --set trainer=onlien sim", "online"),
        ]:
            with self.subTest(line):
                self.assertIn(f"; did you mean '{meant}'?\n", self.refusal(line))

    def test_nothing_is_suggested_for_a_word_unlike_any(self):
        for line in [
            "banana",
            "x" * 5000,
            "infer --zzz sim",
            "infer --method xy sim",
            "infer --format pdf sim",
            "infer --set colour=1 sim",
            "infer --method tlclr --set bins=many sim",
            "compare --gold a --set bins=9999 sim",
        ]:
            with self.subTest(line[:50]):
                self.assertNotIn("did you mean", self.refusal(line))

    def test_a_value_for_a_flag_that_takes_none_is_refused_as_such(self):
        self.assertIn("--quiet takes no value", self.refusal("infer --quiet=yes sim"))


if __name__ == "__main__":
    unittest.main()
