"""The main paths again, in Firefox."""

import test_orders
import test_places
import test_sales
import test_sku
import test_stock
import test_writes
from browsers import firefox
from console_case import HASTEN

MAIN_PATHS = {
    test_writes.WriteTest: ["test_receiving_creates_a_sku",
                            "test_a_write_whose_answer_is_lost_is_applied_once"],
    test_sku.SkuTest: ["test_the_history_has_every_change_and_adds_up_to_what_is_available"],
    test_sales.SaleTest: ["test_a_sale_is_set_up_with_its_skus_windows_cap_and_quotas",
                          "test_the_live_page_follows_the_night"],
    test_orders.OrderTest: ["test_orders_are_found_without_their_ids",
                            "test_nothing_is_done_to_an_order_until_it_is_confirmed"],
    test_stock.StockTest: ["test_a_delivery_is_expected_flagged_when_overdue_and_received"],
    test_places.PlaceTest: ["test_back_returns_to_the_same_row_of_the_same_page"],
}
CATCH_ERRORS = """
    window.errors = [];
    for (const type of ['error', 'unhandledrejection', 'securitypolicyviolation']) {
        addEventListener(type, ({ message, reason, blockedURI }) => errors.push(
            String(message ?? reason ?? blockedURI)));
    }"""


class InFirefox:
    """Does without the commands that only Chromium has."""

    def open_browser(self):
        self.browser = firefox()

    def resize(self, width, height):
        self.browser.set_window_rect(width=width, height=height)

    def visit(self, *path, **query):
        super().visit(*path, **query)
        self.script(f"if (!window.errors) {{ {HASTEN} {CATCH_ERRORS} }}")

    def page_errors(self):
        return self.script("return window.errors")


def load_tests(_loader, suite, _pattern):
    for case, names in MAIN_PATHS.items():
        suite.addTests(map(type(case.__name__, (InFirefox, case), {}), names))
    return suite
