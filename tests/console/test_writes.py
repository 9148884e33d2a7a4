"""Receiving, counting and moving quota."""

from selenium.webdriver.common.keys import Keys

from console_case import ConsoleCase

FAST_CLOCK = "{ const realNow = Date.now; Date.now = () => realNow() + 3600000; }"


class WriteTest(ConsoleCase):
    def setUp(self):
        super().setUp()
        self.node.change_stock("adjustments", "MUG", delta=100)

    def test_receiving_creates_a_sku(self):
        self.visit()
        self.submit("Receive", sku="CUP")
        self.confirm(units="12", warehouse="east", reason="PO 7")
        self.agree("There is no SKU “CUP” yet")
        self.see_outcome("Done: receive 12 units of CUP in east")
        self.eventually(lambda: self.rows("Warehouses", "Warehouse", "On hand"), [["east", "12"]])
        self.see("PO 7", within="[aria-label=History]")

    def test_a_count_sets_what_is_on_hand(self):
        self.visit("/stock", sku="MUG")
        self.submit("Count", units="0")
        self.see_outcome("Done: count 0 units")
        self.eventually(lambda: self.facts("Figures", "On hand"), ["0"])

    def test_quota_moves_between_channels_unless_there_is_too_little(self):
        self.node.change_stock("policies", "MUG",
                               quotas={"app": {"units": 30, "keep": 35}, "web": {"units": 20}})
        self.visit("/stock", sku="MUG")

        def move(units):
            self.press("Move quota", within="main")
            self.choose("from", "web")
            self.choose("to", "app")
            self.fill("[name=units]", units + Keys.ENTER)

        move("15")
        self.agree("app lends what it has above 35, so web can borrow 10 of these straight back")
        self.see_outcome("Done: move 15 units")
        self.eventually(lambda: self.rows("Channel quotas", "Unsold"), [["45"], ["5"], ["50"]])
        move("6")
        self.agree("can borrow 6")
        self.see_outcome("That needs 6 units of MUG, and 5 can be taken from there.")
        self.assertEqual(self.stock("MUG")["quotas"], {"app": 45, "web": 5})

    def test_a_write_whose_answer_is_lost_is_applied_once(self):
        self.visit("/stock", sku="MUG")
        unknown = {"status": 503, "body": '{"code": "unknown_outcome", "detail": "the commit has not ended"}'}
        proxy_page = {"status": 502, "body": "<h1>Bad Gateway</h1>"}
        on_hand = 100
        for units, instead in enumerate([None, unknown, proxy_page], start=2):
            self.lose_next_answer(instead)
            self.submit("Receive", units=str(units))
            self.see("Not confirmed", within="dialog")
            self.see_outcome(f"Done: receive {units} units")
            on_hand += units
            self.assertEqual(self.stock("MUG")["on_hand"], on_hand)

    def test_an_unconfirmed_write_outlives_its_dialog_and_a_reload(self):
        self.visit("/stock", sku="MUG")
        self.lose_next_answer()
        self.submit("Receive", units="5")
        self.see("Not confirmed", within="dialog")

        self.type(Keys.ESCAPE)
        self.eventually(lambda: self.texts("dialog"), [])
        self.see("Not confirmed: receive 5 units of MUG", within="#unconfirmed")
        self.press("Count")
        self.see("receive 5 units of MUG", within="dialog")

        self.browser.refresh()
        self.see_outcome("Done: receive 5 units")
        self.eventually(lambda: self.stock("MUG")["on_hand"], 105)
        self.assertEqual(len(self.node.call("GET", "/v1/movements?sku=MUG")["items"]), 2)
        self.assertEqual(self.texts("#unconfirmed"), [])

    def test_a_count_that_is_sent_late_allows_for_what_shipped_whatever_the_browsers_clock_says(self):
        self.node.reserve("SO-1", "MUG", 30, state="paid")
        self.run_in_new_pages(FAST_CLOCK)
        self.visit("/stock", sku="MUG")
        self.hold_up("Count", units="98")
        self.node.step("SO-1", "ship")
        self.mend_network()
        self.see_outcome("Done: count 98 units")
        self.assertEqual(self.stock("MUG")["on_hand"], 68)

    def test_a_receipt_that_is_sent_late_is_not_added_to_a_count_that_saw_it(self):
        self.visit("/stock", sku="MUG")
        self.hold_up("Receive", units="10")
        self.node.change_stock("counts", "MUG", on_hand=110)
        self.mend_network()
        self.see_outcome("Done: receive 10 units")
        self.assertEqual(self.stock("MUG")["on_hand"], 110)
        self.see("10 received, which a count had allowed for")

    def test_a_repeat_whose_id_has_been_archived_is_settled(self):
        self.visit("/stock", sku="MUG")
        self.hold_up("Receive", units="10")
        self.mend_network()
        self.lose_next_answer({"status": 410, "body": '{"code": "archived", "detail": "this id was used"}'})
        self.see_outcome("This was dealt with long ago")
        self.assertEqual(self.texts("#unconfirmed"), [])

    def offered(self):
        return self.script("return [...document.querySelectorAll('datalist *')].map((each) => each.value)")

    def test_a_slip_in_a_name_makes_no_twin(self):
        self.node.receive(7, "CUP", warehouse="east")
        self.visit()
        self.press("Receive")
        self.fill("[name=sku]", "cu")
        self.eventually(self.offered, ["CUP"])
        self.confirm(sku=" CUP ")
        self.eventually(self.offered, ["east", "main"])
        self.confirm(units="3")
        self.see_outcome("Done: receive 3 units of CUP in east")
        self.submit("Count", units="9", warehouse="east ")
        self.see_outcome("Done: count 9 units of CUP in east")
        self.submit("Count", units="9", warehouse="East")
        self.see("“East” is not “east”", within=".doubts")
        self.confirm()
        self.see("“East” is not “east”", within=".doubts")
        self.dismiss()
        self.assertEqual([(each["sku"], [local["on_hand"] for local in each["warehouses"]])
                          for each in self.node.call("GET", "/v1/stock")["items"]],
                         [("CUP", [9]), ("MUG", [100])])

    def test_mistakes_are_explained_without_the_words_of_the_api(self):
        self.node.define("kits/SET", components=[{"sku": "MUG", "quantity": 2}])
        self.node.define("warehouses/main")
        self.visit()
        self.submit("Receive", sku="SET")
        self.see("“SET” is a kit, and has no stock of its own")
        self.confirm(sku="MUG")
        for fields, sentence in [
            ({"units": "2.5"}, "“Units received” must be a whole number in digits, from 1 to"),
            ({"units": "2", "warehouse": "  "}, "A name cannot be empty"),
            ({"warehouse": "é" * 65}, "is too long"),
        ]:
            self.confirm(**fields)
            self.see(sentence, within=".complaint")
        self.confirm(warehouse="attic")
        self.agree("not stocked in “attic”")
        self.see_outcome("There is no warehouse “attic”. An admin can add it")
