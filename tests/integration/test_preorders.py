"""Deliveries, and the pre-orders that queue for them."""

from integration_case import ShopCase, from_now, kinds, lines, pick


class PreorderTest(ShopCase):
    def queued(self, *reservations):
        return [self.node.read(each)["lines"][0]["preordered"] for each in reservations]

    def test_the_redis_protocol_preorders_up_to_the_delivery(self):
        due = from_now(days=30)
        self.node.expect_delivery("PO-1", 3, expected_at=due)
        with self.node.door() as door:
            self.assertEqual([door.say(f"HF.RESERVE {words} LINES MUG 2")
                              for words in ("a", "a preorder", "a PREORDER", "b CART PREORDER")],
                             ["+sold_out", "+ordered", "+ordered", "+sold_out"])
            self.assertEqual([door.say("HF.PAY a"), door.say("HF.SHIP a")], ["+paid", "+not_on_hand"])
            self.assertRegex(door.say("HF.RESERVE a LINES MUG 2"), "^-ID_REUSED ")
        self.assertEqual(pick(self.node.read("a")["lines"][0], "preordered", "expected_at"), (2, due))

    def test_the_queue_keeps_its_order_through_a_crash_and_a_cancel(self):
        node = self.node
        node.expect_delivery("PO-1", 20)
        names = ["z", "m", "a", "q"]
        for name in names:
            node.reserve(name, "MUG", 2, preorder=True)
        node.step("m", "cancel")
        node.restart()
        node.receive(3, delivery="PO-1")
        self.eventually(lambda: self.queued(*names), [0, 0, 1, 2])
        self.assertEqual(pick(node.stock(), "incoming", "backordered", "available"), (17, 3, 0))
        self.assertEqual([kinds(node.history_of(name))[1:] for name in names],
                         [["reservation.arrived"], ["reservation.cancelled"], [], []])

    def test_freed_units_serve_the_queue_before_the_wait_list(self):
        node = self.node
        node.receive(2)
        node.expect_delivery("PO-1", 5)
        node.reserve("first", "MUG", 2)
        node.join_wait_list("waiter")
        node.reserve("early", "MUG", 1, preorder=True)
        node.step("first", "cancel", id="one", lines=lines(1))
        self.eventually(lambda: self.queued("early"), [0])
        self.assertEqual(node.state_of("waiter"), "waiting")
        node.step("first", "cancel")
        self.eventually(lambda: node.state_of("waiter"), "ordered")

    def test_a_cut_delivery_is_a_shortfall_until_it_is_made_good(self):
        node = self.node
        node.expect_delivery("PO-1", 4)
        node.reserve("SO-1", "MUG", 4, preorder=True)
        after = node.cursor()
        self.assertEqual(pick(node.expect_delivery("PO-1", 1), "backordered", "shortfall"), (1, 3))
        self.assertEqual(pick(node.expect_delivery("PO-2", 3), "backordered", "shortfall"), (4, 0))
        self.assertEqual(kinds(node.events(after)), ["stock.delivery_set", "stock.shortfall",
                                                     "stock.delivery_set", "stock.shortfall_cleared"])

    def test_a_repeated_receipt_lowers_its_delivery_once(self):
        self.node.expect_delivery("PO-1", 10)
        for _ in range(2):
            stock = self.node.call("POST", "/v1/stock/adjustments",
                                   {"id": "in", "sku": "MUG", "delta": 4, "delivery": "PO-1"})
            self.assertEqual(pick(stock, "on_hand", "incoming"), (4, 6))

    def test_bad_deliveries_are_refused(self):
        call = {"id": "x", "sku": "MUG", "delivery": "PO-1", "quantity": 1}
        for fault in ({"quantity": -1}, {"quantity": None}, {"delivery": None}, {"delivery": ""},
                      {"expected_at": "March"}, {"id": None}):
            with self.subTest(fault):
                reply = self.node.request("POST", "/v1/stock/deliveries", call | fault)
                self.assert_refused(reply, 400, "invalid")
        for number in range(256):
            self.node.expect_delivery(f"PO-{number}", 1)
        self.assert_refused(self.node.request("POST", "/v1/stock/deliveries", call | {"delivery": "more"}),
                            413, "too_large")
        loss = {"id": "x", "sku": "MUG", "delta": -1, "delivery": "PO-1"}
        self.assert_refused(self.node.request("POST", "/v1/stock/adjustments", loss), 400, "invalid")
