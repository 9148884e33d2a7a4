"""The list of SKUs."""

from console_case import ConsoleCase, wait_for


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
