"""Opens the pages of grn report on expression data in headless Chromium."""

import time
import unittest
from xml.etree import ElementTree

from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from test_findings import CELLS, FindingsTest, table
from test_report import NAMES, BrowserTest, edge_list

SVG = "{http://www.w3.org/2000/svg}"
LOOKS = """
    const names = ["fill", "stroke", "stroke-width", "stroke-dasharray", "font-family", "font-size", "font-style",
                   "font-weight", "text-anchor", "dominant-baseline", "opacity"];
    return [...arguments[0].querySelectorAll("text, path, line, circle, rect, polygon")].map(
        (element) => [element.textContent, ...names.map((name) => getComputedStyle(element).getPropertyValue(name))]);
"""
OUTSIDE = """
    return [...document.querySelectorAll(".plate text")].filter((text) => {
        const [own, frame] = [text, text.ownerSVGElement].map((element) => element.getBoundingClientRect());
        return own.left < frame.left - 1 || own.right > frame.right + 1 || own.top < frame.top - 1
            || own.bottom > frame.bottom + 1;
    }).map((text) => text.textContent);
"""


class Findings(BrowserTest, FindingsTest):
    def open(self, line, *more, width=1280):
        super().open(line, *more, width=width)
        self.assertEqual(self.browser.execute_script(OUTSIDE), [])
        self.assertLessEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), width)
        self.assertNotRegex(self.find("main").get_attribute("innerHTML"), "NaN|undefined|Infinity")

    def choose(self, purpose, text):
        Select(self.find(f'select[aria-label="{purpose}"]')).select_by_visible_text(text)

    def attributes(self, selector, name):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.getAttribute(arguments[1]))"
        return self.browser.execute_script(script, selector, name)

    def save_figures(self):
        """Gives each figure's file, and how the page shows its parts."""
        saved = []
        pictures = self.browser.find_elements(By.CSS_SELECTOR, "svg[role=img]")
        for picture, button in zip(pictures, self.browser.find_elements(By.CSS_SELECTOR, ".save"), strict=True):
            folder = self.folder / f"saved{len(saved)}"
            self.browser.execute_cdp_cmd(
                "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)}
            )
            button.click()
            deadline = time.monotonic() + 30
            while not list(folder.glob("*.svg")) and time.monotonic() < deadline:
                time.sleep(0.1)
            saved.append((next(folder.glob("*.svg")), self.browser.execute_script(LOOKS, picture)))
        return saved

    def test_each_group_has_its_own_regulator_and_a_click_shows_its_targets(self):
        self.open("--by kind " + self.write_study(90))
        self.assertEqual(self.texts("#top tbody tr:first-child a"), ["R0", "R1", "R2"])
        for i, colour in enumerate(self.attributes("#heat .cells rect", "fill")):
            self.assertEqual(colour[1:3] > colour[5:7], i in (0, 4, 8))  # red on the diagonal, and blue off it
        self.find("#top .cards > :nth-child(2) a").click()
        self.assertEqual(self.texts("#targets td")[:4], ["1", "g9", "5", "+ activates"])
        self.find("#heat .choice:nth-of-type(3) text").click()
        self.assertEqual(self.texts("#targets h3"), ["5 targets of R2"])
        self.choose("Regulator", "R0")
        medians = [float(tip.split()[-1].replace("\u2212", "-")) for tip in self.texts(".spread > title")]
        self.assertTrue(medians[0] > 0 > max(medians[1:]))
        self.assertIn("has no embedding", self.find("#regulon").text)

    def test_activity_is_drawn_where_the_embedding_puts_each_sample(self):
        self.open("--by kind " + self.write_study(30, sheet=lambda s: {"tSNE_1": s, "tSNE_2": s % 3}))
        dots = "#maps figure:last-child .dots circle"
        xs, ys, colours = (self.attributes(dots, name) for name in ("cx", "cy", "fill"))
        drawn = {name: (float(x), float(y), c) for name, x, y, c in zip(self.texts(dots), xs, ys, colours, strict=True)}
        left, bottom, _ = drawn["s0"]
        unit = (drawn["s29"][0] - left) / 29
        for s in range(30):
            self.assertAlmostEqual(drawn[f"s{s}"][0], left + unit * s, delta=0.3)
            self.assertAlmostEqual(drawn[f"s{s}"][1], bottom - unit * (s % 3), delta=0.3)
        given = sorted(table(self.grn("activity --network net.tsv data.tsv")), key=lambda row: float(row["R0"]))
        self.assertEqual([drawn[given[i]["sample"]][2] for i in (0, -1)], ["#440154", "#fde725"])
        self.assertIn("t-SNE 2", self.texts("#maps text"))

    def test_a_contrast_has_a_volcano_only_if_there_are_replicates(self):
        self.grn(CELLS)
        self.open("--by condition --unit donor sim/gold.tsv sim")
        given = table(self.grn("contrast --network sim/gold.tsv --by condition --unit donor sim"))
        passing = sum(float(row["fdr"]) <= 0.1 for row in given)
        self.assertGreater(passing, 0)
        self.assertIn(f"{passing} of {len(given)} regulators", self.find("#differences").text)
        self.assertEqual(self.attributes("#differences .dots circle", "fill").count("#c3c9d1"), len(given) - passing)
        self.assertEqual(self.texts("#differences td a"), [row["regulator"] for row in given[:10]])
        self.open(f"--by condition --where donor={self.a_donor()} sim/gold.tsv sim")
        self.assertIn("no errors or p-values", self.find("#differences .notice").text)
        self.assertEqual(self.texts("#differences th, #differences .dots"), ["Rank", "Regulator", "Effect"])

    def a_donor(self):
        return table((self.folder / "sim/samples.tsv").read_text())[0]["donor"]

    def test_a_second_column_regroups_the_page_which_fits_a_phone(self):
        self.grn(CELLS)
        self.open("--by condition --unit donor --within cell_type sim/gold.tsv sim", width=360)
        self.assertEqual(list(self.figures("#summary").values())[:3], [320, 3, 2])
        self.assertEqual(len(self.texts("#top h3")), 3)
        self.choose("Grouping", "condition")
        self.assertEqual(self.texts("#top h3"), ["control 160 cells", "treated 160 cells"])

    def test_few_samples_many_groups_and_no_groups_are_all_drawn(self):
        for samples, groups, flags, cells in [(6, 3, "--by kind", 18), (2, 2, "", 6), (200, 40, "--by kind", 120)]:
            self.open(f"{flags} " + self.write_study(samples, sheet=lambda s, count=groups: {"kind": f"k{s % count}"}))
            self.assertEqual(len(self.texts("#heat .cells rect")), cells)
        self.open(self.write_study(90, regulators=1))
        self.assertIn("--by", self.find("#heat").text)

    def test_a_saved_figure_looks_the_same_by_itself(self):
        self.grn(CELLS)
        self.open("--by condition --unit donor --gold sim/gold.tsv --top 10 sim/gold.tsv sim")
        saved = self.save_figures()
        self.assertGreaterEqual(len(saved), 10)
        for path, looks in saved:
            self.browser.get(path.as_uri())
            _background, *parts = self.browser.execute_script(LOOKS, self.find("svg"))
            self.assertEqual(parts, looks, path.name)

    def test_names_stay_text_in_the_page_and_in_its_figures(self):
        names = [*NAMES, "bell\a"]
        line = self.write_study(60, sheet=lambda s: {"<i>": names[s % len(names)]})
        edges = [(name, f"g{(i + j) % 15}", j + 1) for i, name in enumerate(names) for j in range(5)]
        self.write("net.tsv", edge_list([*edges, *((name, name[::-1], 9) for name in names)]))
        self.open(f"--by <i> {line}")
        self.assertCountEqual(self.texts('select[aria-label="Regulator"] option'), names)
        self.assertEqual((len(self.texts("script")), self.texts("img, b, i")), (2, []))
        self.assertIsNone(self.browser.execute_script("return window.hacked"))
        pictures = [ElementTree.parse(path) for path, _ in self.save_figures()]
        self.assertLessEqual({*NAMES[2:], "bell\ufffd"}, {text.text for text in pictures[0].iter(f"{SVG}text")})
        self.assertEqual([part for picture in pictures for part in picture.iter(f"{SVG}script")], [])


if __name__ == "__main__":
    unittest.main()
