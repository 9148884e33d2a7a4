"""Any name is shown as text, and survives the trip through links and forms."""

from urllib.parse import quote

from console_case import ConsoleCase

ODD_NAMES = ["<img src=x onerror=alert(1)><b>\"'&amp;", "a/b/../c?d=e&f#g %41+ \\", "商品 12345678901234567890",
             "__proto__", "W" * 128]


class NameTest(ConsoleCase):
    def test_odd_names_stay_text_on_every_page(self):
        for name in ODD_NAMES:
            self.node.change_stock("adjustments", name, warehouse=name, delta=9, reason=name)
            self.node.change_stock("policies", name, warehouse=name, quotas={name: {"units": 4}})
            self.node.reserve(name, name, 1, channel=name, customer=name)
            self.node.define(f"sales/{quote(name, safe='')}", sku=name)

        self.visit()
        for name in ODD_NAMES:
            self.click("nav [data-section=stock]")
            self.fill("[aria-label='Search SKUs']", name)
            self.eventually(lambda: self.rows("SKUs", "SKU"), [[name]])
            self.click("tbody a")
            self.eventually(lambda: self.rows("Channel quotas", "Channel", "Warehouse"),
                            [[name, name], ["Shared", name]])
            self.assertEqual(self.texts("h1"), [name])

            self.click("[aria-label=History] a")
            self.eventually(lambda: self.facts("Order", "Id", "Channel", "Customer"), [name] * 3)
            self.assertEqual(self.texts("main img, main b"), [])
            self.click("[aria-label=Order] a")
            self.eventually(lambda: self.rows("Orders", "Order", "Customer"), [[name, name]])
            self.visit("/sale", name=name)
            self.eventually(lambda: self.rows("SKUs", "SKU"), [[name]])
            self.assertEqual(self.texts("main img, main b"), [])

    def test_a_form_sends_an_odd_name_back_unchanged(self):
        name = " <b>商品</b> #%41 "
        self.node.change_stock("adjustments", name, warehouse=name, delta=1)
        self.visit("/stock", sku=name)
        self.submit("Receive", units="2")
        self.see_outcome(f"Done: receive 2 units of {name} in {name}.")
        self.assertEqual([(each["warehouse"], each["on_hand"]) for each in self.stock(name)["warehouses"]],
                         [(name, 3)])

    def test_a_download_has_no_formula(self):
        for name in ['=SUM(A1),"x"', "@cmd", "a;=1", "商品"]:
            self.node.receive(1, name)
        self.visit()
        self.assertEqual([line.split(",main,")[0] for line in self.download()[1:]],
                         ['"\'=SUM(A1),""x"""', "'@cmd", '"a;=1"', "商品"])
