"""Receiving, counting and moving quota."""

from selenium.webdriver.common.keys import Keys

from console_case import ConsoleCase

# The node applies the next write, but the page gets `instead` in place of the answer.
LOSE_NEXT_ANSWER = """
    const [instead] = arguments;
    const realFetch = window.fetch;
    window.fetch = async (url, request) => {
        if (request.method !== 'POST') return realFetch(url, request);
        window.fetch = realFetch;
        while ((await realFetch(url, { ...request, signal: null })).status === 503);
        if (!instead) throw new TypeError('connection lost');
        return new Response(instead.body, { status: instead.status });
    };"""


class WriteTest(ConsoleCase):
    def setUp(self):
        super().setUp()
        self.node.change_stock("adjustments", "MUG", delta=100)

    def test_receiving_creates_a_sku(self):
        self.visit()
        self.submit("Receive", sku="CUP", units="12", warehouse="east", reason="PO 7")
        self.see_outcome("Done: receive 12 units of CUP in east")
        self.eventually(lambda: self.rows("Warehouses", "Warehouse", "On hand"), [["east", "12"]])
        self.see("PO 7", within="[aria-label=History]")

    def test_a_count_sets_what_is_on_hand(self):
        self.visit("/stock", sku="MUG")
        self.submit("Count", units="0")
        self.see_outcome("Done: count 0 units")
        self.eventually(lambda: self.facts("Figures", "On hand"), ["0"])

    def test_quota_moves_between_channels_unless_there_is_too_little(self):
        self.node.change_stock("policies", "MUG", quotas={"app": {"units": 30}, "web": {"units": 20}})
        self.visit("/stock", sku="MUG")

        def move(units):
            self.press("Move quota", within="main")
            self.choose("from", "web")
            self.choose("to", "app")
            self.fill("[name=units]", units + Keys.ENTER)

        move("15")
        self.see_outcome("Done: move 15 units")
        move("6")
        self.see_outcome("5 sellable")
        self.assertEqual(self.stock("MUG")["quotas"], {"app": 45, "web": 5})

    def test_a_write_whose_answer_is_lost_is_applied_once(self):
        self.visit("/stock", sku="MUG")
        unknown = {"status": 503, "body": '{"code": "unknown_outcome", "detail": "the commit has not ended"}'}
        proxy_page = {"status": 502, "body": "<h1>Bad Gateway</h1>"}
        on_hand = 100
        for units, instead in enumerate([None, unknown, proxy_page], start=2):
            self.script(LOSE_NEXT_ANSWER, instead)
            self.submit("Receive", units=str(units))
            self.see("Not confirmed", within="dialog")
            self.see_outcome(f"Done: receive {units} units")
            on_hand += units
            self.assertEqual(self.stock("MUG")["on_hand"], on_hand)

    def test_an_unconfirmed_write_outlives_its_dialog_and_a_reload(self):
        self.visit("/stock", sku="MUG")
        self.script(LOSE_NEXT_ANSWER, None)
        self.submit("Receive", units="5")
        self.see("Not confirmed", within="dialog")

        self.type(Keys.ESCAPE)
        self.eventually(lambda: self.texts("dialog"), [])
        self.press("Count")
        self.see("receive 5 units of MUG", within="dialog")

        self.browser.refresh()
        self.see_outcome("Done: receive 5 units")
        self.eventually(lambda: self.stock("MUG")["on_hand"], 105)
        self.assertEqual(len(self.node.call("GET", "/v1/movements?sku=MUG")["items"]), 2)
