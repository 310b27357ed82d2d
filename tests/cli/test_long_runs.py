"""Checkpoints, shards and MPI ranks through the command, with crashes."""

import contextlib
import json
import os
import random
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from test_command import GRN, SANITIZED, CommandTest, rows

GRN_MPI = os.environ.get("GRN_MPI")
FOREST = "--method forest --set trees=150 sim"


class LongRun(CommandTest):
    def setUp(self):
        super().setUp()
        self.grn("simulate --set genes=40 --set links=2 --set series=1 --set knockdowns=0 -o sim")

    def start(self, *words, **settings):
        process = subprocess.Popen(
            words, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **settings
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    def stored(self):
        """Give the bytes of records in the checkpoint."""
        total = 0
        for path in self.folder.glob("work/*.journal"):
            with contextlib.suppress(FileNotFoundError):  # a run that adds nothing removes its journal
                total += max(path.stat().st_size - 64, 0)
        return total

    def wait_until_stored(self, process, size):
        while self.stored() < size and process.poll() is None:
            time.sleep(0.001)


class Checkpoints(LongRun):
    def test_twenty_kills_at_random_moments_lose_nothing(self):
        seeded = random.Random(1)
        for job in ("--method forest --set trees=400", "--method resampling-mcz --set resamples=80"):
            with self.subTest(job):
                expected = self.grn(f"infer {job} --checkpoint work sim")
                whole, killed = self.stored(), 0
                shutil.rmtree(self.folder / "work")
                line = f"infer {job} --threads 1 --checkpoint work -o net.tsv sim"
                for _ in range(20):
                    # By progress, so that a busy machine does not let the job finish first.
                    goal = self.stored() + seeded.uniform(-whole / 100, whole / 25)
                    process = self.start(GRN, *line.split())
                    self.wait_until_stored(process, goal)
                    time.sleep(seeded.uniform(0, 0.01))
                    process.kill()
                    killed += process.wait() == -signal.SIGKILL
                self.assertGreaterEqual(killed, 10)
                self.grn(line)
                self.assertEqual((self.folder / "net.tsv").read_text(), expected)
                shutil.rmtree(self.folder / "work")

    def test_a_full_disk_is_an_error_that_leaves_the_checkpoint_usable(self):
        process = self.start("bash", "-c", f'ulimit -f 4; exec "$0" infer --checkpoint work {FOREST}', GRN)
        output, errors = process.communicate()
        self.assertEqual((process.returncode, output), (1, ""))
        self.assertIn("cannot write the checkpoint work/1.journal", errors)
        resumed = self.attempt(f"infer --checkpoint work {FOREST}")
        self.assertIn(f"resuming with {(4096 - 64) // (32 + 40 * 8)} finished units", resumed.stderr)
        self.assertEqual(resumed.stdout, self.grn(f"infer {FOREST}"))

    def test_a_different_command_is_refused(self):
        self.grn("infer --checkpoint work --method clr sim")
        refused = self.attempt("infer --checkpoint work --method clr --prepare log1p sim")
        self.assertEqual(refused.returncode, 1)
        self.assertIn("other data", refused.stderr)


class Shards(LongRun):
    def test_three_shards_give_the_bytes_of_one_run(self):
        for job in (FOREST, "--method regnann sim", "--method resampling-mcz --set resamples=7 sim"):
            with self.subTest(job):
                for shard in (1, 2, 3):
                    self.grn(f"infer --shard {shard}/3 -o {shard}.shard {job}")
                merged = self.grn("merge --top 50 --provenance made.json 3.shard 1.shard 2.shard")
                self.assertEqual(merged, self.grn(f"infer --top 50 {job}"))
                self.assertEqual(json.loads((self.folder / "made.json").read_text())["method"], job.split()[1])

    def test_misuse(self):
        self.grn(f"infer --shard 2/3 -o 2.shard {FOREST}")
        for line, code, words in [
            ("merge 2.shard", 1, "missing: 1/3, 3/3"),
            ("merge -o 2.shard 2.shard", 1, "would be lost"),
            ("score --gold sim/gold.tsv 2.shard", 1, "binary"),
            ("infer --shard 1/2 -o x sim", 2, "auto cannot be cut into shards"),
            *((f"infer --shard {bad} -o x {FOREST}", 2, "I from 1 to N") for bad in ("0/3", "4/3", "1", "a/b", "1/2x")),
        ]:
            done = self.attempt(line)
            self.assertEqual(done.returncode, code, line)
            self.assertIn(words, done.stderr)
        self.assertEqual(self.files(), ["2.shard", "sim"])


class BeforeTheRun(LongRun):
    def test_a_dry_run_forecasts_far_more_than_it_does(self):
        started = time.monotonic()
        job = "--method forest --set trees=20 --set resamples=20000"
        forecast = dict(rows(self.grn(f"infer {job} --dry-run --checkpoint work -o net.tsv sim")))
        self.assertGreater(float(forecast["seconds"]), 3 * (time.monotonic() - started))
        self.assertGreater(float(forecast["memory_mb"]), 20000 * 40 * 40 * 4 / 1e6)
        self.assertEqual(self.files(), ["sim"])

    def test_the_provenance_is_written_beside_any_format_and_replaces_no_input(self):
        self.grn("infer --method clr --seed 5 --provenance made.json -o net.graphml sim")
        made = json.loads((self.folder / "made.json").read_text())
        self.assertEqual((made["method"], made["seed"], made["input"]["genes"]), ("clr", 5, 40))
        self.assertIn("<graphml", (self.folder / "net.graphml").read_text())
        self.assertIn("would be lost", self.attempt("infer --provenance sim/samples.tsv sim").stderr)
        self.assertIn("a file of its own", self.attempt("infer --provenance x -o x sim").stderr)

    def test_inspect_says_what_was_read_and_which_methods_apply(self):
        self.write("table.csv", "x,a,b,c,d\nG1,1,2,3,5\nG2,7,7,7,7\nG3,2,1,4,4\n")
        self.write("tfs.txt", "G1\nG9\n")
        found = dict(row for row in rows(self.grn("inspect --regulators tfs.txt table.csv")) if len(row) == 2)
        self.assertEqual((found["genes"], found["constant genes"]), ("3 (G1, G2, G3)", "1 (G2)"))
        self.assertEqual((found["samples"], found["knock-outs"]), ("4 (a, b, c, d)", "0"))
        self.assertRegex(found["orientation"], "rows.*regulator")
        self.assertRegex(found["regulators"], "1 of 2 matched.*G9")
        self.assertRegex(found["mcz"], "^no: .*knock-outs")
        self.assertRegex(found["forest"], r"^yes: about [\d.]+ MB")
        found = dict(row for row in rows(self.grn("inspect --memory 1 sim")) if len(row) == 2)
        self.assertEqual((found["knock-outs"], found["series"]), ("40", "1"))
        self.assertRegex(found["mcz"], "^past the memory budget")


@unittest.skipUnless(GRN_MPI, "grn-mpi is not built")
@unittest.skipIf(SANITIZED, "Open MPI is not clean under a sanitizer")
class Ranks(LongRun):
    def mpirun(self, ranks, line, *options):
        # Shared memory only, so that the tests open no network interface.
        local = ["--mca", "btl", "self,vader", "--mca", "pml", "ob1", "--mca", "plm_rsh_agent", "false"]
        local += ["--mca", "oob_tcp_if_include", "lo", "--allow-run-as-root", "--oversubscribe", *options]
        return self.start(
            "mpirun", *local, "-n", str(ranks), os.path.abspath(GRN_MPI), *line.split(), stdin=subprocess.DEVNULL
        )

    def test_any_number_of_ranks_gives_the_same_bytes(self):
        self.write("pairs.txt", "G1 G2\n")
        jobs = [f"infer {FOREST}", "infer sim", "infer --method resampling-mcz --set resamples=5 sim"]
        others = [
            "infer --method regnann --device cpu sim",
            "predict --knockouts pairs.txt sim",
            "inspect --threads 1 sim",
        ]
        for job, ranks in [*((job, ranks) for job in jobs for ranks in (1, 2, 3)), *((job, 2) for job in others)]:
            with self.subTest(job=job, ranks=ranks):
                process = self.mpirun(ranks, job)
                self.assertEqual((process.communicate()[0], process.returncode), (self.grn(job), 0))

    def test_a_dead_rank_is_an_error_that_leaves_the_checkpoint_usable(self):
        job = "--method forest --set trees=1000 sim"
        process = self.mpirun(2, f"infer --checkpoint work -o net.tsv {job}")
        self.wait_until_stored(process, 1000)
        ranks = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        os.kill(int(ranks[-1]), signal.SIGKILL)
        self.assertNotEqual(process.wait(), 0)
        self.assertEqual(self.files(), ["sim", "work"])
        output, errors = self.mpirun(3, f"infer --checkpoint work {job}").communicate()
        self.assertIn("resuming with", errors)
        self.assertEqual(output, self.grn(f"infer {job}"))

    def test_ranks_divide_the_cores_that_they_were_given(self):
        source = """#include <dlfcn.h>
            #include <unistd.h>
            long sysconf(int name) {
                long (*real)(int) = (long (*)(int))dlsym(RTLD_NEXT, "sysconf");
                return name == _SC_NPROCESSORS_ONLN ? 4096 : real(name);
            }"""
        large_node = self.folder / "large_node.so"
        self.write("large_node.c", source)
        subprocess.run(
            ["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", large_node, large_node.with_suffix(".c")], check=True
        )
        cores = int(self.grn("devices").split()[1])
        process = self.mpirun(2, "devices", "--bind-to", "none", "-x", f"LD_PRELOAD={large_node}")
        self.assertEqual(int(process.communicate()[0].split()[1]), (cores + 1) // 2)

    def test_bad_input_ends_every_rank(self):
        process = self.mpirun(2, "infer absent.tsv")
        self.assertIn("cannot open absent.tsv", process.communicate()[1])
        self.assertEqual(process.returncode, 1)


if __name__ == "__main__":
    unittest.main()
