"""The console on three nodes and PostgreSQL, while parts of that fail."""

import itertools

from console_case import ConsoleCase, wait_for
from postgres_server import PostgresServer


class ClusterTest(ConsoleCase):
    def start_node(self):
        self.postgres = self.enterContext(PostgresServer(self.reserve_port()))
        flags = ("--ledger", self.postgres.url, "--cluster", "127.0.0.1:0")
        # A node that waits for a lost one should answer before the browser gives up.
        patience = {"HOLDFAST_LIMITS_WAIT_MS": "2000", "HOLDFAST_PEERS_SILENCE_MS": "1000"}
        self.nodes = {name: self.start("", *flags, name=name, data=name, variables=patience)
                      for name in "abc"}
        watched = self.nodes["c"]
        self.eventually(
            lambda: sum(each["partitions"] > 0 for each in watched.call("GET", "/v1/cluster")["nodes"]), 3)
        return watched

    def test_the_live_page_and_send_again_outlast_the_writer(self):
        node = self.node
        node.receive(1000)
        node.define("sales/drop", sku="MUG")
        self.visit("/sale", name="drop")
        self.see("while watched")
        numbers = itertools.count()

        def sell_until_shown(channel):
            def sell_and_look():
                node.reserve(f"SO-{next(numbers)}", "MUG", 1, channel=channel)
                return [channel] in self.rows("Channels", "Channel")
            wait_for(sell_and_look, self.page)

        sell_until_shown("web")
        self.press("Set quotas")
        self.press("Add a channel")
        self.lose_next_answer()
        self.confirm(channel="app", units="500")
        self.see("Not confirmed", within="dialog")

        # The first node to start is the writer.
        self.nodes["a"].kill()
        sell_until_shown("app")
        quota = node.stock()["quotas"]["app"]
        self.assertLess(quota, 500)
        self.see_outcome("Done: set the quotas of MUG")
        self.assertEqual(node.stock()["quotas"], {"app": quota})
        sold = next(numbers)
        self.eventually(lambda: self.facts("Figures", "Units left"), [str(1000 - sold)])
        self.assertLessEqual(sum(int(units) for [units] in self.rows("Channels", "Units")), sold)

    def test_health_tells_of_a_stopped_node_and_a_lost_database(self):
        self.visit("/health")
        self.see("3 of 3 alive")
        self.nodes["b"].stop()
        self.see("2 of 3 alive", within=".vital.warn")
        self.see("Stopped", within="[aria-label=Nodes]")

        self.postgres.crash()
        self.see("This node cannot sell", within=".vital.bad")
        self.eventually(lambda: self.texts(".vital.warn strong"), ["Unknown"] * 3)
        self.press("Run now")
        self.see_outcome("The check did not finish")

        self.postgres.start()
        self.see("This node can sell")
        self.eventually(lambda: self.texts("#outage, #toast p, .complaint"), [])
        self.eventually(lambda: "Unknown" in self.page(), False)
