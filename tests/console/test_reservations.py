"""Looking up a reservation."""

from selenium.webdriver.common.keys import Keys

from console_case import ConsoleCase


class ReservationTest(ConsoleCase):
    def test_a_pasted_id_finds_the_reservation_and_follows_it(self):
        self.node.change_stock("adjustments", "MUG", delta=5)
        self.node.reserve("SO-1", "MUG", 2, channel="web", customer="u42")

        self.visit("/reservation")
        self.fill("[type=search]", " SO-1 " + Keys.ENTER)
        self.eventually(lambda: self.facts("Reservation", "Id", "State", "Channel", "Customer"),
                        ["SO-1", "Ordered", "web", "u42"])
        self.assertEqual(self.rows("Lines", "SKU", "Warehouse", "Held"), [["MUG", "main", "2"]])

        self.node.call("POST", "/v1/reservations/SO-1/pay")
        self.eventually(lambda: self.facts("Reservation", "State"), ["Paid"])
        self.eventually(lambda: self.rows("History", "Moved"), [["free → ordered"], ["ordered → paid"]])

    def test_a_reservation_without_lines_says_why(self):
        self.node.change_stock("counts", "MUG", on_hand=0)
        self.node.reserve("next", "MUG", 2, wait_ms=10**7, expect=[409])
        self.node.call("PUT", "/v1/reservations/basket", {"revision": 1, "lines": []})

        self.visit("/reservation", id="basket")
        self.see("It is empty")
        self.visit("/reservation", id="next")
        self.eventually(lambda: self.facts("Reservation", "State", "Place"), ["Waiting", "1"])
        self.see("It waits for 2 of MUG")
        self.node.change_stock("adjustments", "MUG", delta=2)
        self.eventually(lambda: self.rows("History", "Cause"), [["Offer"]])

    def test_preordered_units_show_until_they_arrive(self):
        self.node.change_stock("deliveries", "MUG", delivery="PO-1", quantity=5)
        self.node.reserve("SO-1", "MUG", 2, preorder=True)
        self.visit("/reservation", id="SO-1")
        self.eventually(lambda: self.rows("Lines", "Held", "Pre-ordered"), [["2", "2"]])
        self.node.change_stock("adjustments", "MUG", delta=5, delivery="PO-1")
        self.eventually(lambda: self.rows("Lines", "Held", "Pre-ordered"), [["2", None]])

    def test_ids_that_cannot_be_shown_are_explained(self):
        for reservation, explanation in [("SO-404", "No such reservation"), ("x" * 129, "129 bytes"),
                                         ("..", "A browser cannot ask for this id")]:
            self.visit("/reservation", id=reservation)
            self.see(explanation)
