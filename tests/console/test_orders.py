"""Finding orders, reading their histories, and acting on them."""

from selenium.webdriver.common.keys import Keys

from console_case import ConsoleCase, lines


class OrderTest(ConsoleCase):
    def story(self):
        return self.texts("[aria-label=History] td.story > span")

    def orders(self):
        return [row[0] for row in self.rows("Orders", "Order")]

    def test_a_pasted_id_finds_the_reservation_and_follows_it(self):
        self.node.change_stock("adjustments", "MUG", delta=5)
        self.node.reserve("SO-1", "MUG", 2, channel="web", customer="u42")

        self.visit("/reservation")
        self.fill("[type=search]", " SO-1 " + Keys.ENTER)
        self.eventually(lambda: self.facts("Order", "Id", "State", "Channel", "Customer"),
                        ["SO-1", "Awaiting payment", "web", "u42"])
        self.assertEqual(self.rows("Lines", "SKU", "Warehouse", "Held"), [["MUG", "main", "2"]])

        self.node.call("POST", "/v1/reservations/SO-1/pay")
        self.eventually(lambda: self.facts("Order", "State"), ["Paid"])
        self.eventually(self.story, ["Ordered", "Paid"])

    def test_a_reservation_without_lines_says_why(self):
        self.node.change_stock("counts", "MUG", on_hand=0)
        self.node.reserve("next", "MUG", 2, wait_ms=10**7, expect=[409])
        self.node.call("PUT", "/v1/reservations/basket", {"revision": 1, "lines": []})

        self.visit("/reservation", id="basket")
        self.see("It is empty")
        self.visit("/reservation", id="next")
        self.eventually(lambda: self.facts("Order", "State", "Place"), ["Waiting", "1"])
        self.see("It waits for 2 of MUG")
        self.node.change_stock("adjustments", "MUG", delta=2)
        self.eventually(self.story, ["Joined the wait-list", "Got its units from the wait-list"])

    def test_preordered_units_show_until_they_arrive(self):
        self.node.change_stock("deliveries", "MUG", delivery="PO-1", quantity=5)
        self.node.reserve("SO-1", "MUG", 2, preorder=True)
        self.visit("/reservation", id="SO-1")
        self.eventually(lambda: self.rows("Lines", "Held", "Pre-ordered"), [["2", "2"]])
        self.node.change_stock("adjustments", "MUG", delta=5, delivery="PO-1")
        self.eventually(lambda: self.rows("Lines", "Held", "Pre-ordered"), [["2", None]])

    def test_ids_that_cannot_be_shown_are_explained(self):
        for reservation, explanation in [("SO-404", "No such order"), ("x" * 129, "too long"),
                                         ("..", "A browser cannot ask for")]:
            self.visit("/reservation", id=reservation)
            self.see(explanation)

    def test_the_history_has_the_steps_that_moved_nothing(self):
        node = self.node
        node.receive(9)
        node.let_expire("late", 9)
        node.reserve("SO-1", "MUG", 9, state="paid")
        node.step("late", "pay", expect=[409])
        node.step("SO-1", "ship", id="parcel", lines=lines(4), at="2020-01-02T12:00:00Z")
        node.step("SO-1", "return", id="broken", lines=lines(1), restock=False)
        node.step("SO-1", "return", id="unwanted", lines=lines(2), warehouse="store")
        node.step("SO-1", "cancel", id="dropped", lines=lines(2), refund=True, restock=False)
        node.step("SO-1", "cancel", refund=True)

        self.visit("/reservation", id="late")
        self.eventually(self.story, ["Ordered", "Ran out of time",
                                     "Paid too late to get its units: the customer is owed a refund"])
        self.visit("/reservation", id="SO-1")
        self.eventually(lambda: self.rows("History", "What happened", "Units held"), [
            ["Ordered and paid9 × MUG, main", "9"], ["Partly shipped4 × MUG, main", "5"],
            ["Returned, and not put back in stock1 × MUG, main", "5"],
            ["Returned, and put back in stock2 × MUG, store", "5"],
            ["Partly refunded, and written off2 × MUG, main", "3"], ["Refunded3 × MUG, main", "0"]])
        self.see("2 Jan 2020", within="[aria-label=History]")

    def test_orders_are_found_without_their_ids(self):
        node = self.node
        for sku, warehouse in [("MUG", "main"), ("CUP", "store")]:
            node.receive(9, sku, warehouse=warehouse)
        node.reserve("SO-1", "MUG", 1, customer="C-1", channel="web")
        node.reserve("SO-2", "CUP", 3, customer="C-2", channel="app", state="paid")
        node.reserve("SO-3", "CUP", 1, customer="C-1", channel="app", state="cart")
        node.step("SO-2", "ship", id="parcel", lines=lines(1, "CUP"))

        self.visit("/orders")
        self.eventually(self.orders, ["SO-3", "SO-2", "SO-1"])
        for name, value, found in [("sku", "MUG ", ["SO-1"]), ("customer", "C-1", ["SO-3", "SO-1"]),
                                   ("channel", "app", ["SO-3", "SO-2"])]:
            self.fill(f"[name={name}]", value + Keys.ENTER)
            self.eventually(self.orders, found)
            self.browser.back()
            self.eventually(self.orders, ["SO-3", "SO-2", "SO-1"])
        self.choose("state", "paid")
        self.fill("[name=warehouse]", "store" + Keys.ENTER)
        self.eventually(lambda: self.rows("Orders", "Order", "State", "To pick"),
                        [["SO-2", "Partly shipped", "2 × CUP"]])
        self.assertEqual(self.download()[1:], ["SO-2,paid,app,C-2,CUP,store,3,2,1,0"])

    def test_nothing_is_done_to_an_order_until_it_is_confirmed(self):
        node = self.node
        node.receive(10)
        node.reserve("SO-1", "MUG", 5, state="paid")
        node.reserve("SO-2", "MUG", 1)

        self.visit("/reservation", id="SO-1")
        self.press("Refund")
        self.dismiss()
        self.submit("Ship", units="6")
        self.see("The order holds only 5 of MUG")
        self.confirm(units="2")
        self.see_outcome("Done: ship 2 units of SO-1")
        self.eventually(lambda: self.rows("Lines", "Held"), [["3"]])
        self.press("Refund", within="main")
        self.click("[name=write_off]")
        self.confirm()
        self.see_outcome("Done: refund and write off 3 units of SO-1")
        self.visit("/reservation", id="SO-2")
        self.submit("Cancel order")
        self.see_outcome("Done: cancel SO-2")
        self.assertEqual([node.stock()[figure] for figure in ("on_hand", "available")], [5, 5])

    def test_a_cancel_does_not_undo_a_payment_that_came_meanwhile(self):
        self.node.receive(1)
        self.node.reserve("SO-1", "MUG", 1)
        self.visit("/reservation", id="SO-1")
        self.press("Cancel order")
        self.node.step("SO-1", "pay")
        self.confirm()
        self.see_outcome("The order has been paid meanwhile")
        self.assertEqual(self.node.state_of("SO-1"), "paid")

    def test_an_order_at_risk_says_so_and_moves_to_another_warehouse(self):
        node = self.node
        for sku, warehouse in [("CUP", "east"), ("MUG", "east"), ("MUG", "west")]:
            node.receive(5, sku, warehouse=warehouse)
        node.reserve("safe", "MUG", 2, state="paid")
        node.call("POST", "/v1/reservations", {"id": "SO-1", "lines": lines(1, "CUP") + lines(3)})
        node.change_stock("counts", "MUG", warehouse="east", on_hand=3)

        self.visit("/reservation", id="safe")
        self.see("Ordered and paid")
        self.assertEqual(self.texts(".alarm"), [])
        self.visit("/reservation", id="SO-1")
        self.see("At risk: east is 2 units short of MUG")
        self.submit("Move", units="2")
        self.see_outcome("Done: move 2 units of MUG in SO-1 to west")
        self.eventually(lambda: self.rows("Lines", "SKU", "Warehouse", "Held"),
                        [["CUP", "east", "1"], ["MUG", "east", "1"], ["MUG", "west", "2"]])
        self.eventually(lambda: self.texts(".alarm"), [])

    def test_a_move_does_not_take_again_what_shipped_meanwhile(self):
        for warehouse in ["east", "west"]:
            self.node.receive(9, warehouse=warehouse)
        self.node.reserve("SO-1", "MUG", 5, state="paid")
        self.visit("/reservation", id="SO-1")
        self.press("Move")
        self.see("from another warehouse", within="dialog")
        self.node.step("SO-1", "ship", id="first", lines=lines(2))
        self.confirm(units="1")
        self.see_outcome("The order has changed meanwhile")
        self.dismiss()

        self.eventually(lambda: self.rows("Lines", "Held"), [["3"]])
        self.hold_up("Move", units="1")
        self.node.step("SO-1", "ship", id="second", lines=lines(1))
        self.mend_network()
        self.see_outcome("nothing was sent again")
        self.assertEqual(self.node.stock()["paid"], 2)

    def test_an_archived_order_is_explained(self):
        self.visit("/orders")
        self.see("No orders")
        self.script("""window.fetch = async () =>
            new Response('{"status": 410, "code": "archived", "detail": "x"}', { status: 410 })""")
        self.visit("/reservation", id="SO-1")
        self.see("This order is archived", within="[aria-label=Order]")
