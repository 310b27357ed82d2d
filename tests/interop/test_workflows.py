"""The cluster examples give the network of a single run."""

import os
import subprocess
import unittest
from pathlib import Path

from test_command import GRN, CommandTest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples/cluster"


class Workflows(CommandTest):
    def setUp(self):
        super().setUp()
        self.grn("simulate --set genes=20 --set series=1 -o experiment")
        self.expected = self.grn("infer --method boosting experiment")

    def run_example(self, *words, **variables):
        variables |= {"PATH": f"{Path(GRN).parent}:{os.environ['PATH']}", "XDG_CACHE_HOME": str(self.folder)}
        done = subprocess.run(
            words, cwd=self.folder, env=os.environ | variables, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, 0, done.stderr)

    def change_input(self):
        """In place, so that the folder's own time stays as it was."""
        self.grn("simulate --set genes=20 --set series=1 --seed 2 -o other")
        for path in (self.folder / "other").iterdir():
            self.write(f"experiment/{path.name}", path.read_text())
        self.expected = self.grn("infer --method boosting experiment")

    def expect_snakemake(self, shards):
        config = ["--config", "input=experiment", f"shards={shards}"]
        self.run_example("snakemake", "-s", EXAMPLES / "Snakefile", "--cores", "2", *config)
        self.assertEqual((self.folder / "network.tsv").read_text(), self.expected)

    def test_snakemake(self):
        self.expect_snakemake(3)
        self.change_input()
        self.expect_snakemake(3)
        self.expect_snakemake(4)

    def expect_array(self):
        for task in range(1, 17):
            self.run_example("bash", EXAMPLES / "array.sbatch", "experiment", SLURM_ARRAY_TASK_ID=str(task))
        self.assertEqual(self.grn("merge", *self.folder.glob("shards/*.shard")), self.expected)

    def test_the_tasks_of_a_slurm_array(self):
        self.expect_array()
        self.change_input()
        self.expect_array()


if __name__ == "__main__":
    unittest.main()
