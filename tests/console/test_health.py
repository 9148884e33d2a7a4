"""Shortfalls, the reconciler, the nodes, and what the console does when its node is gone."""

import socket
import sqlite3
from contextlib import closing

from console_case import ConsoleCase, wait_for


class HealthTest(ConsoleCase):
    config = "[reconciler]\ninterval_ms = 3_600_000\n"

    def test_a_shortfall_raises_the_alarm_and_leads_to_the_orders_at_risk(self):
        self.node.change_stock("adjustments", "MUG", delta=5)
        self.node.reserve("paid-order", "MUG", 3, state="paid")
        self.node.reserve("a-cart", "MUG", 2, state="cart")
        self.node.change_stock("counts", "MUG", on_hand=3)

        self.visit()
        self.see("1 order at risk")
        self.see("2 short", within="tbody")
        self.eventually(lambda: self.texts("#alarm-count"), ["1"])
        self.click(".vital.bad")
        self.eventually(lambda: self.rows("Shortfalls", "SKU", "Missing", "Orders at risk"),
                        [["MUG", "2", "a-cart"]])
        self.click(".links a")
        self.eventually(lambda: self.facts("Order", "Id", "State"), ["a-cart", "Cart"])

    def test_a_long_list_of_orders_unfolds_and_stays_unfolded(self):
        self.node.change_stock("adjustments", "MUG", delta=13)
        for number in range(13):
            self.node.reserve(f"SO-{number}", "MUG", 1)
        self.node.change_stock("counts", "MUG", on_hand=1)
        self.visit("/health")
        self.eventually(lambda: len(self.texts(".links a")), 10)
        self.click("summary")
        self.node.change_stock("counts", "MUG", on_hand=0)
        self.eventually(lambda: len(self.texts(".links a")), 13)

    def test_a_healthy_node_shows_itself_and_reconciles_on_request(self):
        self.node.change_stock("adjustments", "MUG", delta=5)
        self.visit("/health")
        self.eventually(lambda: self.rows("Nodes", "Node", "State"), [["a", "Alive"]])
        for text in ["No shortfalls", "No subscribers", "No pass has finished yet"]:
            self.see(text)

        def run_and_look():
            self.press("Run now")
            return self.facts("Last reconciliation", "Differences") == ["0"]

        wait_for(run_and_look, self.page)
        self.see("No differences", within=".vitals")

    def test_a_pass_that_cannot_be_stored_is_shown_as_such(self):
        path = self.node.data / "ledger.db"
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as ledger:
            ledger.execute("CREATE TRIGGER jam BEFORE INSERT ON reconciliations "
                           "BEGIN SELECT raise(ABORT, 'jammed'); END")
        self.node.call("POST", "/v1/reconciliation")
        self.visit("/health")
        self.see("only this node knows of it")
        self.see("Not saved", within=".vital.warn")

    def test_an_outage_is_announced_and_the_last_figures_stay(self):
        self.node.change_stock("adjustments", "MUG", delta=5)
        self.visit("/stock", sku="MUG")
        self.eventually(lambda: self.facts("Figures", "Available"), ["5"])

        self.cut_network()
        self.see("The node does not answer", within="#outage")
        self.node.change_stock("adjustments", "MUG", delta=1)
        self.mend_network()
        self.eventually(lambda: self.facts("Figures", "Available"), ["6"])
        self.eventually(lambda: self.texts("#outage"), [])

        self.node.kill()
        self.see("The node does not answer", within="#outage")
        self.assertEqual(self.facts("Figures", "Available"), ["6"])


class SubscriberTest(ConsoleCase):
    def setUp(self):
        # Bound but not listening, so the port is ours and refuses every delivery.
        receiver = self.enterContext(socket.socket())
        receiver.bind(("127.0.0.1", 0))
        self.config = f"""
            [[webhooks]]
            url = "http://127.0.0.1:{receiver.getsockname()[1]}/hook"
            secret = "whsec_{'A' * 32}"
            types = ["holdfast.reservation.paid"]"""
        super().setUp()

    def test_a_failing_webhook_raises_the_alarm(self):
        self.visit("/health")
        self.eventually(lambda: self.rows("Subscribers", "Node"), [["a"]])
        self.node.change_stock("adjustments", "MUG", delta=5)
        self.node.reserve("SO-1", "MUG", 1, state="paid")
        self.see("Failing", within="[aria-label=Subscribers]")
        self.see("1 of 1 failing", within=".vital.bad")
