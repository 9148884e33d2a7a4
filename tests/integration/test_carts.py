"""A cart that the shop sets whole."""

from concurrent.futures import ThreadPoolExecutor

from integration_case import ShopCase, kinds, lines, pick


class CartTest(ShopCase):
    def setUp(self):
        super().setUp()
        self.node.receive(50)

    def test_changes_that_race_end_with_the_highest_revision(self):
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda revision: self.node.put_cart("c", revision, lines(revision)),
                          [7, 30, 2, 19, 1, 29, 11, 23, 30, 5]))
        self.assertEqual(self.node.read("c")["revision"], 30)
        self.assertEqual(self.node.stock()["cart"], 30)

    def test_its_events_tell_its_life(self):
        node = self.node
        node.put_cart("c", 1, lines(2))
        node.put_cart("c", 2, [])
        node.put_cart("c", 3, lines(1), ttl_ms=1, expect=(200, 409))
        self.eventually(lambda: node.state_of("c"), "expired")
        node.restart()
        node.put_cart("c", 4, lines(1), customer="u1")
        node.step("c", "order", revision=4)
        node.put_cart("c", 5, lines(3), reopen=True)
        history = node.history_of("c")
        self.assertEqual([(kind.removeprefix("reservation."), event["data"]["revision"])
                          for kind, event in zip(kinds(history), history)],
                         [("cart", 1), ("edited", 2), ("edited", 3), ("expired", 3), ("cart", 4),
                          ("ordered", 4), ("cart", 5)])
        self.assertEqual(history, [event for event in node.events() if event["subject"] == "c"])
        self.assertEqual(pick(node.stock(), "cart", "ordered"), (3, 0))

    def test_signing_in_moves_the_allowance_to_the_customer(self):
        node = self.node
        node.define("sales/drop", sku="MUG", per_customer=2)
        node.put_cart("c", 1, lines(2), customer="guest")
        node.put_cart("c", 2, lines(2), customer="u1")
        self.assertEqual(node.refusal("more", "MUG", 1, customer="u1"), "limit_reached")
        node.reserve("other", "MUG", 2, customer="guest")

    def test_options_stay_until_they_are_set_again(self):
        node = self.node
        node.receive(1, warehouse="kiosk")
        node.put_cart("c", 1, lines(1), warehouses=["kiosk"], one_warehouse=True)
        self.assertEqual(node.put_cart("c", 2, lines(2), (409,))["code"], "sold_out")
        cart = node.put_cart("c", 2, lines(2), warehouses=[])
        self.assertEqual(pick(cart, "warehouses", "one_warehouse"), (None, True))

    def test_it_may_change_more_often_than_a_reservation_has_steps(self):
        for revision in range(1, 1011):
            self.node.put_cart("c", revision, lines(1 + revision % 3))
        self.node.step("c", "edit", id="one more", lines=lines(9))

    def test_bad_ones_are_refused(self):
        good = {"revision": 1, "lines": lines(1)}
        for fault in ({"revision": None}, {"revision": "1"}, {"revision": 1.5}, {"revision": 2**53 + 1},
                      {"lines": None}, {"lines": lines(0)}, {"state": "paid"}, {"wait_ms": 5}, {"ttl_ms": 0},
                      {"reopen": "yes"}):
            with self.subTest(fault):
                reply = self.node.request("PUT", "/v1/reservations/c", good | fault)
                self.assert_refused(reply, 400, "invalid")
        self.assertEqual(self.node.put_cart("c", 2**53, [])["revision"], 2**53)
