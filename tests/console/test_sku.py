"""A SKU's page."""

import itertools

from console_case import ConsoleCase, wait_for


class SkuTest(ConsoleCase):
    def test_it_shows_warehouses_quotas_and_buckets(self):
        self.node.change_stock("adjustments", "PHONE", warehouse="east", delta=1000)
        self.node.change_stock("adjustments", "PHONE", warehouse="west", delta=200)
        self.node.change_stock("policies", "PHONE", warehouse="east", buckets=3,
                               quotas={"jd": {"units": 300, "keep": 250}, "web": {"units": 400}})
        self.node.reserve("SO-1", "PHONE", 2, channel="web")

        self.visit("/stock", sku="PHONE")
        self.eventually(lambda: self.facts("Figures", "Available", "Ordered"), ["1,198", "2"])
        self.assertEqual(self.rows("Warehouses", "Warehouse", "Available"),
                         [["east", "998"], ["west", "200"]])
        self.assertEqual(self.rows("Channel quotas", "Unsold"), [["300"], ["398"], ["300"], ["200"]])
        self.see("Lends above 250", within="[aria-label='Channel quotas']")
        self.eventually(lambda: self.rows("Buckets by node", "Buckets"), [["3"]])

    def test_its_figures_add_up_with_a_quarantine_and_backorders(self):
        self.node.change_stock("deliveries", "MUG", delivery="PO-1", quantity=9)
        self.node.call("PUT", "/v1/warehouses/quarantine", {"sells": False})
        self.node.change_stock("adjustments", "MUG", warehouse="quarantine", delta=3,
                               at="2020-01-02T12:00:00Z")
        self.node.reserve("SO-1", "MUG", 2, preorder=True)
        self.node.reserve("SO-2", "MUG", 4, wait_ms=10**7, expect=[409])

        self.visit("/stock", sku="MUG")
        self.eventually(lambda: self.facts("Figures", "On hand", "Unsellable", "Ordered", "Incoming",
                                           "Backordered", "Waiting"), ["3", "3", "2", "9", "2", "4"])
        self.assertEqual(self.rows("Warehouses", "Warehouse", "Unsellable", "Backordered"),
                         [["mainSold out", "0", "2"], ["quarantineNot for sale", "3", "0"]])
        self.see("Jan 2020", within="[aria-label='History']")

    def test_history_is_newest_first_and_pages_back(self):
        for delta in range(1, 18):
            self.node.change_stock("adjustments", "MUG", delta=delta)
        self.visit("/stock", sku="MUG")
        self.eventually(lambda: self.rows("History", "Units"), [[str(units)] for units in range(17, 2, -1)])
        self.press("Older")
        self.eventually(lambda: self.rows("History", "Units"), [["2"], ["1"]])

    def test_the_chart_draws_sales_and_refusals(self):
        self.node.change_stock("adjustments", "MUG", delta=10**6)
        self.visit("/stock", sku="MUG")
        numbers = itertools.count()

        def trade_and_look():
            self.node.reserve(f"sold-{next(numbers)}", "MUG", 1)
            self.node.reserve("refused", "MUG", 10**7, expect=[409])
            return self.script("""const chart = Chart.getChart(document.querySelector('canvas'));
                return chart?.data.datasets.filter(({ data }) => data.some(({ y }) => y > 0)).length === 2""")

        self.see("while watched")
        wait_for(trade_and_look, lambda: f"a series is flat in {self.page()!r}")

    def test_counters_may_restart_and_nodes_may_come_and_go(self):
        def reading(**nodes):
            return {"nodes": [{"name": name, "sold": sold, "refused": refused}
                              for name, (sold, refused) in nodes.items()]}

        self.visit()
        counts = self.script(
            "return import('/console/activity.js').then((module) => module.countBetween(...arguments))",
            reading(steady=(10, 1), restarted=(500, 0), gone=(70, 70)),
            reading(steady=(14, 3), restarted=(5, 1), new=(900, 900)))
        self.assertEqual(counts, {"sold": 9, "refused": 3})

    def test_an_unknown_sku_appears_once_it_is_received(self):
        self.visit("/stock", sku="MUG")
        self.see("No such SKU")
        self.node.change_stock("adjustments", "MUG", delta=7)
        self.eventually(lambda: self.facts("Figures", "Available"), ["7"])
