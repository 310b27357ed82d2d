"""The manual's commands work, and its generated page is current."""

import os
import re
import subprocess
import sys
import unittest
from pathlib import Path
from xml.etree import ElementTree

from test_command import GRN, CommandTest, rows

TOP = Path(__file__).resolve().parents[2]


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", (TOP / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)
    assert found, f"{page} has no {language}"
    return "".join(found)


class Manual(CommandTest):
    def shell(self, script, folder):
        return subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=folder,
            env=os.environ | {"PATH": f"{Path(GRN).parent}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
            check=False,
        )

    def test_the_tutorial_runs_and_prints_what_it_shows(self):
        done = self.shell(blocks("tutorial.md", "sh"), self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        for line in blocks("tutorial.md", "text").splitlines():
            self.assertIn(line, done.stdout.splitlines())
        found = self.measures("--all-pairs --gold lab/gold.tsv network.tsv")
        self.assertGreater(found["aupr"], 10 * found["random_aupr"])
        likely = rows((self.folder / "likely.tsv").read_text())[1:]
        self.assertGreater(min(float(edge[2]) for edge in likely), 0.9)
        self.assertEqual(len(ElementTree.parse(self.folder / "likely.graphml").findall(".//{*}edge")), len(likely))
        self.assertIn(likely[0][0], (self.folder / "report.html").read_text())

    def test_the_commands_for_a_screen_run(self):
        for line in blocks("screens.md", "sh").splitlines():
            self.grn(line.removeprefix("grn "))
        self.assertIn("efficiency", (self.folder / "report.html").read_text())

    def test_the_commands_from_counts_to_findings_run(self):
        for page in ("analyse", "regulons", "motifs", "activity", "contrasts", "report"):
            with self.subTest(page):
                (self.folder / page).mkdir()
                done = self.shell(blocks(f"{page}.md", "sh"), self.folder / page)
                self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_api_reference_is_current_and_whole(self):
        page = (TOP / "docs/api.md").read_text()
        made = subprocess.check_output([sys.executable, TOP / "tools/reference.py"], text=True)
        self.assertTrue(page == made, "run: python3 tools/reference.py > docs/api.md")
        headers = "".join(path.read_text() for path in TOP.glob("include/grn/*.h"))
        self.assertEqual(*(set(re.findall(r"\bgrn_\w+(?=\([^)])", text)) for text in (headers, blocks("api.md", "c"))))


if __name__ == "__main__":
    unittest.main()
