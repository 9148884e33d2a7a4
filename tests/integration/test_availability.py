"""The read for product pages, and its feed of changes."""

import random
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from integration_case import ShopCase, from_now, kinds, lines


class Follower:
    """A marketplace's copy of what may be sold."""

    def __init__(self, node, query="limit=1000"):
        self.node, self.query = node, query
        self.after = None
        self.figures = {}

    def read_page(self, wait_ms=0):
        after = f"&after={quote(self.after)}" if self.after else ""
        page = self.node.call("GET", f"/v1/availability/changes?{self.query}&wait_ms={wait_ms}{after}")
        changed = {each["sku"]: each["sellable"] for each in page["items"]}
        if len(changed) < len(page["items"]):
            raise AssertionError(f"a SKU comes twice in {page}")
        self.after = page["next"]
        self.figures |= changed
        return changed

    def follow(self):
        self.read_page()
        return self.figures


class AvailabilityTest(ShopCase):
    def assert_follows(self, follower, **figures):
        self.eventually(follower.follow, figures)

    def test_the_feed_lists_everything_and_then_only_what_changes(self):
        node = self.node
        for units, sku in enumerate("ABCDE", 1):
            node.receive(units, sku)
        node.define("kits/CC", components=lines(2, "C"))
        follower = Follower(node, "limit=2")
        self.assertLessEqual(len(follower.read_page()), 2)
        node.receive(9, "A")
        self.assert_follows(follower, A=10, B=2, C=3, CC=1, D=4, E=5)
        self.eventually(follower.read_page, {})

        follower.figures.clear()
        for _ in range(3):
            node.receive(1, "C")
        node.restart()
        self.assert_follows(follower, C=6, CC=3)

    def test_a_long_poll_ends_at_a_change(self):
        self.node.receive(3)
        follower = Follower(self.node)
        self.assert_follows(follower, MUG=3)
        self.eventually(follower.read_page, {})
        self.assertEqual(follower.read_page(wait_ms=30), {})
        with ThreadPoolExecutor(1) as pool:
            polled = pool.submit(follower.read_page, wait_ms=50_000)
            self.node.reserve("SO-1", "MUG", 1)
            self.assertEqual(polled.result(), {"MUG": 2})

    def test_definitions_reach_the_feed(self):
        node = self.node
        node.receive(6)
        node.receive(1, "TEA")
        follower = Follower(node, "channel=web")
        self.assert_follows(follower, MUG=6, TEA=1)
        node.define("kits/SET", components=lines(2))
        self.assert_follows(follower, MUG=6, TEA=1, SET=3)
        node.define("warehouses/main", channels=["shop"])
        self.assert_follows(follower, MUG=0, TEA=0, SET=0)
        node.call("DELETE", "/v1/warehouses/main")
        self.assert_follows(follower, MUG=6, TEA=1, SET=3)
        node.define("sales/drop", skus=["MUG", "TEA"], opens_at=from_now(days=1))
        self.assert_follows(follower, MUG=0, TEA=0, SET=0)
        node.define("sales/drop", skus=["TEA"], opens_at=from_now(days=1))
        self.assert_follows(follower, MUG=6, TEA=0, SET=3)
        node.call("DELETE", "/v1/sales/drop")
        node.call("DELETE", "/v1/kits/SET")
        self.assert_follows(follower, MUG=6, TEA=1, SET=0)

    def test_the_clock_alone_reaches_the_feed(self):
        node = self.node
        for sku in ("MUG", "TEA", "CUP"):
            node.receive(5, sku)
        soon = from_now(seconds=1)
        node.define("sales/opening", sku="MUG", opens_at=soon)
        node.define("sales/closing", sku="CUP", windows=[{"closes_at": soon}])
        node.change_stock("policies", "TEA", quotas={"app": {"units": 4, "until": soon}})
        self.assert_follows(Follower(node), MUG=5, TEA=5, CUP=0)

    def test_a_slow_follower_ends_with_the_true_figures(self):
        node, chance = self.node, random.Random(1)
        skus = [f"S{number}" for number in range(12)]
        for sku in skus:
            for warehouse in ("east", "west"):
                node.receive(4, sku, warehouse=warehouse)
        node.define("kits/K", components=lines(1, "S1") + lines(2, "S7"))
        follower = Follower(node, "warehouse=east&limit=3")
        for turn in range(150):
            sku = chance.choice(skus)
            if chance.random() < 0.6:
                node.reserve(f"o{turn}", sku, chance.randint(1, 3), expect=(200, 201, 409))
            else:
                node.receive(2, sku, warehouse=chance.choice(("east", "west")))
            if turn % 4 == 0:
                follower.read_page()
        self.assert_follows(follower, **node.sellable("warehouse=east&sku=K&sku=" + "&sku=".join(skus)))

    def test_low_stock_is_told_once_each_way_until_the_mark_is_removed(self):
        node = self.node
        node.receive(5)
        node.change_stock("policies", "MUG", low_at=2)
        node.restart()
        for delta in (-2, -1, -1, 4):
            node.receive(delta)
        node.change_stock("policies", "MUG", low_at=-1)
        node.receive(-4)
        signals = [event for event in node.events() if "low" in event["type"]]
        self.assertEqual(list(zip(kinds(signals), (event["data"]["available"] for event in signals))),
                         [("stock.low", 2), ("stock.low_cleared", 5)])

    def test_bad_queries_are_refused(self):
        for query, status in (("", 400), ("?sku=", 400), ("?sku=A&preorder=maybe", 400),
                              ("?sku=A" + "&sku=A" * 1000, 413), ("/changes?after=nonsense", 400),
                              ("/changes?wait_ms=-1", 400), ("/changes?limit=0", 400),
                              ("?sku=A&limit=1", 400)):
            with self.subTest(f"{query:.40}"):
                self.assertEqual(self.node.request("GET", f"/v1/availability{query}")[0], status)
