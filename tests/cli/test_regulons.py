"""grn regulons, by SCENIC's rules and in each format. tests/interop has the motif databases."""

import os
import unittest

from test_command import CommandTest, rows

MODULES = "regulons --rule scenic --set min-size=3"


class Regulons(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("data.tsv", "gene\ts1\ts2\ts3\nTf\t1\t2\t3\nUp1\t2\t3\t5\nUp2\t0\t1\t1\nDown\t3\t1\t0\n")
        self.write("net.tsv", "TF\ttarget\timportance\nTf\tDown\t9\nTf\tUp2\t4\nTf\tUp1\t2\n")

    def refusal(self, line, code=2):
        done = self.attempt(f"{line} net.tsv data.tsv")
        self.assertEqual((done.returncode, done.stdout), (code, ""), done.stderr)
        return done.stderr

    def test_modules_have_the_correlated_targets_and_the_regulator(self):
        found = rows(self.grn(f"{MODULES} --set top-regulators=none net.tsv data.tsv"))
        members = [["Tf(+):top50", *member] for member in (("Up2", "4"), ("Up1", "2"), ("Tf", "1"))]
        self.assertEqual(found, [["source", "target", "weight"], *members])

    def test_the_extension_chooses_the_format_and_each_opens_as_a_network(self):
        for name, start in (("m.gmt", "Tf(+):top10perTarget\tregulon"), ("m.csv", "source,target,weight")):
            self.grn(f"{MODULES} --set top-targets=none --set top-regulators=10 -o {name} net.tsv data.tsv")
            self.assertTrue((self.folder / name).read_text().startswith(start))
            edges = {tuple(edge[:2]) for edge in rows(self.grn(f"filter {name}"))[1:]}
            self.assertEqual(edges, {("Tf", "Up1"), ("Tf", "Up2")})

    def test_slips_are_refused_before_any_work(self):
        self.assertIn("did you mean 'scenic'", self.refusal("regulons --rule senic"))
        self.assertIn("did you mean 'gmt'", self.refusal("regulons --format gtm"))
        self.assertIn("go together", self.refusal("regulons --motifs db.feather"))
        self.assertIn("needs --motifs", self.refusal("regulons --set min-nes=2"))
        self.assertIn("needs --motifs", self.refusal("regulons --format pyscenic"))
        self.assertIn("also an input", self.refusal("regulons -o net.tsv", 1))

    def test_methods_lists_the_options_of_the_rule_and_of_pruning(self):
        self.assertIn("top-regulators=5,10,50", self.grn("methods scenic"))
        self.assertIn("max-rank=5000", self.grn("methods motifs"))

    @unittest.skipIf(os.environ.get("GRN_ARROW") != "false", "needs a build without Arrow")
    def test_a_build_without_arrow_says_so(self):
        self.assertIn("built without it", self.refusal("regulons --motifs db.feather --annotations a.tbl", 1))


if __name__ == "__main__":
    unittest.main()
