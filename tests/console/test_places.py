"""Back, pagers and refreshes keep the reader's place."""

from console_case import ConsoleCase

WINDOW = (1280, 500)
HISTORY = "[aria-label=History]"


class PlaceTest(ConsoleCase):
    def setUp(self):
        super().setUp()
        self.resize(*WINDOW)

    def scrolled(self):
        return self.script("return Math.round(scrollY)")

    def open_a_long_history(self):
        self.node.receive(99)
        self.node.pipeline([f"HF.RESERVE SO-{number} LINES MUG 1" for number in range(45)])
        self.visit("/stock", sku="MUG")
        self.see("Live", within=HISTORY)

    def test_back_returns_to_the_same_row_of_the_same_page(self):
        self.open_a_long_history()
        self.press("Older")
        self.see("Page 2", within=HISTORY)
        followed = self.texts(f"{HISTORY} a")[-1]
        self.script("addEventListener('click', () => { window.left = Math.round(scrollY); })")
        self.click(f"{HISTORY} a", followed)
        self.see(followed, within="h1")
        self.assertEqual(self.scrolled(), 0)

        self.browser.back()
        self.see("Page 2", within=HISTORY)
        self.eventually(self.focused, followed)
        self.assertGreater(self.scrolled(), 0)
        self.assertEqual(self.scrolled(), self.script("return left"))

    def test_back_from_a_sku_returns_to_its_row(self):
        for number in range(20):
            self.node.receive(1, f"SKU-{number:02}")
        self.visit()
        self.click("tbody a", "SKU-19")
        self.see("SKU-19", within="h1")
        self.browser.back()
        self.eventually(self.focused, "SKU-19")
        self.assertGreater(self.scrolled(), 0)

    def test_older_shows_the_top_of_the_next_page(self):
        self.open_a_long_history()
        self.press("Older")
        self.see("New changes are on page 1")
        top = self.script(f"return document.querySelector('{HISTORY}').getBoundingClientRect().top")
        self.assertTrue(0 <= top < 50, top)

    def test_the_history_says_when_it_holds_still(self):
        self.open_a_long_history()
        self.script(f"document.querySelector('{HISTORY} a').focus()")
        self.see("Paused while a link here has the focus")
        self.node.receive(7)
        self.eventually(lambda: self.facts("Figures", "On hand"), ["106"])
        self.assertNotIn("7 received", self.page())
        self.press("Pause")
        self.eventually(lambda: self.texts(f"{HISTORY} [role=status]"), ["Paused"])
        self.press("Resume")
        self.see("7 received")

    def test_a_pager_steps_back_when_its_list_shrinks(self):
        skus = [f"SKU-{number:02}" for number in range(11)]
        for sku in skus:
            self.node.receive(1, sku)
            self.node.reserve(sku, sku, 1)
            self.node.receive(-1, sku)
        self.visit("/health")
        self.press("Next", within="[aria-label=Shortfalls]")
        self.eventually(lambda: self.rows("Shortfalls", "SKU"), [skus[10:]])
        self.node.receive(1, skus[10])
        self.eventually(lambda: len(self.rows("Shortfalls", "SKU")), 10)
        self.assertEqual(self.texts(".pager"), [])

        self.node.change_stock("policies", skus[0], quotas={sku: {"units": 0} for sku in skus})
        self.visit("/stock", sku=skus[0])
        self.press("Next", within="[aria-label='Channel quotas']")
        self.node.change_stock("policies", skus[0], quotas={"web": {"units": 0}})
        self.eventually(lambda: self.rows("Channel quotas", "Channel"), [["webUsed up"], ["Shared"]])

    def test_back_closes_a_form(self):
        self.node.receive(1)
        self.visit()
        self.click("tbody a")
        self.press("Count")
        self.see("Units on the shelf")
        self.browser.back()
        self.see("Stock", within="h1")
        self.eventually(lambda: self.texts("dialog"), [])
