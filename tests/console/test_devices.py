"""By keyboard alone, and on a phone."""

from selenium.webdriver.common.keys import Keys

from console_case import ConsoleCase, from_now, lines

PHONE = (360, 740)
TAB_STOPS_MAX = 20


class DeviceTest(ConsoleCase):
    def tab_to(self, label):
        for _ in range(TAB_STOPS_MAX):
            self.type(Keys.TAB)
            if self.focused() == label:
                return
        self.fail(f"Tab does not reach {label!r}")

    def test_the_keyboard_finds_a_sku_and_receives_it(self):
        for sku in ["CUP", "MUG"]:
            self.node.change_stock("adjustments", sku, delta=10)
        self.visit()
        self.see("MUG")
        self.type("/", "mu")
        self.eventually(lambda: self.rows("SKUs", "SKU"), [["MUG"]])
        self.tab_to("MUG")

        # A refresh that adds a row above must leave the focus where it is.
        self.node.change_stock("adjustments", "EMU", delta=1)
        self.eventually(lambda: self.rows("SKUs", "SKU"), [["EMU"], ["MUG"]])
        self.assertEqual(self.focused(), "MUG")

        self.type(Keys.ENTER)
        self.eventually(lambda: self.facts("Figures", "Available"), ["10"])
        self.tab_to("Receive")
        self.type(Keys.ENTER)
        self.eventually(self.focused, "units")
        self.type("5", Keys.ENTER)
        self.see_outcome("Done")
        self.eventually(lambda: self.facts("Figures", "Available"), ["15"])
        self.eventually(self.focused, "Receive")

    def test_nothing_scrolls_sideways_on_a_phone(self):
        name = "W" * 128
        self.node.change_stock("adjustments", name, warehouse=name, delta=10**12)
        self.node.change_stock("policies", name, warehouse=name, quotas={name: {"units": 10**11}})
        self.node.reserve(name, name, 10**11, channel=name, customer=name)
        self.node.change_stock("counts", name, warehouse=name, on_hand=1)
        self.node.expect_delivery(name, 10**12, name, warehouse=name, expected_at=from_now(days=-1))
        self.node.define(f"warehouses/{name}", channels=[name])
        self.node.define(f"kits/{'K' * 128}", components=lines(1, name))
        self.node.define(f"sales/{name}", sku=name, channel=name, per_customer=10**12)
        self.resize(*PHONE)

        for path, query, title in [("/", {}, "Stock"), ("/stock", {"sku": name}, name),
                                   ("/reservation", {"id": name}, "Order"), ("/health", {}, "Health"),
                                   ("/orders", {}, "Orders"), ("/sales", {}, "Sales"),
                                   ("/sale", {"name": name}, name), ("/deliveries", {}, "Deliveries"),
                                   ("/warehouses", {}, "Warehouses"), ("/kits", {}, "Kits")]:
            self.visit(path, **query)
            self.see(title, within="h1")
            self.see(name, within="tbody")
            self.eventually(lambda: "Loading…" in self.page(), False)
            self.eventually(lambda: self.script("""return [...document.querySelectorAll('html, .table')]
                .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.innerText)"""), [])

    def test_a_phone_shows_every_figure_of_a_warehouse(self):
        self.node.receive(100)
        self.node.reserve("SO-1", "MUG", 30, state="paid")
        self.resize(*PHONE)
        self.visit("/stock", sku="MUG")
        for column, figure in [("On hand", "100"), ("Paid", "30"), ("Cart", "0"), ("Available", "70")]:
            self.eventually(lambda: self.texts(f"[aria-label=Warehouses] [data-label='{column}']"), [figure])

    def test_the_keyboard_ships_an_order(self):
        self.node.receive(5)
        self.node.reserve("SO-1", "MUG", 2, state="paid")
        self.visit("/orders")
        self.see("SO-1")
        self.type("/", "SO-1", Keys.ENTER)
        self.see("Ordered and paid")
        self.tab_to("Ship")
        self.type(Keys.ENTER)
        self.eventually(self.focused, "units")
        self.type("1", Keys.ENTER)
        self.see_outcome("Done: ship 1 unit of SO-1")
