"""What `stock`, `explain`, `export` and `import` make of kits, pre-orders, waiters and carts."""

import csv
import json
import re

from integration_case import ShopCase, holdfast, lines, pick

DUE = "2200-01-01T00:00:00.000Z"


class CommandTest(ShopCase):
    def setUp(self):
        super().setUp()
        node = self.node
        node.receive(1, at="2020-01-02T09:00:00Z")
        node.receive(8, "TEA")
        node.define("warehouses/van", sells=False)
        node.receive(3, warehouse="van")
        node.expect_delivery("PO-1", 9, expected_at=DUE)
        node.define("kits/SET", components=lines(2) + lines(1, "TEA"))
        node.put_cart("basket", 4, lines(2, "SET"), preorder=True, channel="web")
        node.step("basket", "extend", ttl_ms=10**8)
        for name, quantity in (("w-9", 2), ("gone", 1), ("w-1", 5)):
            node.join_wait_list(name, quantity=quantity)
        node.step("gone", "cancel")

    def output(self, *arguments):
        """With single spaces between the cells."""
        run = holdfast(*arguments, "--url", self.node.url)
        self.assertEqual(run.returncode, 0, run.stderr)
        return re.sub(" +", " ", run.stdout)

    def exported(self, columns, *arguments):
        rows = csv.DictReader(self.output("export", *arguments).splitlines())
        return [",".join(pick(row, *columns.split())) for row in rows]

    def test_stock_adds_the_columns_that_are_in_use(self):
        self.assertRegex(self.output("stock", "TEA"), "SAFETY SHORTFALL\n")
        self.assertRegex(self.output("stock", "MUG"),
                         r"(?s)SHORTFALL UNSELLABLE INCOMING BACKORDERED WAITING\n.*\(all\) .* 3 9 3 7\n")
        self.assertIn("(all)", self.output("stock", "--warehouse", "van", "--warehouse", "main", "MUG"))
        self.assertRegex(self.output("stock", "SET"),
                         r"(?s)MUG main.*TEA main.*SET is a kit of 2 MUG \+ 1 TEA, with 0 sellable")

    def test_explain_of_a_sku_shows_what_is_to_come_and_who_waits(self):
        told = self.output("explain", "MUG")
        for part in ("unsellable 3", "- backordered 3", "2020-01-02T09:00:00.000Z\n", f"main 4 3 {DUE}\n",
                     f"PO-1 main {DUE} 9\n"):
            self.assertIn(part, told)
        self.assertRegex(told, r"PLACE UNITS\nw-9 .* 1 2\nw-1 .* 2 5\n$")
        self.assertRegex(self.output("explain", "MUG", "--limit", "1"), r"w-9 .*\n\(others.* 5\n$")
        self.assertIn("a kit of 2 MUG", self.output("explain", "SET"))

    def test_explain_of_a_reservation_shows_steps_that_moved_nothing(self):
        told = self.output("explain", "--reservation", "basket")
        for part in ("2 of the kit SET", "may take from deliveries", f" 3 {DUE}\n", "extend cart 4\n"):
            self.assertIn(part, told)
        self.assertRegex(self.output("explain", "--reservation", "w-1"),
                         r"(?s)PLACE\nw-1 waiting .* 2\nIt waits for 5 MUG")
        story = json.loads(self.output("explain", "--reservation", "gone", "--json"))
        self.assertEqual([event["cause"] for event in story["events"]], ["wait", "cancel"])

    def test_a_name_may_look_like_a_step_in_a_path(self):
        self.node.receive(7, ".")
        self.node.reserve("..", ".", 1)
        self.assertIn(". main 7 6", self.output("stock", "."))
        self.assertIn(".. ordered", self.output("explain", "--reservation", ".."))

    def test_export_has_them_too(self):
        self.assertEqual(self.exported("warehouse unsellable incoming backordered", "stock", "--sku", "MUG"),
                         ["main,0,9,3", "van,3,0,0"])
        self.assertEqual(self.exported("sku preordered expected_at revision kits", "holds"),
                         [f"MUG,3,{DUE},4,2 SET", "TEA,0,,4,2 SET"])
        self.assertEqual(self.exported("reservation sku quantity place", "waiters"),
                         ["w-9,MUG,2,1", "w-1,MUG,5,2"])
        self.assertEqual(self.exported("kit sku quantity", "kits", "--sku", "TEA"), ["SET,TEA,1"])
        movements = self.exported("channel happened_at", "movements")
        self.assertEqual((movements[0], movements[-1][:4]), (",2020-01-02T09:00:00.000Z", "web,"))

    def test_exported_stock_with_unsellable_units_imports_unchanged(self):
        sheet = self.folder / "stock.csv"
        self.output("export", "stock", "--output", sheet)
        self.assertIn("0 changed, 3 unchanged", self.output("import", sheet))

    def test_import_names_the_rows_of_a_kit_and_of_an_unknown_warehouse(self):
        sheet = self.folder / "stock.csv"
        sheet.write_text("sku,warehouse,quantity\nSET,main,5\nTEA,main,20\nTEA,mian,1\nNEW,vna,1\n")
        for flags, teas in ((["--dry-run"], 8), ([], 20)):
            with self.subTest(flags):
                run = holdfast("import", sheet, "--url", self.node.url, *flags)
                self.assertEqual(run.returncode, 1, run.stdout)
                for part in ("Skipped 3", "row 2: .* is a kit", "row 4: .*no warehouse", "row 5: .*no wareh"):
                    self.assertRegex(run.stdout, part)
                self.assertEqual(self.node.stock("TEA")["on_hand"], teas)
                self.node.call("GET", "/v1/stock?sku=NEW", expect=(404,))
