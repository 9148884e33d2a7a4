"""Prints what each page costs a node that has a million SKUs. It takes minutes, so it is no test.

HOLDFAST_PROGRAM=$PWD/build/holdfast /usr/bin/python3 -B tests/console/measure_pages.py
"""

import os
import statistics
import time
import unittest
from pathlib import Path

from console_case import DESKTOP, ConsoleCase, from_now
from browsers import chromium

SKUS = int(os.environ.get("SKUS", 1_000_000))
ORDERS = SKUS // 10
SKUS_PER_BATCH = 5_000
WATCHED_S = 20
LOADS = 3
NAMES = [f"SKU-{number:07}" for number in range(SKUS)]
HOT = NAMES[0]
PAGES = [
    ("/", {}), ("/", {"search": NAMES[-1]}), ("/", {"only": "low"}), ("/", {"only": "short"}),
    ("/deliveries", {}), ("/warehouses", {}), ("/stock", {"sku": HOT}), ("/orders", {}),
    ("/orders", {"customer": "C-7"}), ("/orders", {"state": "paid", "warehouse": "store"}),
    ("/reservation", {"id": "SO-7"}), ("/sale", {"name": "one"}), ("/sale", {"name": "thousand"}),
    ("/health", {}),
]
TIME_TO_LOAD = """
    const [address] = arguments;
    const start = performance.now();
    location.hash = address;
    return new Promise((resolve) => new MutationObserver(() => {
        if (!document.querySelector('.loading')) resolve(performance.now() - start);
    }).observe(document.querySelector('main'), { childList: true, subtree: true }));"""
HIDE_TAB = "Object.defineProperty(document, 'hidden', { value: true })"


class Measure(ConsoleCase):
    config = "[reconciler]\ninterval_ms = 3_600_000\n"

    def open_browser(self):
        self.browser = chromium()
        self.resize(*DESKTOP)

    def stock_the_shop(self):
        node = self.node
        for start in range(0, SKUS, SKUS_PER_BATCH):
            counts = [{"sku": sku, "on_hand": SKUS} for sku in NAMES[start:start + SKUS_PER_BATCH]]
            answer = node.call("POST", "/v1/stock/count-batches", {"id": "load", "counts": counts})
            self.assertFalse([item for item in answer["items"] if "code" in item])
        # What the filters find lies at the far end of their search.
        node.change_stock("policies", NAMES[-1], low_at=SKUS)
        node.expect_delivery("PO-1", 5, NAMES[-1], expected_at=from_now(days=-1))
        node.receive(1, NAMES[-2], warehouse="store")
        line = {"sku": NAMES[-2], "quantity": 1, "warehouse": "store"}
        node.call("POST", "/v1/reservations", {"id": "pick", "state": "paid", "lines": [line]})
        node.receive(-1, NAMES[-2], warehouse="store")
        node.define("sales/one", sku=HOT)
        node.define("sales/thousand", skus=NAMES[1:1001])
        orders = [f"HF.RESERVE SO-{each} CUSTOMER C-{each} LINES {HOT} 1" for each in range(ORDERS)]
        self.assertEqual(set(node.pipeline(orders)), {"+ordered"})

    def cpu_s(self):
        user, system = Path(f"/proc/{self.node._process.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def watch(self, load_ms=0):
        # Long enough for two refreshes, even of a slow search.
        seconds = max(WATCHED_S, 80 * load_ms / 1000)
        self.script("performance.setResourceTimingBufferSize(1e5); performance.clearResourceTimings()")
        before = self.cpu_s()
        time.sleep(seconds)
        share = (self.cpu_s() - before) / seconds
        requests = self.script("return performance.getEntriesByType('resource').length")
        return f"{requests / seconds:.1f} requests a second, {share:.1%} of a core"

    def load_ms(self, address):
        self.visit("/kits")
        self.see("No kits")
        return self.script(TIME_TO_LOAD, address)

    def runTest(self):
        self.stock_the_shop()
        time.sleep(WATCHED_S)
        print("No tab:", self.watch(), flush=True)
        for path, query in PAGES:
            address = path + "?" + "&".join(map("=".join, query.items()))
            load_ms = statistics.median(self.load_ms(address) for _ in range(LOADS))
            self.assertNotRegex(self.page(), "could not be loaded|Nothing found so far")
            print(f"{address}: shown in {load_ms:.0f} ms, then {self.watch(load_ms)}", flush=True)
        self.script(HIDE_TAB)
        print("A hidden tab:", self.watch())


if __name__ == "__main__":
    unittest.main()
