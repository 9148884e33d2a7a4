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
        self.see("No row counts the units in quarantine as available")

    def test_the_history_has_every_change_and_adds_up_to_what_is_available(self):
        node = self.node
        node.receive(60, reason="PO 7")
        node.change_stock("policies", "MUG", safety=15, quotas={"web": {"units": 9}})
        node.reserve("SO-1", "MUG", 8, state="paid", channel="web")
        node.change_stock("quota-moves", "MUG", to="web", quantity=4)
        node.step("SO-1", "ship")
        node.change_stock("counts", "MUG", on_hand=52)
        node.change_stock("policies", "MUG", safety=10)
        node.change_stock("transfers", "MUG", **{"from": "main"}, to="east", quantity=5)
        node.receive(-5, warehouse="east")
        node.expect_delivery("PO-8", 20)

        self.visit("/stock", sku="MUG")
        self.eventually(lambda: self.rows("History", "What happened", "On hand", "Available"), [
            ["Delivery PO-8 to bring 20 units", "47", "37"],
            ["5 written off", "−5 → 47", "−5 → 37"],
            ["5 arrived by transfer", "+5 → 52", "+5 → 42"],
            ["5 transferred from main to east", "−5 → 47", "−5 → 37"],
            ["Safety stock set from 15 to 10", "52", "+5 → 42"],
            ["Counted 52, which changed nothing", "52", "37"],
            ["8 shippedSO-1 on web", "−8 → 52", "37"],
            ["4 of quota moved from shared to web", "60", "37"],
            ["8 ordered and paidSO-1 on web", "60", "−8 → 37"],
            ["Safety stock set from 0 to 15. Quotas set to web 9", "60", "−15 → 45"],
            ["60 receivedPO 7", "+60 → 60", "+60 → 60"]])
        self.eventually(lambda: self.facts("Figures", "Available"), ["37"])

    def test_older_pages_of_the_history_carry_the_balance(self):
        for _ in range(17):
            self.node.receive(2)
        self.visit("/stock", sku="MUG")
        self.see("+2 → 34")
        self.press("Older")
        self.node.receive(100)
        self.eventually(lambda: self.facts("Figures", "Available"), ["134"])
        self.eventually(lambda: self.rows("History", "Available"), [["+2 → 4"], ["+2 → 2"]])

    def test_a_history_that_ends_early_keeps_its_balances_and_says_why(self):
        self.node.receive(60)
        self.node.change_stock("policies", "MUG", safety=5)
        self.node.receive(2)
        self.node.change_stock("policies", "MUG", safety=7)
        self.visit("/stock", sku="MUG")
        self.see("60 received")
        self.assertNotIn("archived", self.page())

        self.rewrite_answers("/v1/stock/history", """answer.items.length = 1; answer.calls.length = 2;
                                                     answer.calls[0].safety_before = null""")
        self.see("Earlier changes are archived. They left 60 on hand.")
        self.assertEqual(self.rows("History", "What happened", "On hand", "Available"),
                         [["Safety stock set to 7", "62", "55"], ["2 received", "+2 → 62", "–"]])
        self.rewrite_answers("/v1/stock/history", "answer.items = answer.calls = []")
        self.see("No recent changes")

    def test_nodes_may_come_go_restart_and_miss_a_question(self):
        def reading(**nodes):
            none = {"carts": 0, "waitlisted": 0, "refused": 0, "limited": 0}
            return [{"name": name,
                     "outcomes": none | {"orders": count, "channels": [{"channel": "web", "units": count}]}}
                    for name, count in nodes.items()]

        self.visit()
        counted = self.script("""const readings = [...arguments];
            return import('/console/tally.js').then(({ Tally }) => {
                const tally = new Tally();
                readings.forEach((nodes) => tally.add(nodes));
                return [tally.totals.orders, tally.channels.get('web')];
            })""",
                              reading(steady=10, restarted=500, silent=300, gone=70),
                              reading(steady=14, restarted=5, silent=0, new=900),
                              reading(steady=15, restarted=6, silent=301, new=900),
                              reading(steady=15, restarted=8, silent=302, new=901))
        self.assertEqual(counted, [9, 9])

    def test_an_unknown_sku_appears_once_it_is_received(self):
        self.visit("/stock", sku="MUG")
        self.see("No such SKU")
        self.node.change_stock("adjustments", "MUG", delta=7)
        self.eventually(lambda: self.facts("Figures", "Available"), ["7"])


class BuyersTest(ConsoleCase):
    config = "[limits]\ncustomer_rate = 0.001\ncustomer_burst = 1\n"

    def test_rate_limits_count_as_refusals_and_carts_are_not_orders(self):
        self.node.receive(10**6)
        self.visit("/stock", sku="MUG")
        self.see("while watched")
        for number in range(6):
            self.node.reserve(f"cart-{number}", "MUG", 1, state="cart", customer="C-1",
                              expect=[200, 201, 429])
        self.eventually(lambda: self.texts("[aria-label=Buyers] small"),
                        ["0 while watched", "1 while watched", "5 while watched", "5 for coming too fast"])

    def test_the_chart_draws_orders_and_refusals(self):
        self.node.receive(10**6)
        self.visit("/stock", sku="MUG")
        numbers = itertools.count()

        def trade_and_look():
            self.node.reserve(f"sold-{next(numbers)}", "MUG", 1)
            self.node.reserve("refused", "MUG", 10**7, expect=[409])
            return self.script("""const chart = Chart.getChart(document.querySelector('canvas'));
                return chart?.data.datasets.filter(({ data }) => data.some(({ y }) => y > 0)).length === 2""")

        self.see("while watched")
        wait_for(trade_and_look, lambda: f"a series is flat in {self.page()!r}")
