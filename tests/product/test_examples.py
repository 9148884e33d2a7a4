"""Runs the scripts in examples/, and checks what they print and what they leave in the ledger."""

import json
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

from served_node import PATIENCE_S, ServedNode, key_config

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SHELL_SCRIPTS = ("checkout.sh", "three_channels.sh")


def run(*command, **variables):
    environment = os.environ | {"HOLDFAST_KEY": "", "no_proxy": "127.0.0.1"} | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=3 * PATIENCE_S)


class ExampleTest(unittest.TestCase):
    def output_of(self, *command, **variables):
        done = run(*command, **variables)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_checkout_goes_from_cart_to_shipment_each_time(self):
        with ServedNode() as node:
            for _ in range(2):
                output = self.output_of(EXAMPLES / "checkout.sh", HOLDFAST_URL=node.url)
                answers = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
                self.assertEqual([answer["state"] for answer in answers if "state" in answer],
                                 ["cart", "cart", "ordered", "paid", "paid", "shipped"])
            stocks = node.call("GET", "/v1/stock")["items"]
        self.assertEqual([(stock["on_hand"], stock["available"]) for stock in stocks], [(7, 7)] * 2)

    def test_three_channels_share_a_warehouse_each_time(self):
        with ServedNode() as node:
            for _ in range(2):
                output = self.output_of(EXAMPLES / "three_channels.sh", HOLDFAST_URL=node.url)
                self.assertEqual(re.findall(r"^(\w+) orders (\d+): (\w+)$", output, re.MULTILINE), [
                    ("store", "21", "sold_out"), ("store", "5", "ordered"), ("web", "60", "ordered"),
                    ("web", "1", "sold_out"), ("market", "30", "ordered")])
                self.assertEqual(re.findall(r"may sell: (.*)", output), [
                    "web 60 market 40 store 20", "web 60 market 40 store 15", "web 0 market 20 store 15",
                    "web 0 market 0 store 5", "web 60 market 20 store 5"])
            stocks = node.call("GET", "/v1/stock")["items"]
        self.assertEqual([(stock["ordered"], stock["shared"], stock["quotas"]) for stock in stocks],
                         [(35, 20, {"web": 40, "market": 0, "store": 5})] * 2)

    def test_the_shell_scripts_send_a_key_and_stop_at_an_error(self):
        with ServedNode(key_config("boss", "admin", "admin-key")) as node:
            for script in SHELL_SCRIPTS:
                with self.subTest(script):
                    self.output_of(EXAMPLES / script, HOLDFAST_URL=node.url, HOLDFAST_KEY="admin-key")
                    refused = run(EXAMPLES / script, HOLDFAST_URL=node.url)
                    self.assertNotEqual(refused.returncode, 0)
                    self.assertEqual((refused.stdout + refused.stderr).count("unauthorized"), 1)

    def test_a_script_and_holdfast_sell_exactly_what_there_is(self):
        output = self.output_of(sys.executable, EXAMPLES / "why_shops_oversell.py")
        rows = {method: tuple(map(int, figures)) for method, *figures
                in re.findall(r"^(\S.*?) +(\d+) +(-?\d+) +(-?\d+)$", output, re.MULTILINE)}
        sold, oversold, _ = rows.pop("Redis, read then write")
        # How far it oversells is up to the race.
        self.assertIn(sold, range(10, 101))
        self.assertEqual(oversold, sold - 10)
        self.assertEqual(rows, {"Redis, one script": (10, 0, 0), "Holdfast": (10, 0, 0)})
