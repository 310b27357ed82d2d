"""Opens the pages of grn report in headless Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
import unittest
from collections import Counter
from itertools import pairwise
from unittest import mock

from selenium import webdriver
from selenium.webdriver.common.by import By
from test_command import GRN, CommandTest, restore_interrupt, rows

NAMES = [
    "<script>window.hacked=1</script>",
    "</script><img src=x onerror=window.hacked=1>",
    "<!--<script>",
    'say "hi", it\'s',
    "a&amp;b & c",
    "Größe-β\u2028基因",
    "back\\slash %s",
    "__proto__",
    "0 -- 1 }",
]


def edge_list(edges):
    lines = [("regulator", "target", "score"), *edges]
    return "".join("\t".join('"' + str(field).replace('"', '""') + '"' for field in line) + "\n" for line in lines)


def guide(name, gene, efficiency, status="used"):
    known = {"guide": name, "gene": gene, "samples": 50, "efficiency": efficiency}
    return known | {"own-effect": -1.9, "effects": 42, "status": status}


CALIBRATION = {
    "groups": 9,
    "by-guide": True,
    "pairs": 2691,
    "inflation": 1.02,
    "discoveries": 0,
    "tails": [{"p": p, "share": share} for p, share in ((0.5, 0.49), (0.1, 0.1), (1e-3, 0.01), (1e-5, 0))],
}


class ReportTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("small.tsv", edge_list([("a", "b", 3), ("a", "c", -2), ("c", "b", 1)]))

    def graphviz_is(self, script):
        """Puts this program on the PATH as dot, and nothing else."""
        (self.folder / "bin").mkdir(exist_ok=True)
        if script:
            self.write("bin/dot", f"#!/bin/sh\nPATH={os.defpath}\n{script}\n")
            (self.folder / "bin/dot").chmod(0o755)
        return mock.patch.dict(os.environ, PATH=str(self.folder / "bin"))


class BrowserTest(ReportTest):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for argument in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--disable-background-networking"):
            options.add_argument(argument)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        cls.browser = webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))
        cls.addClassCleanup(cls.browser.quit)

    def open(self, line, *more, width=1280):
        self.grn(f"report -o page.html {line}", *more)
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        address = (self.folder / "page.html").as_uri()
        self.browser.get(address)
        events = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        requests = {
            event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"
        }
        self.assertEqual(requests - {"data:,"}, {address})
        self.assertEqual(self.browser.get_log("browser"), [])

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
        )

    def column(self, number):
        return self.texts(f"#edges td:nth-child({number})")

    def pairs(self):
        return list(zip(self.column(2), self.column(3), strict=True))

    def figures(self, section):
        values = (float(text.replace(",", "")) for text in self.texts(f"{section} dd"))
        return dict(zip(self.texts(f"{section} dt"), values, strict=True))


class Page(BrowserTest):
    def simulate(self):
        self.grn("simulate --set genes=30 --set links=2 -o sim")
        self.grn("infer --method mcz -o net.tsv sim")
        return rows((self.folder / "net.tsv").read_text())[1:]

    def test_it_shows_what_the_network_holds(self):
        edges = self.simulate()
        self.open("--top 40 net.tsv")
        self.assertEqual(self.figures("#summary"), {"Regulators": 30, "Targets": 30, "Pairs ranked": len(edges)})
        self.assertEqual(self.pairs(), [(edge[0], edge[1]) for edge in edges[:15]])
        for kind, sign in (("positive", "+"), ("negative", "-")):
            drawn = [tip.split(":")[0] for tip in self.texts(f".network .edge.{kind} title")]
            self.assertEqual(drawn, [f"{edge[0]} → {edge[1]}" for edge in edges[:40] if edge[3] == sign])
        hub, degree = Counter(edge[0] for edge in edges[:40]).most_common(1)[0]
        self.assertEqual(self.texts("#hubs td")[:2], [hub, str(degree)])
        self.assertEqual(sum(int(tip.split()[0]) for tip in self.texts("#scores rect")), len(edges))
        self.assertEqual(self.texts("#accuracy, #screen, .absent"), [])
        self.assertNotIn("Gold", self.texts("#edges th"))

    def test_the_headline_counts_only_the_edges_that_pass_their_cut(self):
        edges = ["a b 9 + 0.01", "a c 8 - 0.1", "d e 7 + 0.2"]
        self.write("net.tsv", "\n".join(["regulator target score sign fdr", *edges]).replace(" ", "\t"))
        self.open("net.tsv")
        self.assertEqual(list(self.figures("#summary").values()), [1, 2, 2, 1, 1, 0])
        self.assertIn("2 edges pass a false discovery rate (FDR) of 0.1, of 3", self.find(".headline").text)
        self.assertEqual(self.column(6), ["0.01", "0.1", "0.2"])
        self.open("small.tsv")
        self.assertEqual(list(self.figures("#summary").values()), [2, 2, 3, 2, 1, 0])

    def test_a_prior_has_its_recovery(self):
        self.grn("simulate --generator cells --set genes=150 --set regulators=10 --set cells=50 -o sim")
        self.grn("infer --prior sim/gold.tsv --provenance made.json -o net.tsv sim")
        made = json.loads((self.folder / "made.json").read_text())
        (known,) = made["known"]
        self.open("--provenance made.json net.tsv")
        ratios = [f"{known['recovery'][key]:.1f}\u00d7" for key in ("expression", "structure", "degrees")]
        self.assertEqual(self.texts("#prior td"), [str(known["edges"]), f"about {known['active']:.0f}", *ratios])
        self.write("made.json", json.dumps({"known": [known | {"trust": 0.1, "group": "<b>"}]}))
        self.open("--provenance made.json net.tsv")
        self.assertIn("than decoys have in <b>", self.find("#prior .notice").text)

    def test_the_table_searches_sorts_and_turns_pages(self):
        pairs = [(edge[0], edge[1]) for edge in self.simulate()]
        self.open("net.tsv")
        self.find("#edges .controls button:last-child").click()
        self.assertEqual(self.pairs(), pairs[15:30])
        self.find("#edges input").send_keys("g2")
        found = [pair for pair in pairs if "G2" in pair[0] + pair[1]]
        self.assertEqual((self.pairs(), self.find("output").text), (found[:15], f"1 to 15 of {len(found)}"))
        for reverse in (False, True):
            self.find("#edges th:nth-child(3) button").click()
            self.assertEqual(self.pairs(), sorted(found, key=lambda pair: int(pair[1][1:]), reverse=reverse)[:15])
        self.find("#edges th:nth-child(4) button").click()
        self.assertEqual(self.pairs(), found[:15])
        self.find("#edges input").send_keys("nothing")
        self.assertEqual((self.pairs(), self.find("output").text), ([], "No edge matches"))
        hub = self.find("#hubs a")
        hub.click()
        self.assertEqual(self.pairs(), [pair for pair in pairs if pair[0] == hub.text][:15])

    def test_a_gold_standard_adds_the_measures_of_grn_score_and_marks_true_edges(self):
        edges = self.simulate()
        gold = {(row[0], row[1]) for row in rows((self.folder / "sim/gold.tsv").read_text())[1:]}
        for flags, true in (
            ("--all-pairs", gold),
            ("--undirected --threshold 2", gold | {pair[::-1] for pair in gold}),
        ):
            line = f"--gold sim/gold.tsv {flags} net.tsv"
            self.open(line)
            for shown, value in zip(self.figures("#accuracy").values(), self.measures(line).values(), strict=True):
                self.assertAlmostEqual(shown, value, delta=abs(value) / 1000)
            self.assertEqual(self.texts("#accuracy h3"), ["Precision-recall", "ROC", "MCC-recall"])
            self.assertEqual([bool(mark) for mark in self.column(6)], [pair in true for pair in self.pairs()])
            self.assertEqual(
                len(self.texts(".network .absent")), sum(tuple(edge[:2]) not in true for edge in edges[:100])
            )

    def test_the_drawn_roc_curve_encloses_the_auroc(self):
        self.simulate()
        line = "--gold sim/gold.tsv --all-pairs net.tsv"
        self.open(line)
        chart = "#accuracy .columns > :nth-child(2)"
        left, bottom, right, top = (
            float(self.find(f"{chart} .chance").get_attribute(end)) for end in ("x1", "y1", "x2", "y2")
        )
        path = self.find(f"{chart} .curve").get_attribute("d")
        points = [(float(x), bottom - float(y)) for x, y in re.findall(r"([\d.]+) ([\d.]+)", path)]
        area = sum((b[0] - a[0]) * (a[1] + b[1]) / 2 for a, b in pairwise(points))
        self.assertAlmostEqual(area / (right - left) / (bottom - top), self.measures(line)["auroc"], delta=0.005)

    def test_names_stay_text_everywhere(self):
        edges = [(name, NAMES[i - 1], 20 - i) for i, name in enumerate(NAMES)]
        self.write("<b>&.tsv", edge_list(edges))
        self.write("<i>.tsv", edge_list(edges[:3]))
        self.write("made.json", json.dumps({name: name for name in NAMES}))
        self.open("--gold <i>.tsv --provenance made.json <b>&.tsv")
        self.assertEqual(self.texts("h1"), ["<b>&.tsv"])
        for selector in ("#edges td:nth-child(2)", "#provenance th", "#provenance td"):
            self.assertEqual(self.texts(selector), NAMES)
        for selector in (".network .node title", "#hubs a"):
            self.assertEqual(set(self.texts(selector)), set(NAMES))
        self.assertEqual((len(self.texts("script")), self.texts("img, b, i")), (2, []))
        self.assertIsNone(self.browser.execute_script("return window.hacked"))
        self.find("#edges input").send_keys("</script><img")
        self.assertEqual(len(self.pairs()), 2)

    def test_a_file_name_that_is_not_utf8_is_shown(self):
        name = os.fsdecode(b"gr\xf6\xdfe.tsv")
        shutil.copy(self.folder / "small.tsv", self.folder / name)
        self.open("", name)
        self.assertEqual(self.texts("h1"), ["größe.tsv"])

    def test_provenance_of_any_shape_is_shown_exactly(self):
        targets = [{"gene": f"G{i}", "status": "ok"} for i in range(500)]
        made = {
            "seed": 2**63 - 1,
            "options": {"source": {"tau": 0.25}},
            "warnings": [],
            "odd": [None, [True]],
            "targets": targets,
        }
        self.write("made.json", json.dumps(made))
        self.open("--provenance made.json small.tsv")
        self.assertEqual(
            self.texts("#provenance td:not(:has(table))"),
            [str(2**63 - 1), "0.25", "none", "null", "true", "500 entries"],
        )
        self.find("summary").click()
        self.browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
        self.assertEqual(self.texts("details td")[-2:], ["G499", "ok"])

    def open_screen(self, guides, calibration, width=1280):
        screen = {"samples": 20729, "controls": 2386, "covariates": "<b>rep</b>, depth"}
        self.write("made.json", json.dumps({"screen": screen | {"calibration": calibration, "guides": guides}}))
        self.open("--provenance made.json small.tsv", width=width)

    def test_a_screen_has_a_verdict_and_a_chart_of_its_calibration(self):
        guides = [guide(name, name, None, "confounded") for name in NAMES]
        for calibration, words in [
            (None, "too few controls"),
            (CALIBRATION | {"inflation": 2}, "z-scores by 2.00; 0 of 2,691"),
            (CALIBRATION | {"discoveries": 30}, "effects of their own: 30 of 2,691"),
            (CALIBRATION, "as chance predicts: 0 of 2,691"),
        ]:
            self.open_screen(guides, calibration, width=360)
            self.assertIn(words, self.find("#screen > p").text)
            self.assertEqual(len(self.texts("#screen .notice")), calibration != CALIBRATION)
            self.assertEqual(len(self.texts("#screen circle")), 3 if calibration else 0)
        self.assertEqual(list(self.figures("#screen").values()), [20729, 2386, len(NAMES), 0, 1.02])
        # The axes run from 1 down to 0.001, and the last point has ten times its share.
        right, top, left, bottom = (
            float(self.find("#screen .chance").get_attribute(end)) for end in ("x1", "y1", "x2", "y2")
        )
        x, y = (float(self.find("#screen circle:last-child").get_attribute(axis)) for axis in ("cx", "cy"))
        self.assertAlmostEqual((x - left) / (right - left), 0)
        self.assertAlmostEqual((y - bottom) / (top - bottom), 1 / 3)
        self.assertCountEqual(self.texts("#guides .gene:is(td)"), NAMES * 2)
        self.assertEqual((len(self.texts("script")), self.texts("img, b")), (2, []))
        self.assertLessEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), 360)

    def test_many_guides_are_searched_and_sorted_a_page_at_a_time(self):
        guides = [guide(f"T{i // 4}g{i % 4}", f"T{i // 4}", i % 4 / 4) for i in range(10000)]
        guides[-3] |= {"efficiency": None, "own-effect": None, "status": "too few samples"}
        self.open_screen(guides, CALIBRATION)
        self.assertEqual(self.texts("#guides td")[:7], ["T0g0", "T0", "50", "0%", "\u22121.90", "42", "used"])
        self.assertEqual(self.find("#guides output").text, "1 to 15 of 10,000")
        self.assertEqual(len(self.texts("#guides tbody tr")), 15)
        self.assertIn("controls", self.texts("#provenance th"))
        self.assertNotIn("guides", self.texts("#provenance th"))
        self.find("#guides input").send_keys("t2499")
        for shares in (["0%", "50%", "75%"], ["75%", "50%", "0%"]):
            self.find("#guides th:nth-child(4) button").click()
            self.assertEqual(self.texts("#guides td:nth-child(4)"), [*shares, "\u2013"])
        self.find("#guides input").clear()
        self.find("#guides input").send_keys("too few")
        self.assertEqual(self.texts("#guides td:first-child"), ["T2499g1"])

    def test_without_a_working_graphviz_it_says_so_and_the_rest_works(self):
        for script, cause in [
            (None, "not on the PATH"),
            ("echo node 0 1; exit 1", "no layout"),
            ("exec sleep 600", "more than 10 seconds"),
        ]:
            with self.subTest(cause), self.graphviz_is(script):
                self.open("small.tsv")
                self.assertIn(cause, self.find("#drawing .notice").text)
                self.assertEqual(
                    (self.texts(".network"), self.column(5)), ([], ["+ activates", "\u2212 represses", "+ activates"])
                )

    def test_a_network_with_no_edges(self):
        self.write("empty.tsv", edge_list([("a", "b", 0), ("a", "c", 0)]))
        for line in ("empty.tsv", "--all-pairs --gold small.tsv empty.tsv"):
            self.open(line)
            self.assertEqual(self.figures("#summary")["Edges"], 0)
            self.assertIn("no edges", self.find("#edges").text)

    def test_a_large_dense_network_gives_a_small_page_that_says_what_it_left_out(self):
        pairs = [(f"g{a}", f"g{b}") for a in range(500) for b in range(500) if a != b]
        self.write(
            "big.tsv",
            edge_list((*pair, 1 / (1 + max(int(gene[1:]) for gene in pair) + i / 1e6)) for i, pair in enumerate(pairs)),
        )
        self.write("gold.tsv", edge_list((*pair, 1) for pair in pairs[::7]))
        self.open("--top 100000 --gold gold.tsv big.tsv")
        self.assertIn("Only the best 20,000 of 249,500", self.find("#edges").text)
        self.assertEqual(len(self.texts(".network .edge")), 1000)
        self.assertLess((self.folder / "page.html").stat().st_size, 1_000_000)

    def test_it_fits_a_phone(self):
        self.simulate()
        self.write("made.json", json.dumps({"input": {"digest": "f" * 128}}))
        self.open("--gold sim/gold.tsv --provenance made.json net.tsv", width=360)
        self.assertLessEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), 360)
        self.assertLess(self.find(".network").size["width"], 360)
        self.find("#drawing input").click()
        self.assertGreater(self.find(".network").size["width"], 360)


class Command(ReportTest):
    def test_the_same_input_gives_the_same_bytes(self):
        self.grn("report -o page.html small.tsv")
        self.assertEqual(self.grn("report", self.folder / "small.tsv"), (self.folder / "page.html").read_text())

    def test_bad_input_is_named_and_leaves_no_file(self):
        self.write("made.json", "{}")
        before = self.files()
        for line, code, words in [
            ("--provenance small.tsv small.tsv", 1, "small.tsv is not JSON (line 1"),
            ("--provenance absent.json small.tsv", 1, "No such file"),
            ("--provenance . small.tsv", 1, "Is a directory"),
            ("--provenance made.json -o made.json small.tsv", 1, "also an input"),
            ("-o small.tsv small.tsv", 1, "also an input"),
            ("-o /dev/full small.tsv", 1, "No space left"),
            ("--undirected small.tsv", 2, "needs --gold"),
            ("--top 0 small.tsv", 2, "whole number"),
        ]:
            with self.subTest(line):
                done = self.attempt(f"report -o page.html {line}")
                self.assertEqual((done.returncode, self.files()), (code, before))
                self.assertIn(words, done.stderr)

    def test_a_write_that_fails_leaves_the_old_page(self):
        self.write("page.html", "old")
        words = ["bash", "-c", 'ulimit -f 8; exec "$0" report -o page.html small.tsv', GRN]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertIn("File too large", done.stderr)
        self.assertEqual((self.folder / "page.html").read_text(), "old")

    def test_ctrl_c_during_the_layout_stops_graphviz_too(self):
        os.mkfifo(self.folder / "started")
        words = [GRN, "report", "-o", "page.html", "small.tsv"]
        with (
            self.graphviz_is("echo $$ > started; exec sleep 600"),
            subprocess.Popen(
                words, cwd=self.folder, stderr=subprocess.DEVNULL, preexec_fn=restore_interrupt
            ) as process,
        ):
            graphviz = int((self.folder / "started").read_text())
            start = time.monotonic()
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertLess(time.monotonic() - start, 1)
        self.assertFalse(os.path.exists(f"/proc/{graphviz}"))
        self.assertNotIn("page.html", self.files())


if __name__ == "__main__":
    unittest.main()
