"""Signing in, and what each role is offered."""

from selenium.webdriver.common.keys import Keys

from console_case import ConsoleCase, key_config


class KeyTest(ConsoleCase):
    key = "admin-secret"
    config = (key_config("ada", "admin", "admin-secret")
              + key_config("dock", "warehouse", "warehouse-secret")
              + key_config("wall", "reader", "reader-secret")
              + key_config("shop", "seller", "seller-secret", channel="web"))

    def setUp(self):
        super().setUp()
        self.node.change_stock("adjustments", "MUG", delta=10)
        self.visit("/stock", sku="MUG")

    def sign_in(self, key):
        self.fill("[name=key]", key + Keys.ENTER)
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

    def test_each_role_is_offered_only_its_own_forms(self):
        for role, forms in [("reader", []), ("warehouse", ["Receive", "Count"]),
                            ("admin", ["Receive", "Count", "Move quota"])]:
            self.sign_in(f"{role}-secret")
            self.assertEqual(self.texts(".page-header button"), forms, role)
            self.press("Sign out")

    def test_history_names_the_key_that_made_a_change(self):
        self.sign_in("warehouse-secret")
        self.submit("Receive", units="3")
        self.see_outcome("Done")
        self.eventually(lambda: self.rows("History", "Units", "Key"), [["3", "dock"], ["10", "ada"]])

    def test_a_channels_key_sees_the_stock_but_not_the_ledger(self):
        self.sign_in("seller-secret")
        self.see("This key may not see this", within="[aria-label=History]")
        self.visit("/health")
        self.see("This key may not see this", within="[aria-label=Shortfalls]")
        self.see("1 of 1 alive")
