"""The lists of SKUs, deliveries, warehouses and kits."""

from selenium.webdriver.common.keys import Keys

from console_case import ConsoleCase, from_now, lines, wait_for


class StockTest(ConsoleCase):
    def skus(self):
        return self.texts("[aria-label=SKUs] tbody a")

    def test_a_bar_shows_each_part_in_proportion_and_follows_the_stock(self):
        self.visit()
        self.see("No stock yet")

        self.node.change_stock("adjustments", "MUG", delta=100)
        self.node.change_stock("policies", "MUG", safety=5)
        for state, quantity in [("cart", 10), ("ordered", 15), ("paid", 20)]:
            self.node.reserve(state, "MUG", quantity, state=state)

        columns = ["SKU", "Available", "Cart", "Ordered", "Paid", "Safety", "On hand"]
        self.eventually(lambda: self.rows("SKUs", *columns), [["MUG", "50", "10", "15", "20", "5", "100"]])
        widths = self.script("""return [...document.querySelector('.bar').children]
            .map((part) => part.getBoundingClientRect().width)""")
        self.assertEqual([round(100 * width / sum(widths)) for width in widths], [50, 10, 15, 20, 5])

        self.node.reserve("the-rest", "MUG", 50)
        self.see("Sold out", within="tbody")

    def test_search_and_paging_hold_one_page_of_a_large_catalogue(self):
        names = [f"Part-{number:04}" for number in range(5000)]
        batch = {"id": "load", "counts": [{"sku": sku, "on_hand": 1} for sku in names]}
        wait_for(lambda: all("code" not in item for item in self.node.call(
            "POST", "/v1/stock/count-batches", batch)["items"]), lambda: "some counts are still refused")

        self.visit()
        self.eventually(self.skus, names[:25])
        self.press("Next")
        self.eventually(self.skus, names[25:50])

        self.assertEqual([line.split(",")[0] for line in self.download()], ["sku", *names])

        self.fill("[type=search]", "RT-49")
        self.eventually(self.skus, names[4900:4925])
        self.press("Next")
        self.eventually(self.skus, names[4925:4950])

        self.click("[aria-label=SKUs] tbody a")
        self.see(names[4925], within="h1")
        self.browser.back()
        self.eventually(self.skus, names[4925:4950])
        self.press("Previous")
        self.eventually(self.skus, names[4900:4925])

        self.fill("[type=search]", "teapot")
        self.see("No SKU matches")

    def test_figures_past_two_to_the_53_are_exact(self):
        # It takes 10,000 of the largest receipts, so they go in one pipeline.
        receipts = [f"HF.ADJUST r{n} GRAIN {10**12} WAREHOUSE silo-{n % 10}" for n in range(10_000)]
        wait_for(lambda: all(reply.startswith(":") for reply in self.node.pipeline(receipts)), self.node.log)
        self.node.reserve("one", "GRAIN", 1)
        self.visit()
        self.eventually(lambda: self.rows("SKUs", "Available"), [["9,999,999,999,999,999"]])

    def test_everything_comes_from_the_node(self):
        self.node.change_stock("adjustments", "MUG", delta=1)
        self.visit("/stock", sku="MUG")
        self.see("while watched")
        origins = self.script(
            "return performance.getEntriesByType('resource').map((each) => new URL(each.name).origin)")
        self.assertEqual(set(origins), {self.node.url})

    def test_levels_are_set_and_low_and_short_stock_is_filtered(self):
        for sku in ["CUP", "JUG", "MUG"]:
            self.node.receive(10, sku)
        self.node.reserve("SO-1", "JUG", 10)
        self.node.receive(-1, "JUG")
        self.visit("/stock", sku="MUG")
        self.submit("Set levels", safety="3", low_at="7")
        self.see_outcome("Done: keep 3 units of MUG in main as safety stock, and call it low at 7")
        self.eventually(lambda: self.rows("Warehouses", "Warehouse", "Available"), [["mainLowLow at 7", "7"]])

        self.visit()
        for only, found in [("low", "MUG"), ("short", "JUG")]:
            self.choose("only", only)
            self.eventually(self.skus, [found])
        self.assertEqual(self.download()[1:], ["JUG,main,9,0,0,0,10,0,1,0,0,0"])

    def test_a_delivery_is_expected_flagged_when_overdue_and_received(self):
        self.node.expect_delivery("PO-1", 9, "CUP", expected_at=from_now(days=3))
        self.node.receive(1)
        self.visit("/deliveries")
        self.submit("Expect delivery", sku="MUG")
        self.choose("due", "2020-01-02T17:30")
        self.confirm(delivery="PO-2", units="50")
        self.see_outcome("Done: expect 50 units")
        self.eventually(lambda: self.texts("tbody .badge"), ["Overdue"])

        self.click("[name=overdue]")
        self.eventually(lambda: self.rows("Deliveries", "SKU", "To come"), [["MUG", "50"]])
        self.assertEqual(self.download()[1:], ["MUG,main,PO-2,50,2020-01-02T12:00:00.000Z"])
        self.submit("Receive", units="30")
        self.eventually(lambda: self.rows("Deliveries", "SKU", "To come"), [["MUG", "20"]])
        self.visit("/stock", sku="MUG")
        self.submit("Receive", units="1")
        self.see("A delivery is expected here", within=".doubts")
        self.assertEqual(self.stock("MUG")["on_hand"], 31)

    def test_a_warehouse_is_added_filled_by_a_transfer_and_taken_off_sale(self):
        self.node.receive(10)
        self.visit("/warehouses")
        self.eventually(lambda: self.rows("Without rules", "Warehouse"), [["main"]])
        self.submit("New warehouse", name="van ", channels="web\napp", priority="-2")
        self.eventually(lambda: self.rows("Warehouses", "Warehouse", "Channels", "Priority"),
                        [["van", "app, web", "-2"]])

        self.visit("/stock", sku="MUG")
        self.submit("Transfer", to="van", units="4")
        self.agree("MUG is not stocked in “van” yet")
        self.see_outcome("Done: transfer 4 units")
        self.visit("/warehouses")
        self.press("Change", within="[aria-label=Warehouses]")
        self.click("[name=sells]")
        self.confirm()
        self.agree("goes off sale at once")
        self.eventually(lambda: self.stock("MUG")["unsellable"], 4)
        self.submit("Remove rules")
        self.see_outcome("Transfer them first")

    def test_a_kit_is_made_changed_and_removed(self):
        for sku in ["CUP", "MUG"]:
            self.node.receive(10, sku)
        self.visit("/kits")
        self.submit("New kit", name="SET", sku="MGU", units="2")
        self.see("There is no SKU “MGU”")
        self.confirm(sku="MUG")
        self.eventually(lambda: self.rows("Kits", "Kit", "Components"), [["SET", "2 × MUG"]])
        self.press("Change")
        self.press("Add a component")
        self.type("CUP", Keys.ENTER)
        self.eventually(lambda: self.texts("[aria-label=Kits] .links span"), ["2 × MUG", "1 × CUP"])
        self.assertEqual(self.node.call("GET", "/v1/kits/SET")["components"], lines(2) + lines(1, "CUP"))
        self.submit("Remove")
        self.see("No kits")
