"""examples/order_worker.py, against a real node and a real Redis."""

import contextlib
import json
import sqlite3
import subprocess
import sys
from urllib.parse import quote

from integration_case import ROOT, environment
from receiver import Receiver
from redis_case import STREAM, RedisCase
from served_node import PATIENCE_S, key_config, wait_for

KEYS = key_config("office", "admin", "admin-key") + key_config("worker", "seller", "worker-key")


class OrderWorkerTest(RedisCase):
    def setUp(self):
        super().setUp()
        self.redis = self.start_redis()
        self.node = self.start(KEYS, "--redis", self.redis.url, key="admin-key")
        self.node.receive(100)
        self.log = self.folder / "worker.log"

    def start_worker(self, name="one", url=None):
        with self.log.open("ab") as log:
            worker = self.enterContext(subprocess.Popen(
                [sys.executable, ROOT / "examples/order_worker.py", self.folder / "shop.db", "--name", name,
                 "--claim-after-ms", "100"],
                env=environment(REDIS=self.redis.url, URL=url or self.node.url, KEY="worker-key"),
                stderr=log))
        self.addCleanup(worker.kill)
        return worker

    def orders(self):
        with contextlib.closing(sqlite3.connect(self.folder / "shop.db", timeout=PATIENCE_S)) as shop:
            return {order: (customer, json.loads(lines)[0]["quantity"])
                    for order, customer, lines in shop.execute("SELECT * FROM orders")}

    def await_acknowledgements(self):
        def is_done():
            last = self.redis.xrevrange(STREAM, count=1)[0][0]
            groups = self.redis.xinfo_groups(STREAM)
            return [(group["last-delivered-id"], group["pending"]) for group in groups] == [(last, 0)]

        self.node.await_delivery("redis:events")
        wait_for(is_done, self.log.read_text)

    def test_it_creates_each_order_once_and_cancels_the_hold_when_it_cannot(self):
        self.node.reserve("SO-1", "MUG", 1, customer="u1")
        self.node.step("SO-1", "pay")
        self.start_worker()
        self.node.reserve("SO-2", "MUG", 2, customer="u2", state="paid")
        self.node.reserve("cart", "MUG", 3, customer="cyd", state="cart")
        self.node.reserve("paid-by-nobody", "MUG", 4, state="paid")
        self.node.reserve("no/customer #1", "MUG", 5)
        self.await_acknowledgements()

        self.assertEqual(self.orders(), {"SO-1": ("u1", 1), "SO-2": ("u2", 2)})
        self.assertEqual(self.node.state_of(quote("no/customer #1", safe="")), "cancelled")
        self.assertEqual(self.node.events()[-1]["keyname"], "worker")
        self.assertEqual(self.node.state_of("paid-by-nobody"), "paid")
        self.assertIn("paid-by-nobody has no order", self.log.read_text())

    def test_another_worker_finishes_what_a_crashed_one_had_taken(self):
        self.node.reserve("anonymous", "MUG", 1)
        self.node.reserve("SO-1", "MUG", 2, customer="u1")
        answers = [None, 503]
        stuck_node = self.enterContext(Receiver(answer=lambda body: answers.pop() if answers else None))
        crashing = self.start_worker(url=stuck_node.url)
        wait_for(lambda: len(stuck_node.posts) >= 2, self.log.read_text)
        crashing.kill()
        self.assertGreater(self.redis.xpending(STREAM, "orders")["pending"], 0)

        self.start_worker("two")
        self.await_acknowledgements()
        self.assertEqual(self.orders(), {"SO-1": ("u1", 2)})
        self.assertEqual(self.node.state_of("anonymous"), "cancelled")

    def test_it_outlives_redis(self):
        self.start_worker()
        self.await_acknowledgements()
        self.redis.kill()
        self.node.reserve("SO-1", "MUG", 1, customer="u1")
        self.redis.start()
        self.await_acknowledgements()
        self.assertEqual(self.orders(), {"SO-1": ("u1", 1)})
