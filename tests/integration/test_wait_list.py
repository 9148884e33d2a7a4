"""The wait-list, and sales of several SKUs."""

from concurrent.futures import ThreadPoolExecutor

from integration_case import A_DAY_MS, ShopCase, from_now, kinds, pick


class WaitListTest(ShopCase):
    def setUp(self):
        super().setUp()
        self.node.change_stock("counts", "MUG", on_hand=0)

    def test_the_redis_protocol_joins_it_and_learns_the_outcome_by_repeating(self):
        join = f"HF.RESERVE w CART WAIT {A_DAY_MS} LINES MUG 1"
        with self.node.door() as door:
            self.assertEqual([door.say(each) for each in (join, join, "HF.ORDER w", "HF.PAY w")],
                             ["+waiting"] * 4)
            for words in ("WAIT 0", "WAIT soon", "WAIT", "WAIT 9 PREORDER", "WAIT 9 WAREHOUSE main"):
                self.assertRegex(door.say(f"HF.RESERVE x {words} LINES MUG 1"), "^-INVALID ")
            door.say("HF.ADJUST po MUG 1")
            self.eventually(lambda: door.say(join), "+cart")

    def test_places_close_up_and_outlast_a_crash(self):
        node = self.node
        names = list("edcba")
        self.assertEqual([node.join_wait_list(name) for name in names], [1, 2, 3, 4, 5])
        node.step("d", "cancel")
        node.restart()
        self.assertEqual([node.read(name)["place"] for name in names], [1, None, 2, 3, 4])
        node.receive(2)
        self.eventually(lambda: [node.read(name)["place"] for name in names], [None, None, None, 1, 2])
        found = node.call("GET", "/v1/reservations?sku=MUG&state=waiting")["items"]
        self.assertEqual([pick(each, "id", "waiting_for") for each in found],
                         [(name, {"sku": "MUG", "quantity": 1}) for name in "ba"])

    def test_a_unit_goes_down_the_line_as_each_hold_expires(self):
        node = self.node
        for name in "abc":
            node.join_wait_list(name, ttl_ms=1)
        node.join_wait_list("last")
        after = node.cursor()
        node.receive(1)
        self.eventually(lambda: node.state_of("last"), "ordered")
        offers = [event["subject"] for event in node.events(after) if event["cause"] == "offer"]
        self.assertEqual(offers, ["a", "b", "c", "last"])

    def test_newcomers_who_never_stop_asking_get_none_of_the_waiters_units(self):
        node = self.node
        for number in range(20):
            node.join_wait_list(f"w{number}")
        with ThreadPoolExecutor(1) as pool:
            grabs = pool.submit(node.pipeline, [f"HF.RESERVE bot{n} LINES MUG 1" for n in range(20_000)])
            for _ in range(20):
                node.receive(1)
            self.assertNotIn("+ordered", grabs.result())
        self.eventually(lambda: pick(node.stock(), "waiting", "ordered"), (0, 20))

    def test_a_waiter_gets_only_what_its_channel_may_take(self):
        node = self.node
        node.define("warehouses/trade", channels=["b2b"])
        node.join_wait_list("retail", channel="web")
        node.join_wait_list("dealer", channel="b2b")
        node.receive(2, warehouse="trade")
        self.eventually(lambda: node.state_of("dealer"), "ordered")
        self.assertEqual(node.read("retail")["place"], 1)
        node.define("warehouses/trade")
        self.eventually(lambda: node.state_of("retail"), "ordered")

    def test_waiting_for_one_size_uses_up_a_drops_allowance(self):
        node = self.node
        node.receive(5, "CUP")
        node.define("sales/drop", skus=["MUG", "CUP"], per_customer=1)
        node.join_wait_list("first-choice", customer="u")
        node.restart()
        self.assertEqual(node.refusal("second-choice", "CUP", 1, customer="u"), "limit_reached")
        node.step("first-choice", "cancel")
        node.reserve("second-choice", "CUP", 1, customer="u")

    def test_a_waiter_is_served_after_the_sale_has_closed(self):
        node = self.node
        node.join_wait_list("w", state="cart")
        node.define("sales/drop", sku="MUG", windows=[{"closes_at": from_now(hours=-1)}])
        self.assertEqual(node.refusal("late", "MUG", 1, wait_ms=A_DAY_MS), "sale_closed")
        node.receive(1)
        self.eventually(lambda: kinds(node.history_of("w")), ["reservation.waiting", "reservation.cart"])
