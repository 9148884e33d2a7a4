"""A sale on three nodes, in the middle of which PostgreSQL's primary dies and Patroni replaces it."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from integration_case import IntegrationCase, holdfast, lines, toml_entry
from patroni_cluster import FAILOVER_PATIENCE_S, PatroniCluster
from receiver import Receiver
from served_node import ServedNode, wait_for
from signatures import SECRET

BUYERS = 6
UNITS = 400
RETRY_S = 0.1
PATRONI_LOOP_S = 2


class Sale:
    """Buyers who keep a client's one rule: after a 503, send the same request to another node."""

    def __init__(self, nodes):
        self.nodes = nodes
        self.sold = {}
        self.times_of_sales = []
        self.has_failed = threading.Event()
        self.is_abandoned = False
        self._ids = itertools.count()

    def buy_until_sold_out(self):
        while True:
            number = next(self._ids)
            # However fast the machine is, half of the sale comes after the failure.
            if number >= UNITS // 2:
                self.has_failed.wait()
            status, answer = self._order(number)
            if status == 409 and answer["code"] == "sold_out":
                return
            assert status in (200, 201), answer
            self.sold[answer["id"]] = answer
            self.times_of_sales.append(time.monotonic())

    def _order(self, number):
        started = time.monotonic()
        for turn in itertools.count(number):
            reply = ServedNode.request(self.nodes[turn % len(self.nodes)], "POST", "/v1/reservations",
                                       {"id": f"SO-{number}", "lines": lines(1)})
            if reply[0] != 503:
                return reply
            assert time.monotonic() - started < FAILOVER_PATIENCE_S and not self.is_abandoned, reply
            time.sleep(RETRY_S)

    def abandon(self):
        self.is_abandoned = True
        self.has_failed.set()


class PatroniTest(IntegrationCase):
    def test_nothing_answered_or_published_is_lost_with_the_primary(self):
        database = self.enterContext(PatroniCluster())
        receiver = self.enterContext(Receiver())
        config = f'ledger = "{database.url}"\ncluster = "127.0.0.1:0"\n'
        config += toml_entry("webhooks", name="shop", url=receiver.url, secret=SECRET)
        checked = holdfast("check-config", LEDGER=database.url, DATA=self.folder / "a")
        self.assertEqual(checked.returncode, 0, checked.stderr)
        nodes = [self.start(config, name=name, data=name) for name in "abc"]
        for node in nodes:
            # If the test fails, a node may have no ledger, and would be slow to stop.
            self.addCleanup(node.kill)
        self.eventually(
            lambda: sum(each["partitions"] > 0 for each in nodes[0].call("GET", "/v1/cluster")["nodes"]), 3)
        nodes[0].await_delivery("webhook:shop")
        nodes[0].receive(UNITS)
        primary, standby = database.await_role("primary"), database.await_role("synchronous")

        sale = Sale(nodes)
        pool = self.enterContext(ThreadPoolExecutor(BUYERS))
        self.addCleanup(sale.abandon)
        buyers = [pool.submit(sale.buy_until_sold_out) for _ in range(BUYERS)]
        wait_for(lambda: len(sale.sold) >= UNITS // 4 and receiver.posts, nodes[0].log)

        # The worst moment: the primary has commits that will die with it, and its log is megabytes ahead of
        # the standby's. In the pause Patroni notes that, and the nodes could answer or publish those commits.
        polled = nodes[1].events()
        primary.hold_back_replication()
        sale.has_failed.set()
        primary.query("SELECT pg_switch_wal()")
        time.sleep(PATRONI_LOOP_S + 0.5)
        wait_for(lambda: primary.query("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'SyncRep'"),
                 lambda: "no commit waits for the standby")
        sold_before, killed_at = len(sale.sold), time.monotonic()
        primary.kill()

        self.assertIs(database.await_role("primary"), standby)
        for buyer in buyers:
            buyer.result()
        self.assertLess(sold_before, UNITS)
        self.assertEqual(len(sale.sold), UNITS)
        self.assertEqual({order: nodes[2].read(order) for order in sale.sold}, sale.sold)
        self.assertEqual(nodes[0].stock()["sellable"], 0)

        events = nodes[0].events()
        self.assertEqual(events[:len(polled)], polled)
        self.assertCountEqual([each["subject"] for each in events if each["type"].endswith(".ordered")],
                              sale.sold)
        self.eventually(lambda: {each["id"]: each for each in receiver.accepted()},
                        {each["id"]: each for each in events})
        audit = holdfast("audit", LEDGER=database.url)
        self.assertEqual(audit.returncode, 0, audit.stdout + audit.stderr)
        wait_s = min(each for each in sale.times_of_sales if each > killed_at) - killed_at
        print(f"{sold_before} of {UNITS} units sold before the kill, the next {wait_s:.1f} s after it")
