"""Kits: SKUs that stand for others."""

from integration_case import ShopCase, lines, pick


def held(reservation):
    return {line["sku"]: line["held"] for line in reservation["lines"]}


class KitTest(ShopCase):
    def setUp(self):
        super().setUp()
        self.node.receive(9, "PEN")
        self.node.receive(4, "INK")
        self.node.define("kits/DESK", components=lines(3, "PEN") + lines(1, "INK"))

    def test_a_kit_sells_through_the_redis_protocol(self):
        with self.node.door() as door:
            self.assertEqual([door.say(f"HF.RESERVE {name} LINES DESK 2") for name in ("a", "a", "b")],
                             ["+ordered", "+ordered", "+sold_out"])
            self.assertRegex(door.say("HF.ADJUST po DESK 1"), "^-INVALID .*PEN")
        self.assertEqual(self.node.sellable("sku=DESK&sku=PEN&sku=INK"), {"DESK": 1, "PEN": 3, "INK": 2})

    def test_an_order_remembers_its_kit_through_a_deletion_and_a_crash(self):
        node = self.node
        node.reserve("SO-1", "DESK", 1, state="paid")
        node.call("DELETE", "/v1/kits/DESK")
        node.restart()
        node.reserve("SO-1", "DESK", 1, state="paid", expect=(200,))
        edited = node.step("SO-1", "edit", id="more", lines=lines(2, "DESK"))
        self.assertEqual(held(edited), {"PEN": 6, "INK": 2})
        shipped = node.step("SO-1", "ship", id="parcel", lines=lines(1, "DESK"))
        self.assertEqual(held(shipped), {"PEN": 3, "INK": 1})
        self.assertEqual(pick(shipped["kits"][0], "sku", "quantity"), ("DESK", 2))
        self.assertEqual(node.refusal("SO-2", "DESK", 1), "unknown_sku")

    def test_a_kit_does_not_get_past_a_sale_on_its_component(self):
        self.node.define("sales/ink", sku="INK", per_customer=1)
        self.assertEqual(self.node.refusal("SO-1", "DESK", 2, customer="u"), "limit_reached")
        self.node.define("sales/ink", sku="INK", opens_at="2200-01-01T00:00:00Z")
        self.assertEqual(self.node.call("GET", "/v1/availability?sku=DESK")["items"],
                         [{"sku": "DESK", "sellable": 0, "opens_at": "2200-01-01T00:00:00.000Z"}])

    def test_quantities_that_multiply_past_the_limit_are_refused(self):
        self.node.define("kits/HEAP", components=lines(10**12, "PEN"))
        self.assertIn(self.node.refusal("SO-1", "HEAP", 10**12), ("invalid", "too_large"))
