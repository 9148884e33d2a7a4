"""A month's end: exports of the past, and the manual's SQL, before and after the history is archived."""

import re
from datetime import datetime

from books_case import BooksCase, moment
from integration_case import A_DAY_MS, ROOT, from_now, lines

MONTH_END, SELL_THROUGH = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/reports.md").read_text(), re.DOTALL)
LEVELS = "sku warehouse on_hand cart ordered paid"


def ticks(time):
    return round(datetime.fromisoformat(time).timestamp() * 1000)


class InSqlite(BooksCase):
    def trade_across_a_months_end(self):
        node = self.open_shop()
        node.receive(100)
        node.receive(20, "TEE")
        self.opening = moment()
        self.sell("web-1", 10, channel="web")
        self.sell("mall-1", 5, channel="mall")
        node.step("web-1", "return", id="back", lines=lines(2))
        node.reserve("slow", "MUG", 3, state="paid", channel="web")
        node.reserve("open", "MUG", 4, ttl_ms=A_DAY_MS)
        in_time, counted = moment(), moment()
        self.end = moment()
        # The paperwork of the month, keyed in after its end.
        node.step("slow", "ship", at=in_time)
        node.receive(7, at=in_time)
        self.sell("till", 1, shipped_at=in_time, channel="store")
        node.receive(30, "TEE")
        node.change_stock("counts", "TEE", on_hand=18, as_of=counted)
        self.sell("web-2", 6, channel="web")

    def check_the_month(self, *archive):
        self.assertEqual(self.exported(LEVELS, "stock", "--as-of", self.end, *archive),
                         ["MUG|main|90|0|3|0", "TEE|main|18|0|0|0"])
        self.assertEqual(self.exported("on_hand", "stock", "--as-of", self.opening, "--sku", "TEE", *archive),
                         ["20"])
        self.assertEqual(
            self.exported("cause quantity", "movements", "--since", self.opening, "--until", self.end,
                          *archive),
            ["reserve|10", "ship|10", "reserve|5", "ship|5", "return|2", "reserve|3", "reserve|4", "ship|3",
             "adjust|7", "ship|1", "count|2"])

    def test_a_month_reads_the_same_from_the_ledger_and_from_the_archive(self):
        self.trade_across_a_months_end()
        self.check_the_month()
        export = ("export", "movements", "--url", self.node.url)
        everything = self.run_well(*export)
        for cut in (self.opening, moment()):
            self.archive(cut)
            self.check_the_month("--archive", self.files)
            self.assertEqual(self.run_well(*export, "--archive", self.files), everything)
        for flags in (("stock", "--as-of", self.end), ("movements", "--since", self.opening)):
            self.assert_fails(("export", "--url", self.node.url, *flags), "is archived; name its folder")
        self.assertEqual(self.exported(LEVELS, "stock", "--as-of", moment()), self.exported(LEVELS, "stock"))
        self.assertEqual(self.exported("cause sku target quantity", "movements"),
                         ["brought_forward|MUG|free|84", "brought_forward|MUG|ordered|4",
                          "brought_forward|TEE|free|48"])

    def test_the_manuals_queries(self):
        self.trade_across_a_months_end()
        for _ in range(2):
            self.assertEqual(self.sql(MONTH_END, cut=ticks(self.end)), ["MUG|main|90", "TEE|main|18"])
            self.assertEqual(self.sql(SELL_THROUGH, since=ticks(self.opening), cut=ticks(self.end)),
                             ["MUG|mall|5|4.7", "MUG|store|1|0.9", "MUG|web|11|10.3"])
            self.archive(self.opening)

    def test_sell_through_knows_a_sku_that_began_with_a_count_and_a_parcel_that_a_count_saw(self):
        node, opening = self.open_shop(), moment()
        node.change_stock("counts", "MUG", on_hand=50)
        self.sell("first", 6, channel="web")
        node.reserve("second", "MUG", 4, state="paid", channel="web")
        left = moment()
        node.change_stock("counts", "MUG", on_hand=40)
        node.step("second", "ship", at=left)
        self.assertEqual(self.sql(SELL_THROUGH, since=ticks(opening), cut=ticks(moment())),
                         ["MUG|web|10|20.0"])

    def test_a_closed_month_stays_as_it_was(self):
        node = self.open_shop()
        node.receive(100)
        node.reserve("open", "MUG", 10, state="paid")
        node.step("open", "ship", id="parcel", lines=lines(4))
        node.change_stock("counts", "TEE", on_hand=70, as_of=from_now(minutes=3))
        end, cut = moment(), moment()
        self.archive(cut)
        node.step("open", "unship", id="void")
        self.assertEqual(self.exported(LEVELS, "stock", "--as-of", end, "--archive", self.files),
                         ["MUG|main|96|0|0|6"])
        self.assertEqual(self.exported("cause quantity", "movements", "--since", cut),
                         ["count|70", "unship|4"])
        self.assert_fails(("export", "movements", "--url", node.url, "--until", cut), "is archived")


class InPostgres(InSqlite):
    def setUp(self):
        super().setUp()
        self.use_postgres()


class Flags(BooksCase):
    def test_availability_is_that_of_a_channel(self):
        node = self.open_shop()
        names = [f"S{number:03}{'x' * 100}" for number in range(50)]
        node.pipeline([f"HF.ADJUST PO {name} 1" for name in names])
        node.receive(10)
        node.change_stock("policies", "MUG", quotas={"web": {"units": 4}})
        node.define("kits/PAIR", components=lines(2))
        self.assertEqual(self.exported("sku sellable", "availability", "--channel", "web"),
                         ["MUG|10", *(f"{name}|1" for name in names), "PAIR|5"])
        self.assertEqual(self.exported("sellable", "availability", "--channel", "mall", "--sku", "PAIR"),
                         ["3"])
        self.assertEqual(self.exported("available sellable", "stock", "--channel", "mall", "--sku", "MUG"),
                         ["10|6"])

    def test_a_period_far_from_all_movements(self):
        self.open_shop().receive(1)
        self.assertEqual(self.exported("sku", "movements", "--since", from_now(days=1)), [])
        self.assertEqual(self.exported("sku", "movements", "--since", "2001-01-01"), ["MUG"])
        self.assertEqual(self.exported("sku", "stock", "--as-of", "2001-01-01T00:00:00Z"), [])
        for flags in (("availability",), ("stock", "--as-of", moment())):
            self.assert_fails(("export", *flags, "--url", self.node.url, "--sku", "MGU"), "there is no SKU")

    def test_one_that_does_not_fit_is_named(self):
        for flags, cause in (("stock --as-of 2026-05-31", "--as-of: must be a time with its offset"),
                             ("holds --since 2026-05-01", "--since: is only for movements"),
                             ("movements --since 2026-05-02 --until 2026-05-01", "is before --since"),
                             ("movements --channel web", "--channel: is only for availability"),
                             ("movements --archive nowhere", "--archive: .*nowhere")):
            self.assert_fails(("export", *flags.split()), cause)
