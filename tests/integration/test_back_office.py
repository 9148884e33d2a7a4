"""The reads that a back office is built on: whole histories, filters, activity and the cluster's state."""

import sqlite3
from contextlib import closing

from integration_case import IntegrationCase, ShopCase, from_now, holdfast, lines, pick


def all_pages(node, target, cursor="after"):
    pages = [node.call("GET", target)]
    while pages[-1]["next"] is not None:
        pages.append(node.call("GET", f"{target}&{cursor}={pages[-1]['next']}"))
    return pages


def listed(node, target, field):
    return [item[field] for page in all_pages(node, target) for item in page["items"]]


class HistoryTest(ShopCase):
    def test_every_call_comes_once_whatever_the_size_of_a_page(self):
        node = self.node
        node.receive(50)
        node.change_stock("policies", "MUG", safety=5, quotas={"web": {"units": 9}})
        node.reserve("SO-1", "MUG", 2)
        node.change_stock("counts", "MUG", on_hand=50)
        node.change_stock("quota-moves", "MUG", to="web", quantity=1)
        node.change_stock("policies", "CUP", safety=7)
        node.change_stock("policies", "MUG", warehouse="east", safety=1)
        node.change_stock("transfers", "MUG", **{"from": "main"}, to="east", quantity=3)
        node.change_stock("policies", "MUG", safety=15)

        for limit in (1, 2, 3, 100):
            pages = all_pages(node, f"/v1/stock/history?sku=MUG&calls=true&limit={limit}", "before")
            calls = [(call["event"]["cause"], call["safety_before"])
                     for page in pages for call in page["calls"]]
            self.assertEqual(calls, [("policy", 5), ("transfer", None), ("policy", 0), ("quota_move", None),
                                     ("count", None), ("policy", 0), ("adjust", None)], limit)
            self.assertEqual([item["quantity"] for page in pages for item in page["items"]], [3, 3, 2, 50])
        self.assertNotIn("calls", node.call("GET", "/v1/stock/history?sku=MUG"))

    def test_explain_says_what_each_step_did_and_whether_the_order_is_at_risk(self):
        node = self.node
        node.receive(9)
        node.let_expire("late", 9)
        node.reserve("SO-1", "MUG", 9, state="paid")
        node.step("late", "pay", expect=[409])
        node.step("SO-1", "ship", id="parcel", lines=lines(4))
        node.step("SO-1", "return", id="broken", lines=lines(1), restock=False)
        node.step("SO-1", "cancel", id="dropped", lines=lines(2), refund=True, restock=False)
        node.change_stock("counts", "MUG", on_hand=2)
        told = holdfast("explain", "--reservation", "SO-1", "--url", node.url).stdout
        for part in ("4 shipped, 5 still held", "1 returned, not restocked", "2 refunded and written off",
                     "It is at risk: main is 1 short of MUG"):
            self.assertIn(part, told)
        self.assertIn("paid too late", holdfast("explain", "--reservation", "late", "--url", node.url).stdout)


class FilterTest(ShopCase):
    def test_low_and_short_stock_is_found_before_and_after_a_checkpoint(self):
        node = self.node
        for sku, low_at in (("CUP", 5), ("JUG", 4), ("MUG", 5), ("POT", -1)):
            node.receive(5, sku)
            node.change_stock("policies", sku, low_at=low_at)
        node.reserve("SO-1", "POT", 5)
        node.change_stock("counts", "POT", on_hand=4)

        for _ in range(2):
            self.assertEqual(listed(node, "/v1/stock?only=low&limit=1", "sku"), ["CUP", "MUG"])
            self.assertEqual(listed(node, "/v1/stock?only=low&search=mu", "sku"), ["MUG"])
            self.assertEqual(listed(node, "/v1/stock?only=short", "sku"), ["POT"])
            node.restart()
        node.receive(1, "CUP")
        node.reserve("SO-2", "JUG", 1)
        self.assertEqual(listed(node, "/v1/stock?only=low", "sku"), ["JUG", "MUG"])
        self.assertEqual(listed(node, "/v1/stock/shortfalls?sku=POT", "reservations"), [["SO-1"]])
        self.assertEqual(listed(node, "/v1/stock/shortfalls?sku=MUG", "reservations"), [])
        for query in ("only=high", "only=low&sku=MUG"):
            self.assert_refused(node.send("GET", f"/v1/stock?{query}"), 400, "invalid")

    def test_deliveries_are_listed_across_skus(self):
        node = self.node
        node.expect_delivery("late", 1, expected_at=from_now(days=-1))
        node.expect_delivery("undated", 1)
        node.expect_delivery("soon", 1, "CUP", expected_at=from_now(days=1))
        node.receive(1, "JUG")
        for _ in range(2):
            self.assertEqual(listed(node, "/v1/stock/deliveries?limit=1", "delivery"),
                             ["soon", "late", "undated"])
            self.assertEqual(listed(node, "/v1/stock/deliveries?overdue=true", "sku"), ["MUG"])
            node.restart()

    def test_every_search_gives_the_same_orders_newest_first(self):
        node = self.node
        node.receive(100)
        node.receive(100, "CUP")
        for number in range(12):
            node.reserve(f"SO-{number}", "MUG" if number % 3 else "CUP", 1, customer=f"C-{number % 2}",
                         state="paid" if number % 4 else "cart")
        node.step("SO-1", "edit", id="more", lines=lines(2))
        for query in ("", "sku=MUG&", "customer=C-1&", "state=cart&", "sku=CUP&state=paid&"):
            oldest_first = listed(node, f"/v1/reservations?{query}limit=100", "id")
            self.assertTrue(oldest_first)
            for limit in (1, 5):
                newest_first = listed(node, f"/v1/reservations?{query}newest_first=true&limit={limit}", "id")
                self.assertEqual(newest_first, oldest_first[::-1], query)


class NodeTest(IntegrationCase):
    def test_activity_tells_carts_from_orders_and_counts_every_refusal(self):
        node = self.start("[limits]\ncustomer_rate = 0.001\ncustomer_burst = 1\n")
        node.receive(5)
        node.receive(5, "CUP")

        def outcomes():
            return node.call("GET", "/v1/stock/activity?sku=MUG&sku=CUP")["nodes"][0]["outcomes"]

        outcomes()
        node.put_cart("basket", 1, lines(2) + lines(1, "CUP"), channel="web")
        node.reserve("left", "MUG", 1, state="cart")
        for step in ("order", "order", "pay"):
            node.step("basket", step)
        node.reserve("SO-1", "CUP", 2, customer="C-1")
        self.assertEqual(node.refusal("SO-2", "CUP", 1, customer="C-1"), "rate_limited")
        self.assertEqual(node.refusal("SO-3", "CUP", 9), "sold_out")
        node.join_wait_list("SO-4", quantity=9)
        self.assertEqual(pick(outcomes(), "carts", "orders", "waitlisted", "limited", "channels"),
                         (2, 2, 1, 1, [{"channel": None, "units": 2}, {"channel": "web", "units": 3}]))
        # A `busy` that was tried again counts too.
        self.assertGreaterEqual(outcomes()["refused"], 1)

    def test_a_stopped_node_is_listed_until_it_is_back(self):
        first, second = self.start_pair()

        def stopped():
            return [each["name"] for each in first.call("GET", "/v1/cluster")["stopped"]]

        second.stop()
        self.eventually(stopped, ["b"])
        second.start()
        self.eventually(stopped, [])

    def test_a_pass_that_cannot_be_stored_is_still_told(self):
        node = self.start("[reconciler]\ninterval_ms = 3_600_000\n")
        self.assertTrue(node.call("POST", "/v1/reconciliation")["stored"])
        with closing(sqlite3.connect(node.data / "ledger.db", timeout=60, isolation_level=None)) as ledger:
            ledger.execute("CREATE TRIGGER jam BEFORE INSERT ON reconciliations "
                           "BEGIN SELECT raise(ABORT, 'jammed'); END")
            unstored = node.call("POST", "/v1/reconciliation")
            self.assertFalse(unstored["stored"])
            self.assertEqual(node.call("GET", "/v1/reconciliation"), unstored)
            ledger.execute("DROP TRIGGER jam")
        node.call("POST", "/v1/reconciliation")
        self.assertTrue(node.call("GET", "/v1/reconciliation")["stored"])
