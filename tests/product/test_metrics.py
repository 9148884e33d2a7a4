"""The metrics, the alert rules over them, and the JSON log."""

import http.server
import json
import os
import re
import sqlite3
import subprocess
import tempfile
import threading
import unittest
import urllib.error
import urllib.request
from collections import Counter
from contextlib import closing
from datetime import datetime
from pathlib import Path

import yaml

from served_node import PATIENCE_S, ServedNode, key_config, wait_for

ROOT = Path(__file__).resolve().parents[2]
RULES = ROOT / "config" / "alerts.yml"
SAMPLE = re.compile(r"^(\w+)(?:\{(.*)\})? (\S+)$", re.MULTILINE)
LABEL = re.compile(r'(\w+)="([^"]*)"')
METRIC = re.compile(r"holdfast_\w+")
# With no 503 and no pass of its own, a node does only what the test asks, and the counts are exact.
QUIET = (f"[reconciler]\ninterval_ms = 0\n"
         f"[limits]\nwait_ms = {PATIENCE_S * 1000}\nstall_ms = {PATIENCE_S * 1000}\n")


class Scrape:
    def __init__(self, node, key=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(urllib.request.Request(f"{node.url}/metrics", None, headers),
                         timeout=PATIENCE_S) as response:
            self.text = response.read().decode()
        self.samples = [(name, dict(LABEL.findall(labels)), float(value))
                        for name, labels, value in SAMPLE.findall(self.text)]

    def total(self, metric, **wanted):
        """The sum of the series that have these labels. There must be one."""
        values = [value for name, labels, value in self.samples
                  if name == metric and wanted.items() <= labels.items()]
        if not values:
            raise AssertionError(f"there is no {metric} with {wanted} in:\n{self.text}")
        return sum(values)


def wait_for_scrape(node, condition):
    wait_for(lambda: condition(Scrape(node)), lambda: Scrape(node).text + node.log())


def promtool(*arguments, text=None):
    done = subprocess.run(["promtool", *arguments], input=text, text=True, timeout=PATIENCE_S,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.returncode, done.stdout


def alert_rules():
    return [rule for group in yaml.safe_load(RULES.read_text())["groups"] for rule in group["rules"]]


class Receiver(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


class Member(ServedNode):
    """A node of the cluster whose SQLite ledger is in `folder`."""

    def __init__(self, name, folder):
        self._shared = folder
        # A killed node is noticed by its links. The long silence keeps a slow one from being taken for dead.
        super().__init__(f'node = "{name}"\ncluster = "127.0.0.1:0"\n{QUIET}[peers]\nsilence_ms = 5000\n')

    data = property(lambda self: self._shared, lambda self, _own: None)


class MetricsTest(unittest.TestCase):
    def serve_with_webhook(self, status):
        receiver = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Receiver))
        receiver.status = status
        threading.Thread(target=receiver.serve_forever, args=(0.02,)).start()
        self.addCleanup(receiver.shutdown)
        node = self.enterContext(ServedNode(
            f'{QUIET}[[webhooks]]\nname = "depot"\nurl = "http://127.0.0.1:{receiver.server_port}/"\n'
            f'secret = "whsec_{"A" * 32}"\n'))
        wait_for(lambda: node.call("GET", "/v1/subscribers")["items"], node.log)
        return node, receiver

    def scrape_after_a_sale(self):
        node, _ = self.serve_with_webhook(204)
        node.change_stock("adjustments", "private-sku", delta=1, warehouse="private-warehouse")
        node.reserve("private-id", "private-sku", 1, customer="private-customer", channel="private-channel")
        node.reserve("private-late", "private-sku", 1, expect=(409,))
        node.pipeline(["HF.PAY private-id", "HF.SELLABLE private-unknown", "private-command"])
        node.call("GET", "/private-path", expect=(404,))
        return Scrape(node)

    def test_promtool_accepts_the_metrics(self):
        self.assertEqual(promtool("check", "metrics", text=self.scrape_after_a_sale().text), (0, ""))

    def test_nothing_that_a_caller_names_becomes_a_label(self):
        scrape = self.scrape_after_a_sale()
        self.assertNotIn("private", scrape.text)
        self.assertEqual({label for _, labels, _ in scrape.samples for label in labels},
                         {"door", "call", "outcome", "kind", "name", "le"})

    def test_the_rules_and_the_manual_name_real_metrics(self):
        scrape = self.scrape_after_a_sale()
        for rule in alert_rules():
            for metric, selector in re.findall(r"(holdfast_\w+)(?:\{(.*?)\})?", rule["expr"]):
                with self.subTest(rule["alert"]):
                    series = [labels for name, labels, _ in scrape.samples if name == metric]
                    self.assertTrue(series, metric)
                    for label, values in re.findall(r'(\w+)(?:=|!=|=~)"(.*?)"', selector):
                        self.assertLessEqual(set(values.split("|")), {each[label] for each in series})
        manual = (ROOT / "docs" / "monitoring.md").read_text()
        self.assertEqual(set(METRIC.findall(manual)), set(re.findall(r"# TYPE (\w+)", scrape.text)))
        self.assertEqual(set(re.findall(r"`(Holdfast\w+)`", manual)), {r["alert"] for r in alert_rules()})

    def test_a_scrape_needs_a_key_once_there_are_keys(self):
        with ServedNode(QUIET + key_config("prometheus", "reader", "reader-key")) as node:
            with self.assertRaises(urllib.error.HTTPError) as refused:
                Scrape(node)
            refused.exception.close()
            scrape = Scrape(node, "reader-key")
        self.assertEqual(refused.exception.code, 401)
        self.assertEqual(scrape.total("holdfast_requests_total", outcome="unauthorized"), 1)

    def test_requests_are_counted_by_door_and_outcome(self):
        with ServedNode(QUIET) as node:
            node.change_stock("adjustments", "MUG", delta=5)
            for number in range(3):
                node.reserve(f"http-{number}", "MUG", 1)
            node.reserve("greedy", "MUG", 3, expect=(409,))
            node.call("POST", "/v1/reservations/http-0/ship", expect=(409,))
            node.call("POST", "/v1/reservations", {"id": "no lines"}, expect=(400,))
            node.pipeline([f"HF.RESERVE resp-{number} LINES MUG 1" for number in range(6)]
                          + ["HF.PAY http-0", "HF.SELLABLE MUG", "HF.SELLABLE MGU", "HF.RESERVE no-lines"])
            scrape = Scrape(node)

        counted = Counter({(labels["door"], labels["call"], labels["outcome"]): value
                           for name, labels, value in scrape.samples if name == "holdfast_requests_total"
                           # The fixture asks /readyz an unknown number of times.
                           and (labels["door"], labels["call"]) != ("http", "read")})
        self.assertEqual(+counted, {
            ("http", "stock", "ok"): 1, ("http", "reserve", "ok"): 3, ("http", "reserve", "sold_out"): 1,
            ("http", "step", "wrong_state"): 1, ("http", "unread", "invalid"): 1,
            ("resp", "reserve", "ok"): 2, ("resp", "reserve", "sold_out"): 4, ("resp", "step", "ok"): 1,
            ("resp", "read", "ok"): 1, ("resp", "read", "unknown_sku"): 1, ("resp", "unread", "invalid"): 1})
        for door, timed in (("http", 4), ("resp", 6)):
            self.assertEqual(scrape.total("holdfast_request_seconds_count", door=door, call="reserve"), timed)

    def test_a_waiter_and_a_misspelt_warehouse_have_outcomes_of_their_own(self):
        with ServedNode(QUIET) as node:
            node.change_stock("counts", "MUG", on_hand=0)
            node.call("PUT", "/v1/warehouses/main", {})
            node.pipeline(["HF.RESERVE a WAIT 9999999 LINES MUG 1", "HF.RESERVE b WAIT 9999999 LINES MUG 1",
                           "HF.RESERVE c WAREHOUSE mian LINES MUG 1"])
            scrape = Scrape(node)
        self.assertEqual([scrape.total("holdfast_requests_total", call="reserve", outcome=outcome)
                          for outcome in ("ok", "waiting", "unknown_warehouse")], [0, 2, 1])

    def test_batches_hold_every_command_that_was_stored(self):
        with ServedNode(QUIET) as node:
            node.change_stock("adjustments", "MUG", delta=500)
            before = Scrape(node)
            replies = node.pipeline([f"HF.RESERVE {number} LINES MUG 1" for number in range(300)])
            after = Scrape(node)

        def rise(metric):
            return after.total(metric) - before.total(metric)

        self.assertEqual(Counter(replies), {"+ordered": 300})
        self.assertEqual(rise("holdfast_batch_commands_sum"), 300)
        self.assertIn(rise("holdfast_batch_commands_count"), range(1, 301))
        self.assertEqual(rise("holdfast_commit_seconds_count"), rise("holdfast_batch_commands_count"))
        self.assertGreater(rise("holdfast_commit_seconds_sum"), 0)
        self.assertEqual(after.total("holdfast_commit_failures_total"), 0)

    def test_a_webhook_lags_while_it_fails_and_then_catches_up(self):
        node, receiver = self.serve_with_webhook(500)

        def state(scrape):
            return tuple(scrape.total(f"holdfast_subscriber_{figure}", name="webhook:depot") > 0
                         for figure in ("failing", "lag_seconds"))

        node.change_stock("adjustments", "MUG", delta=5)
        wait_for_scrape(node, lambda scrape: state(scrape) == (True, True))
        receiver.status = 204
        wait_for_scrape(node, lambda scrape: state(scrape) == (False, False))

    def test_the_reconciler_counts_its_passes_and_differences(self):
        with ServedNode(QUIET) as node:
            node.change_stock("adjustments", "MUG", delta=5)
            # A pass brings the tables up to date with the journal.
            node.call("POST", "/v1/reconciliation")
            with closing(sqlite3.connect(node.data / "ledger.db", PATIENCE_S)) as ledger, ledger:
                ledger.execute("UPDATE stocks SET on_hand = 6")
            node.call("POST", "/v1/reconciliation")
            scrape = Scrape(node)
        self.assertEqual(scrape.total("holdfast_reconciler_passes_total"), 2)
        self.assertEqual(scrape.total("holdfast_reconciler_differences_total", kind="unbalanced_level"), 1)

    def test_the_survivor_counts_a_takeover(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="holdfast-")))
        survivor = self.enterContext(Member("a", folder))
        wait_for_scrape(survivor, lambda scrape: scrape.total("holdfast_partitions") > 0)
        partitions = Scrape(survivor).total("holdfast_partitions")
        victim = self.enterContext(Member("b", folder))

        def is_shared():
            shares = [each["partitions"] for each in survivor.call("GET", "/v1/cluster")["nodes"]]
            return len(shares) == 2 and all(shares) and sum(shares) == partitions

        wait_for(is_shared, survivor.log)
        wait_for_scrape(survivor, lambda scrape: scrape.total("holdfast_live_nodes") == 2)
        before = Scrape(survivor).total("holdfast_takeovers_total")

        victim.kill()
        wait_for_scrape(survivor, lambda scrape: scrape.total("holdfast_partitions") == partitions
                        and scrape.total("holdfast_takeovers_total") > before
                        and scrape.total("holdfast_ready") == 1)


class AlertTest(unittest.TestCase):
    HEALTHY = {
        "up{}": "1x40",
        "holdfast_ready{}": "1x40",
        'holdfast_requests_total{call="reserve", outcome="ok"}': "0+100x40",
        'holdfast_requests_total{call="reserve", outcome="sold_out"}': "0+9000x40",
        'holdfast_requests_total{call="reserve", outcome="busy"}': "0+1x40",
        'holdfast_request_seconds_bucket{call="reserve", le="0.1"}': "0+100x40",
        'holdfast_request_seconds_bucket{call="reserve", le="1"}': "0+100x40",
        'holdfast_request_seconds_bucket{call="reserve", le="+Inf"}': "0+100x40",
        'holdfast_commit_seconds_bucket{le="0.1"}': "0+100x40",
        'holdfast_commit_seconds_bucket{le="1"}': "0+100x40",
        'holdfast_commit_seconds_bucket{le="+Inf"}': "0+100x40",
        "holdfast_commit_failures_total{}": "0x37 1x2",
        "holdfast_expiry_lag_seconds{}": "0.01x40",
        "holdfast_indexer_lag_entries{}": "50000x40",
        "holdfast_reconciler_passes_total{}": "0+0.5x40",
        'holdfast_reconciler_differences_total{kind="unbalanced_level"}': "0x40",
        'holdfast_reconciler_differences_total{kind="stale_mirror"}': "0x40",
        "holdfast_takeovers_total{}": "0x30 2x9",
        'holdfast_subscriber_failing{name="redis:stock"}': "0x40",
        'holdfast_subscriber_lag_seconds{name="redis:stock"}': "1x40",
    }
    # Each replaces one healthy series, and must raise exactly these alerts.
    TROUBLES = [
        ("up{}", "1x40", []),
        ("up{}", "0x40", ["NodeDown"]),
        ("holdfast_ready{}", "0x40", ["CannotSell", "NodeNotReady"]),
        ("holdfast_ready{}", "1x9 stale", ["CannotSell"]),
        ('holdfast_requests_total{call="reserve", outcome="busy"}', "0+900x40", ["TurningRequestsAway"]),
        ('holdfast_request_seconds_bucket{call="reserve", le="0.1"}', "0+90x40", ["SlowReservations"]),
        ('holdfast_commit_seconds_bucket{le="0.1"}', "0+50x40", ["SlowCommits"]),
        ("holdfast_commit_failures_total{}", "0+3x40", ["CommitsFailing"]),
        ("holdfast_expiry_lag_seconds{}", "30x40", ["ExpiryBehind"]),
        ("holdfast_indexer_lag_entries{}", "2000000x40", ["IndexerBehind"]),
        ("holdfast_reconciler_passes_total{}", "7x40", ["ReconcilerSilent"]),
        ('holdfast_reconciler_differences_total{kind="unbalanced_level"}', "0x30 1x9", ["BooksUnbalanced"]),
        ('holdfast_reconciler_differences_total{kind="stale_mirror"}', "0x30 1x9",
         ["ReconcilerFoundDifferences"]),
        ("holdfast_takeovers_total{}", "0+1x40", ["RepeatedTakeovers"]),
        ('holdfast_subscriber_failing{name="redis:stock"}', "1x40", ["SubscriberFailing"]),
        ('holdfast_subscriber_lag_seconds{name="redis:stock"}', "0+30x40", ["SubscriberBehind"]),
    ]

    def test_promtool_accepts_the_rules(self):
        status, output = promtool("check", "rules", "--lint-fatal", RULES)
        self.assertEqual(status, 0, output)

    def case(self, series, values, alerts):
        return {
            "name": f"{series} is {values}", "interval": "30s",
            "input_series": [{"series": name.replace("{", '{job="holdfast", instance="a", '), "values": line}
                             for name, line in (self.HEALTHY | {series: values}).items()],
            "promql_expr_test": [{
                "expr": 'count by (alertname) (ALERTS{alertstate="firing"})', "eval_time": "20m",
                "exp_samples": [{"labels": f'{{alertname="Holdfast{name}"}}', "value": 1}
                                for name in alerts]}]}

    def test_each_trouble_raises_its_own_alert_and_a_sell_out_raises_none(self):
        self.assertEqual({f"Holdfast{name}" for _, _, alerts in self.TROUBLES for name in alerts},
                         {rule["alert"] for rule in alert_rules()})
        cases = {"rule_files": [str(RULES)], "evaluation_interval": "30s",
                 "tests": [self.case(*trouble) for trouble in self.TROUBLES]}
        with tempfile.NamedTemporaryFile("w", suffix=".yml") as file:
            yaml.safe_dump(cases, file)
            file.flush()
            status, output = promtool("test", "rules", file.name)
        self.assertEqual(status, 0, output)


class LogTest(unittest.TestCase):
    def test_each_line_is_one_json_object(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="holdfast-")))
        # The log names this folder.
        data = folder / 'a "quoted\\\nname 数据'
        log = folder / "log"
        with log.open("wb") as output, subprocess.Popen(
                [os.environ["HOLDFAST_PROGRAM"], "serve", "--log-format", "json", "--log-level", "debug",
                 "--data", data, "--http", "127.0.0.1:0", "--resp", "127.0.0.1:0"],
                stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                env={name: value for name, value in os.environ.items() if not name.startswith("HOLDFAST_")}
        ) as node:
            try:
                wait_for(lambda: b"HTTP on" in log.read_bytes(), log.read_bytes)
                node.terminate()
                node.wait(PATIENCE_S)
            finally:
                node.kill()

        entries = [json.loads(line) for line in log.read_bytes().splitlines()]
        for entry in entries:
            self.assertEqual(set(entry), {"time", "level", "message"})
            self.assertIsNotNone(datetime.fromisoformat(entry["time"]).tzinfo)
            self.assertIn(entry["level"], ("debug", "info", "warning", "error"))
        self.assertTrue([entry for entry in entries if str(data) in entry["message"]], entries)
        self.assertEqual(entries[-1]["message"], "stopped")
