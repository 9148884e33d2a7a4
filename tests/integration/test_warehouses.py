"""Warehouses that do not sell, or sell to some, and a request's own choice among them."""

from integration_case import ShopCase, lines, pick


def places(reservation):
    return {(line["sku"], line["warehouse"]): line["held"] for line in reservation["lines"] if line["held"]}


class WarehouseTest(ShopCase):
    def test_a_closed_warehouse_sells_through_neither_door_until_it_opens(self):
        node = self.node
        node.receive(6)
        node.reserve("before", "MUG", 1, state="cart")
        node.define("warehouses/main", sells=False)
        node.restart()
        self.assertEqual(node.refusal("SO-1", "MUG", 1), "sold_out")
        with node.door() as door:
            self.assertEqual([door.say("HF.RESERVE SO-1 LINES MUG 1"), door.say("HF.SELLABLE MUG")],
                             ["+sold_out", ":0"])
        node.step("before", "cancel")
        self.assertEqual(pick(node.stock(), "on_hand", "unsellable", "available"), (6, 6, 0))
        node.define("warehouses/main")
        node.reserve("SO-1", "MUG", 6)

    def test_edits_and_a_late_payment_keep_to_the_requests_warehouses(self):
        node = self.node
        for warehouse, units in (("lyon", 2), ("ohio", 50), ("porto", 1)):
            node.receive(units, warehouse=warehouse)
        region = ["porto", "lyon"]
        self.assertEqual(node.reserve("SO-1", "MUG", 1, warehouses=region)["warehouses"], region)
        self.assertEqual(node.step("SO-1", "edit", (409,), id="e", lines=lines(4))["code"], "sold_out")
        self.assertEqual(places(node.step("SO-1", "edit", id="e", lines=lines(2))),
                         {("MUG", "porto"): 1, ("MUG", "lyon"): 1})

        node.reserve("SO-2", "MUG", 1, warehouses=region, ttl_ms=1, expect=(200, 201, 409))
        self.eventually(lambda: node.state_of("SO-2"), "expired")
        node.reserve("SO-3", "MUG", 1, warehouses=region)
        self.assertEqual(node.step("SO-2", "pay", (409,))["code"], "refund_due")

    def test_one_warehouse_passes_over_those_that_the_channel_may_not_use(self):
        node = self.node
        for warehouse, skus in (("a", ["MUG"]), ("b", ["MUG", "TEA"]), ("c", ["MUG", "TEA"])):
            for sku in skus:
                node.receive(3, sku, warehouse=warehouse)
        node.define("warehouses/b", channels=["trade"])
        for channel, warehouse in (("web", "c"), ("trade", "b")):
            order = node.call("POST", "/v1/reservations", {"id": channel, "channel": channel,
                                                           "one_warehouse": True,
                                                           "lines": lines(1) + lines(1, "TEA")})
            self.assertEqual(places(order), {("MUG", warehouse): 1, ("TEA", warehouse): 1})
        found = node.call("GET", "/v1/reservations?warehouse=b")["items"]
        self.assertEqual([each["id"] for each in found], ["trade"])

    def test_a_sale_made_elsewhere_leaves_a_quarantine_alone(self):
        node = self.node
        node.receive(1)
        node.define("warehouses/damaged", sells=False)
        node.receive(5, warehouse="damaged")
        node.reserve("SO-1", "MUG", 3, state="paid", already_sold=True)
        self.assertEqual(pick(node.stock(), "unsellable", "paid", "shortfall"), (5, 3, 2))

    def test_a_refused_transfer_says_what_stands_in_the_way(self):
        node = self.node
        node.receive(10)
        node.change_stock("policies", "MUG", safety=2, quotas={"web": {"units": 5}})
        move = {"id": "t", "sku": "MUG", "from": "main", "to": "shop", "quantity": 4}
        self.assertRegex(node.call("POST", "/v1/stock/transfers", move, (409,))["detail"], "quota")

    def test_a_misspelt_name_creates_nothing_through_either_door(self):
        node = self.node
        node.define("warehouses/north")
        after = node.cursor()
        with node.door() as door:
            for command in ("HF.ADJUST po MUG 1", "HF.ADJUST po MUG 1 WAREHOUSE nroth"):
                self.assertRegex(door.say(command), "^-UNKNOWN_WAREHOUSE ")
        self.assert_refused(node.request("GET", "/v1/stock?sku=MUG"), 404, "unknown_sku")
        self.assertEqual(node.events(after), [])

    def test_bad_choices_are_refused(self):
        self.node.receive(1)
        for fields in ({"warehouses": "main"}, {"warehouses": [None]}, {"warehouses": [""]},
                       {"one_warehouse": 1}, {"preorder": "yes"}):
            with self.subTest(fields):
                self.assertEqual(self.node.refusal("SO-1", "MUG", 1, **fields), "invalid")
