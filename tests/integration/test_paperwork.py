"""Changes that are reported after they happened, and parcels that never left."""

import contextlib
import sqlite3

from integration_case import ShopCase, from_now, kinds, lines, pick


class PaperworkTest(ShopCase):
    def test_whatever_a_count_has_seen_is_not_applied_again(self):
        node = self.node
        node.receive(10, at=from_now(days=-3))
        for name in ("back", "broken"):
            node.reserve(name, "MUG", 2, state="paid")
        node.step("back", "ship", at=from_now(days=-2))
        node.change_stock("counts", "MUG", on_hand=12, as_of=from_now(hours=-1))
        before_the_count = from_now(days=-1)

        node.receive(5, at=before_the_count)
        node.step("back", "return", id="r", lines=lines(2), at=before_the_count)
        node.step("broken", "cancel", refund=True, restock=False, at=before_the_count)
        stock = node.change_stock("transfers", "MUG", quantity=1, at=before_the_count,
                                  **{"from": "main", "to": "shop"})
        self.assertEqual([pick(each, "warehouse", "on_hand", "paid") for each in stock["warehouses"]],
                         [("main", 12, 0), ("shop", 1, 0)])

    def test_a_voided_parcel_outlasts_a_crash_and_leaves_returns_alone(self):
        node = self.node
        node.receive(5)
        node.reserve("SO-1", "MUG", 3, state="paid")
        node.step("SO-1", "ship", id="label-1")
        node.step("SO-1", "return", id="r", lines=lines(1))
        self.assertEqual(node.step("SO-1", "unship", (409,), id="void", lines=lines(3))["code"], "too_many")
        node.step("SO-1", "unship", id="void")
        node.restart()

        for step, name in (("unship", "void"), ("ship", "label-1")):
            line = node.step("SO-1", step, id=name)["lines"][0]
            self.assertEqual(pick(line, "held", "shipped", "returned"), (2, 1, 1))
        with node.door() as door:
            self.assertRegex(door.say("HF.SHIP SO-1"), "^-INVALID ")
        self.assertEqual(node.step("SO-1", "ship", id="label-2")["state"], "shipped")
        self.assertEqual(kinds(node.history_of("SO-1"))[-2], "reservation.unshipped")
        self.assertEqual(node.stock()["on_hand"], 3)

    def test_sql_has_each_movements_channel_and_time_as_the_api_does(self):
        node = self.node
        arrived, left = "2020-03-01T08:00:00.000Z", "2020-03-31T23:59:59.999Z"
        node.receive(5, at=arrived)
        node.reserve("SO-1", "MUG", 1, state="paid", channel="web")
        node.step("SO-1", "ship", at=left)
        node.step("SO-1", "unship", id="void")
        movements = node.call("GET", "/v1/movements")["items"]
        self.assertEqual([pick(each, "channel", "happened_at") for each in movements],
                         [(None, arrived), ("web", movements[1]["at"]), ("web", left), ("web", left)])
        with contextlib.closing(sqlite3.connect(node.data / "ledger.db", timeout=60)) as ledger:
            rows = list(ledger.execute("SELECT channel, happened_at, at FROM movements ORDER BY position"))
        self.assertEqual([(channel, happened == at) for channel, happened, at in rows],
                         [(None, False), ("web", True), ("web", False), ("web", False)])

    def test_an_edit_reopens_a_paid_order_that_holds_nothing(self):
        node = self.node
        node.receive(9, "CAP")
        one = lines(1, "CAP")
        for name in ("sent", "swapped", "refunded"):
            node.reserve(name, "CAP", 1, state="paid")
        node.step("sent", "ship")
        node.step("swapped", "cancel", id="line", lines=one, refund=True)
        node.step("refunded", "cancel", refund=True)
        node.restart()
        self.assertEqual(node.step("sent", "edit", (409,), id="plain", lines=one)["code"], "wrong_state")
        for name in ("sent", "swapped"):
            self.assertEqual(node.step(name, "edit", id="more", lines=one, reopen=True)["state"], "paid")
        self.assertEqual(node.step("refunded", "edit", (409,), id="more", lines=one, reopen=True)["code"],
                         "cancelled")
        self.assertEqual(pick(node.stock("CAP"), "on_hand", "paid"), (8, 2))

    def test_bad_times_are_refused(self):
        node = self.node
        node.receive(5)
        node.reserve("SO-1", "MUG", 1, state="paid")
        move = {"id": "x", "sku": "MUG", "from": "main", "to": "shop", "quantity": 1}
        for path, body in (("stock/adjustments", {"id": "x", "sku": "MUG", "delta": 1}),
                           ("stock/transfers", move),
                           ("reservations/SO-1/cancel", {"refund": True, "restock": False})):
            for at in (from_now(hours=1), "yesterday", 5):
                with self.subTest(f"{path} at {at}"):
                    reply = node.request("POST", f"/v1/{path}", body | {"at": at})
                    self.assert_refused(reply, 400, "invalid")
        self.assertEqual(node.step("SO-1", "cancel", (400,), refund=True, at=from_now())["code"], "invalid")
        self.assertEqual(node.step("SO-1", "unship", (400,))["code"], "invalid")
