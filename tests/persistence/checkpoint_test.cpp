#include "holdfast/persistence/sql/checkpoint.hpp"

#include <catch2/catch.hpp>

#include "support/direct_ledger.hpp"

namespace holdfast::testing {
namespace {

/// Its checkpoint, of one SKU to a slice, has failed at the SKU C. B and E are new in it.
struct half_checkpointed {
  half_checkpointed() {
    for (const char* sku : {"A", "C", "D"}) ledger.post(receive(sku, 10));
    ledger.checkpoint();
    for (const char* sku : {"B", "E"}) ledger.post(receive(sku, 10));
    ledger.post(fresh({.sku = "D", .safety = 1}));
    sell_one_of_each("first");

    ledger.writing->execute(ledger.server
                                ? "ALTER TABLE checkpoint ADD CONSTRAINT jam CHECK (last_sku <> 'C')"
                                : "CREATE TRIGGER jam BEFORE UPDATE ON checkpoint "
                                  "WHEN new.last_sku = 'C' BEGIN SELECT raise(FAIL, 'jam'); END");
    REQUIRE_THROWS_AS(sql::advance_checkpoint(*ledger.writing, ledger.term.head, 1), storage_error);
    ledger.writing->execute(ledger.server ? "ALTER TABLE checkpoint DROP CONSTRAINT jam"
                                          : "DROP TRIGGER jam");
    REQUIRE(figure("SELECT count(*) FROM stocks WHERE ordered = 1") == 2);
  }

  void sell_one_of_each(const std::string& round) {
    for (const sku_name& sku : skus) ledger.post(buy(round + sku.text(), sku));
  }

  [[nodiscard]] std::int64_t figure(const std::string& query) const {
    return ledger.reading->value<std::int64_t>(query).value();
  }

  void check_books(units ordered) {
    for (const sku_name& sku : skus)
      CHECK(ledger.stock(sku).warehouses.at(0).level == levels{10, 0, ordered});
    CHECK(figure(fmt::format("SELECT count(*) FROM stock_levels WHERE on_hand = 10 AND ordered = {}",
                             ordered)) == 5);
    CHECK(figure("SELECT safety_setting FROM stock_levels WHERE sku = 'D'") == 1);
    CHECK(ledger.audit().empty());
    const level_page compared = ledger.sides->upkeep.check_levels({}, 100);
    CHECK(compared.checked == 5);
    CHECK(compared.differences.empty());
  }

  const std::vector<sku_name> skus{"A", "B", "C", "D", "E"};
  cli::temporary_folder folder;
  direct_ledger ledger{folder.path(), each_engine()};
};

TEST_CASE_METHOD(half_checkpointed, "a checkpoint that was cut short changes no figure") {
  check_books(1);
  sell_one_of_each("second");
  check_books(2);
}

TEST_CASE_METHOD(half_checkpointed,
                 "a checkpoint that was cut short is finished once, by whoever comes next") {
  sell_one_of_each("second");
  SECTION("the same writer") {
    ledger.checkpoint();
  }
  SECTION("a new writer") {
    ledger.term = ledger.books.claim(ledger.members.front().number).value();
  }
  CHECK(figure("SELECT count(*) FROM stocks WHERE on_hand = 10 AND ordered = 2") == 5);
  CHECK(figure("SELECT position FROM checkpoint") == ledger.term.head);
  check_books(2);
}

TEST_CASE_METHOD(half_checkpointed, "damage shows on either side of a checkpoint that is under way") {
  ledger.writing->execute("UPDATE stocks SET on_hand = on_hand + 1 WHERE sku IN ('A', 'D')");
  CHECK(ledger.sides->upkeep.check_levels({}, 100).differences.size() == 2);
  CHECK(ledger.audit().size() == 2);
}

TEST_CASE("each movement is summed once, whoever made the checkpoints between two passes") {
  const cli::temporary_folder folder;
  direct_ledger ledger{folder.path(), each_engine()};
  // This node made it (o), or another did (x), or this one after a restart (r).
  const std::string makers = GENERATE("ooo", "xoo", "oxo", "oox", "oro");
  CAPTURE(makers);
  ledger.post(receive("A", 100));
  for (int order = 0; order < 6;) {
    for (const char maker : makers) {
      ledger.post(buy(std::to_string(++order), "A"));
      if (maker == 'x') sql::advance_checkpoint(*ledger.writing, ledger.term.head);
      if (maker == 'r') ledger.reopen_reader();
      ledger.checkpoint();
    }
    level_page compared;
    do {
      compared = ledger.sides->upkeep.check_levels({}, 10);
    } while (compared.next);
    CHECK(compared.checked == 1);
    CHECK(compared.differences.empty());
  }
  ledger.writing->execute("UPDATE stocks SET ordered = 5");
  CHECK(ledger.sides->upkeep.check_levels({}, 10).differences.size() == 1);
}

}  // namespace
}  // namespace holdfast::testing
