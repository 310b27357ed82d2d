"""Feather files that pyarrow writes or reads, through the command's reader."""

import ast
import struct
import subprocess
import unittest
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import feather
from test_command import DATA, GRN, CommandTest

READER = Path(GRN).parent / "../grn-feather/grn-feather"
MOTIFS, GENES, SIZE = 40, 200, 24
NAMES = [f"G{gene}" for gene in range(GENES)]
PRUNE = "regulons --annotations motifs.tbl --set max-rank=100 --set top-regulators=none -o regulons.csv"


def decoded(path):
    """The names and the ranks that the command receives."""
    stream = subprocess.run([READER, path, "1"], capture_output=True, check=True).stdout
    motifs, genes, name_bytes, rank_bytes = struct.unpack_from("4q", stream)
    names = stream[32 : 32 + name_bytes].decode().split("\0")[:-1]
    ranks = np.frombuffer(stream, f"i{rank_bytes}", offset=32 + name_bytes).reshape(genes, motifs)
    return names[:motifs], names[motifs:], ranks.tolist()


@unittest.skipUnless(READER.exists(), "needs a build with Arrow")
class Databases(CommandTest):
    def setUp(self):
        """G0 raises the next genes, and m3 ranks the even ones among them first."""
        super().setUp()
        random = np.random.default_rng(1)
        keys = random.random((GENES, MOTIFS))
        keys[:SIZE:2, 3] -= 1
        self.ranks = keys.argsort(0).argsort(0)
        values = random.normal(size=(GENES, 10)) + 5 * random.normal(size=10)
        pd.DataFrame(values, NAMES).add_prefix("cell").to_csv(self.folder / "data.csv", index_label="gene")
        self.write("net.csv", "TF,target,importance\n" + "".join(f"G0,G{i},{i + 1}\n" for i in range(1, SIZE)))
        self.write(
            "motifs.tbl",
            "#motif_id\tgene_name\tmotif_similarity_qvalue\torthologous_identity\tdescription\nm3\tG0\t0\t1\tdirect\n",
        )

    def save(self, kind="int16", text="string", names_first=False, **options):
        motifs = {"motifs": pa.array([f"m{motif}" for motif in range(MOTIFS)], text)}
        columns = dict(zip(NAMES, self.ranks.astype(kind), strict=True))
        with warnings.catch_warnings(action="ignore"):  # of version 1
            table = pa.table(motifs | columns if names_first else columns | motifs)
            feather.write_feather(table, self.folder / "db.feather", **options)
        return self.folder / "db.feather"

    def refusal(self):
        done = self.attempt(f"{PRUNE} --motifs db.feather net.csv data.csv")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertNotIn("regulons.csv", self.files())
        return done.stderr

    def test_a_real_database_reads_as_pyarrow_reads_it(self):
        paths = list(DATA.glob("formats/*.feather"))
        if not paths:
            self.skipTest("needs GRN_TEST_DATA")
        for path in paths:
            columns = feather.read_table(path).to_pydict()
            self.assertTrue(decoded(path) == (columns.pop("motifs"), list(columns), list(columns.values())))
        (self.folder / "db.feather").symlink_to(paths[0])
        self.assertIn("no module has enough of its genes", self.refusal())

    def test_each_way_of_saving_gives_the_same_ranks(self):
        for options in [
            {"compression": "zstd"},
            {"compression": "lz4", "kind": "int32", "names_first": True},
            {"compression": "uncompressed", "chunksize": 7, "text": "large_string"},
            {"version": 1, "names_first": True},
        ]:
            with self.subTest(options):
                expected = [f"m{motif}" for motif in range(MOTIFS)], NAMES, self.ranks.tolist()
                self.assertEqual(decoded(self.save(**options)), expected)

    def test_the_command_keeps_the_targets_that_the_motif_ranks_first(self):
        self.save(kind="int32").rename(self.folder / "other.feather")
        self.save()
        self.grn(f"{PRUNE} --motifs db.feather --motifs other.feather net.csv data.csv")
        table = pd.read_csv(self.folder / "regulons.csv", index_col=[0, 1], header=[0, 1]).Enrichment
        self.assertEqual(list(table.index), [("G0", "m3")] * 2)
        areas = np.maximum(9 - self.ranks[:SIZE], 0).sum(0)
        for database, (_, row) in zip(("db", "other"), table.iterrows(), strict=True):
            self.assertEqual(row.Context, f"frozenset({{'activating', '{database}', 'top50'}})")
            self.assertAlmostEqual(row.NES, (areas[3] - areas.mean()) / areas.std())
            expected = {NAMES[i]: i + 1 for i in range(SIZE) if self.ranks[i, 3] <= row.RankAtMax}
            self.assertEqual(dict(ast.literal_eval(row.TargetGenes)), expected)
            self.assertLessEqual(set(NAMES[:SIZE:2]), set(expected))

    def test_what_is_no_database_is_refused_with_the_cause(self):
        self.assertIn("cannot open db.feather", self.refusal())
        self.save(kind="float32")
        self.assertIn("has scores, and not ranks", self.refusal())
        self.save(kind="int64")
        self.assertIn("is int64", self.refusal())
        whole = self.save().read_bytes()
        for damaged in (whole[: len(whole) // 2], b"", b"motif,G0\nm1,0\n", b"FEA1" + bytes(20)):
            (self.folder / "db.feather").write_bytes(damaged)
            self.assertRegex(self.refusal(), "db.feather: Arrow (cannot read|crashed)")
        self.assertIn("Feather v1", self.refusal())
        self.ranks += 1
        self.save()
        self.assertIn("count from 1", self.refusal())


if __name__ == "__main__":
    unittest.main()
