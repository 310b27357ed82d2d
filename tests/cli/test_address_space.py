"""Runs under ulimit -v, which grid engines set."""

import subprocess
import unittest

from test_command import GRN, SANITIZED, CommandTest


@unittest.skipIf(SANITIZED, "a sanitizer maps terabytes")
class Limited(CommandTest):
    def within(self, megabytes, line, kind="-v"):
        words = ["bash", "-c", f'ulimit {kind} {megabytes * 1000} && exec "$0" {line}', GRN]
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False, timeout=60)

    def least_to_load(self):
        """It depends on the libraries that the build has."""
        return next(size for size in range(20, 2000, 10) if self.within(size, "--version").returncode == 0)

    def test_with_no_room_for_a_buffer_a_method_is_refused_unless_it_needs_none(self):
        self.grn("simulate --set genes=12 --set series=2 -o sim")
        limit = self.least_to_load() + 80
        for method in ["resampling-mcz --set resamples=2", "forest --set trees=5", "boosting --set trees=5"]:
            line = f"infer --threads 32 --method {method} sim"
            self.assertEqual(self.within(limit, line).stdout, self.grn(line))
        for method in ["auto", "correlation", "pipeline --set a=mcz --set b=clr"]:
            done = self.within(limit, f"infer --method {method} sim")
            self.assertEqual(done.returncode, 1)
            self.assertIn("raise ulimit -v", done.stderr)
        self.assertIn("raise ulimit -v", self.within(100, "infer --method correlation sim", "-d").stderr)

    def test_many_threads_give_the_same_bytes_in_any_room(self):
        self.grn("simulate --generator slc --set genes=1000 --set samples=200 -o wide")
        line = "infer --method whitened --threads 32 --top 100 wide"
        expected, least = self.grn(line), self.least_to_load()
        for room in [200, 500, 1000, 2000]:
            done = self.within(least + room, line)
            self.assertEqual(done.stdout, expected, done.stderr)
            self.assertIn("of 32 threads, to stay within ulimit -v", done.stderr)

    def test_a_run_that_cannot_fit_is_refused_with_its_estimate(self):
        self.write("wide.tsv", "gene\ta\tb\tc\n" + "".join(f"G{i}\t1\t{i}\t{i % 7}\n" for i in range(8000)))
        done = self.within(self.least_to_load() + 300, "infer --method correlation wide.tsv")
        self.assertRegex(done.stderr, "needs about .* raise ulimit -v")


if __name__ == "__main__":
    unittest.main()
