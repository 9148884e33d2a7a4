"""Signing in, and what each role is offered."""

from selenium.webdriver.common.keys import Keys

from console_case import ConsoleCase, key_config


class KeyTest(ConsoleCase):
    key = "admin-secret"
    config = (key_config("office", "admin", "admin-secret")
              + key_config("dock", "warehouse", "warehouse-secret")
              + key_config("platform", "shop", "shop-secret")
              + key_config("wall", "reader", "reader-secret")
              + key_config("shop", "seller", "seller-secret", channel="web"))

    def setUp(self):
        super().setUp()
        self.node.change_stock("adjustments", "MUG", delta=10)
        self.visit("/stock", sku="MUG")

    def sign_in(self, key):
        super().sign_in(key)
        self.eventually(lambda: self.facts("Figures", "Available"), ["10"])

    def test_a_key_is_checked_kept_for_the_tab_and_forgotten(self):
        self.fill("[name=key]", "wrong-密钥" + Keys.ENTER)
        self.see("The node does not know this key")

        self.sign_in("reader-secret")
        self.browser.refresh()
        self.see("wall reader", within=".identity")
        self.assertEqual(self.script("return [localStorage.length, document.cookie]"), [0, ""])

        self.press("Sign out")
        self.see("Sign in", within="h1")
        self.assertEqual(self.script("return sessionStorage.length"), 0)

    def test_a_key_with_a_control_character_is_refused_and_not_kept(self):
        self.choose("key", "reader\0secret")
        self.press("Sign in")
        self.see("it has a hidden character")
        self.sign_in("reader-secret")

    def test_each_role_is_offered_only_its_own_forms(self):
        self.node.reserve("SO-1", "MUG", 1, state="paid", channel="web")
        self.node.receive(1)
        self.node.define("sales/launch", sku="MUG")
        pages = [("/reservation", {"id": "SO-1"}, "Ordered and paid"),
                 ("/sale", {"name": "launch"}, "Always"), ("/stock", {"sku": "MUG"}, "None is expected")]
        for role, forms in [
            ("reader", ""), ("seller", "Ship, Move, Refund"),
            ("warehouse", "Ship, Receive, Count, Transfer, Expect delivery"),
            ("admin", "Ship, Move, Refund, Change, End sale, Set quotas, Receive, Count, Transfer, "
                      "Set quotas, Set levels, Expect delivery"),
            ("shop", "Ship, Move, Refund, Receive, Count, Transfer, Expect delivery"),
        ]:
            self.sign_in(f"{role}-secret")
            offered = []
            for path, query, text in pages:
                self.visit(path, **query)
                self.see(text)
                offered += [each for each in self.texts("main button") if each not in ("Look up", "Pause")]
            self.assertEqual(", ".join(offered), forms, role)
            self.press("Sign out")

    def test_a_changed_role_shows_without_a_reload(self):
        self.sign_in("reader-secret")
        self.node.reload(self.config.replace('"reader"', '"warehouse"'))
        self.see("wall warehouse", within=".identity")
        self.eventually(lambda: self.texts(".page-header button"), ["Receive", "Count", "Transfer"])

    def leave_a_receipt_unconfirmed(self):
        self.sign_in("warehouse-secret")
        self.hold_up("Receive", units="5")
        self.type(Keys.ESCAPE)
        self.eventually(lambda: self.texts("dialog"), [])
        self.mend_network()

    def test_an_unconfirmed_write_is_settled_before_signing_out(self):
        self.leave_a_receipt_unconfirmed()
        self.press("Sign out")
        self.see("Settle this before you sign out")
        self.press("Give up")
        self.sign_in("admin-secret")
        self.assertNotIn("receive 5 units", self.page())
        self.assertEqual(self.script("return sessionStorage.length"), 1)

    def test_what_a_withdrawn_key_left_unconfirmed_is_not_sent_under_another(self):
        self.leave_a_receipt_unconfirmed()
        self.node.reload(key_config("office", "admin", "admin-secret"))
        self.sign_in("admin-secret")
        self.see_outcome("The key dock left this unconfirmed: receive 5 units")
        self.submit("Receive", units="1")
        self.see_outcome("Done: receive 1 unit")
        self.assertEqual(self.stock("MUG")["on_hand"], 11)

    def test_history_names_the_key_that_made_a_change(self):
        self.sign_in("warehouse-secret")
        self.submit("Receive", units="3")
        self.see_outcome("Done")
        self.eventually(lambda: self.rows("History", "What happened", "By"),
                        [["3 received", "dock"], ["10 received", "office"]])

    def test_a_channels_key_sees_the_stock_but_not_the_ledger(self):
        self.sign_in("seller-secret")
        self.see("This key may not see this", within="[aria-label=History]")
        self.visit("/health")
        self.see("This key may not see this", within="[aria-label=Shortfalls]")
        self.see("1 of 1 alive")
