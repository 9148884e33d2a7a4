"""`holdfast bench`: what it counts, never how fast."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from served_node import ServedNode, key_config

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench/comparison"))
import chart  # noqa: E402


def bench(flags, **variables):
    command = [os.environ["HOLDFAST_PROGRAM"], "bench", "--connections", "4", *flags.split()]
    return subprocess.run(command, capture_output=True, text=True, env={**os.environ, **variables})


class BenchTest(unittest.TestCase):
    def figures(self, flags, **variables):
        run = bench(f"--json {flags}", **variables)
        self.assertEqual(run.returncode, 0, run.stderr)
        return json.loads(run.stdout)

    def test_whole_lifecycles_on_each_door(self):
        for door in ("resp", "http"):
            with self.subTest(door):
                seen = self.figures(f"--door {door} --lifecycle --orders 60 --units 50")
                self.assertEqual((seen["sold"], seen["sold_out"], seen["requests"]), (50, 10, 210))

    def test_zipf_favours_the_first_sku_of_a_running_node_with_keys(self):
        with ServedNode(key_config("all", "admin", "k"), "k") as node:
            doors = f"--url {node.url} --resp 127.0.0.1:{node.resp_port}"
            self.figures(f"{doors} --choice zipf --skus 10 --orders 2000", HOLDFAST_KEY="k")
            sold = [stock["ordered"] for stock in node.call("GET", "/v1/stock")["items"]]
            self.assertEqual((len(sold), sum(sold)), (10, 2000))
            self.assertGreater(sold[0], 4 * sold[-1])
            self.assertIn("UNAUTHORIZED", bench(doors).stderr)

    def test_a_fixed_rate_is_never_ahead_of_its_plan(self):
        self.assertGreaterEqual(self.figures("--orders 51 --rate 100")["seconds"], 0.5)

    def test_a_wait_list_is_joined_and_served_on_each_door(self):
        for door, waiters, served in (("resp", 300, 20), ("http", 7, 7)):
            with self.subTest(door):
                seen = self.figures(f"--load wait-list --door {door} --units 20 --count {waiters}")
                self.assertEqual((seen["waiting"], seen["sold"], seen["handed_on"]), (waiters, 0, served))
                self.assertLessEqual({"memory_growth_mb", "place_ms", "hand_on_ms"}, set(seen))

    def test_a_cart_is_changed_again_and_again(self):
        seen = self.figures("--load cart --count 50")
        self.assertEqual((seen["changes"], seen["first"]["changes"], seen["last"]["changes"]), (50, 5, 5))
        self.assertIn("ledger_bytes", seen["last"])

    def test_pages_of_availability_are_read(self):
        self.assertEqual(self.figures("--load availability --skus 60 --count 40")["pages"], 40)

    def test_each_load_runs_on_a_running_node_and_reports_in_words(self):
        with ServedNode(key_config("all", "admin", "k"), "k") as node:
            for flags, words in (("orders", "30 orders"), ("wait-list --units 3 --due-in 1", "first 3 in"),
                                 ("cart", "changed 30 times"), ("availability --skus 50", "30 pages")):
                run = bench(f"--url {node.url} --door http --count 30 --load {flags}", HOLDFAST_KEY="k")
                self.assertIn(words, run.stdout, run.stderr)

    def test_the_comparisons_chart_has_each_case_to_its_own_scale(self):
        with tempfile.NamedTemporaryFile() as file:
            chart.draw({"Hot": {"Holdfast": {"rate": 9000}, "A & B": {"rate": 4500}},
                        "Cold": {"Holdfast": {"rate": 12}}}, Path(file.name))
            image = ElementTree.parse(file)
        self.assertEqual([int(bar.get("width")) / chart.LONGEST_BAR for bar in image.iterfind("{*}rect")],
                         [1, 0.5, 1])
        self.assertLessEqual({"A & B", "4,500"}, {text.text for text in image.iterfind("{*}text")})

    def test_flags_that_do_not_fit_are_wrong_usage(self):
        for flags in ("--skus 5", "--resp 127.0.0.1:1", "--due-together 5 --orders 5", "--door smtp",
                      "--load cart --lifecycle", "--due-in 5", "--load wait-list --units 100001"):
            self.assertEqual(bench(flags).returncode, 2, flags)
