"""Setting up a sale, watching it and ending it."""

from console_case import ConsoleCase, from_now


class SaleTest(ConsoleCase):
    def setUp(self):
        super().setUp()
        for sku in ["TEE-L", "TEE-M"]:
            self.node.receive(10, sku)

    def sale(self):
        return self.node.call("GET", "/v1/sales/drop")

    def test_a_sale_is_set_up_with_its_skus_windows_cap_and_quotas(self):
        self.visit("/sales")
        self.see("No sales")
        self.press("New sale")
        self.choose("opens", "2126-06-18T17:30")
        self.choose("closes", "2126-06-18T09:00")
        self.confirm(name="drop", skus="TEE-M \n\nTEE-XL", cap="2")
        self.see("A window must close after it opens")
        self.choose("closes", "2126-06-18T19:30")
        self.confirm()
        self.see("There is no SKU “TEE-XL”")
        self.press("Add a window")
        self.choose("opens", "2126-06-19T05:30", within=".row:last-child")
        self.confirm(skus="TEE-M\nTEE-L")
        self.see_outcome("Not open yet")
        self.assertEqual([self.sale()[field] for field in ("skus", "per_customer", "windows")], [
            ["TEE-L", "TEE-M"], 2,
            [{"opens_at": "2126-06-18T12:00:00.000Z", "closes_at": "2126-06-18T14:00:00.000Z"},
             {"opens_at": "2126-06-19T00:00:00.000Z", "closes_at": None}]])

        self.press("Set quotas")
        self.press("Add a channel")
        self.confirm(channel="web", units="11")
        self.see_outcome("The quotas add up to more than is available")
        self.confirm(units="6", keep="4")
        self.eventually(lambda: self.rows("SKUs", "SKU", "Quotas"),
                        [["TEE-L", "web\xa06"], ["TEE-M", "None"]])

        self.visit("/sales")
        self.submit("New sale", name="drop", skus="TEE-M")
        self.see("There is a sale “drop” already")

    def test_a_change_leaves_the_rest_as_it_was(self):
        before = self.node.define("sales/drop", sku="TEE-M", channel="web",
                                  opens_at="2020-01-01T00:00:07.250Z")
        self.visit("/sale", name="drop")
        self.submit("Change", cap="3")
        self.eventually(lambda: self.facts("Rules", "Each customer"), ["3"])
        self.assertEqual(self.sale(), before | {"per_customer": 3})

    def test_the_live_page_follows_the_night(self):
        node = self.node
        node.define("sales/drop", skus=["TEE-L", "TEE-M"], closes_at=from_now(hours=3))
        self.visit("/sale", name="drop")
        self.see("Closes in 3 h")
        self.see("while watched")
        node.reserve("SO-1", "TEE-M", 9, channel="web", state="paid")
        node.reserve("SO-2", "TEE-L", 3, channel="app", state="cart")
        node.reserve("SO-3", "TEE-L", 1, channel="mall", state="cart")
        node.step("SO-2", "order")
        node.join_wait_list("SO-4", "TEE-M", 2)
        self.eventually(lambda: self.facts("Figures", "Units left", "In carts", "Awaiting payment",
                                           "Paid, to ship", "Units on the wait-list"),
                        ["7", "1", "3", "9", "2"])
        self.eventually(lambda: self.rows("Channels", "Channel", "Units", "Share"),
                        [["web", "9", "75%"], ["app", "3", "25%"]])

    def test_the_live_page_takes_more_skus_than_fit_in_an_address(self):
        skus = [f"{number:02}{'帽' * 42}" for number in range(50)]
        for sku in skus:
            self.node.receive(2, sku)
        self.node.define("sales/drop", skus=skus)
        self.visit("/sale", name="drop")
        self.see("while watched")
        for sku in (skus[0], skus[-1]):
            self.node.reserve(sku, sku, 1, channel="web")
        self.eventually(lambda: self.facts("Figures", "Units left"), ["98"])
        self.eventually(lambda: self.rows("Channels", "Channel", "Units"), [["web", "2"]])

    def test_ending_a_sale_stops_its_skus_or_frees_them(self):
        self.node.define("sales/drop", sku="TEE-M", windows=[{"opens_at": from_now(hours=-1)},
                                                             {"opens_at": from_now(days=1)}])
        self.visit("/sale", name="drop")
        self.submit("End sale")
        self.see_outcome("Done: close the sale drop")
        self.see("Closed", within=".page-header")
        self.assertEqual(self.node.refusal("SO-1", "TEE-M", 1), "sale_closed")

        self.press("End sale", within="main")
        self.choose("how", "remove")
        self.confirm()
        self.see_outcome("No sales")
        self.node.reserve("SO-1", "TEE-M", 1)
