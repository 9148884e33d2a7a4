#include <catch2/catch.hpp>

#include "holdfast/persistence/record_codec.hpp"
#include "holdfast/persistence/sqlite/audit.hpp"
#include "support/direct_ledger.hpp"

namespace holdfast::testing {
namespace {

struct stocked_ledger {
  stocked_ledger() { ledger.post(receive("A", 2)); }

  units ordered() { return ledger.stock("A").warehouses.at(0).level.ordered; }

  cli::temporary_folder folder;
  direct_ledger ledger{folder.path()};
};

TEST_CASE_METHOD(stocked_ledger, "a desk that has lost one partition can neither write nor read") {
  const tenure successor = ledger.books.claim("other", std::vector<std::uint32_t>{1});
  CHECK(successor.epoch > ledger.owner.epoch);
  CHECK(successor.swept_until == opening_time);
  CHECK(ledger.commit({ledger.slip_for(buy("o1", "A"))}).status == commit_status::refused);
  CHECK(ledger.commit({ledger.slip_for(read_reservation{"o1"})}).status == commit_status::refused);
  CHECK(ordered() == 0);
}

TEST_CASE_METHOD(stocked_ledger, "grants beyond the rows drop out, and the rest of the batch commits") {
  ledger.commit(
      {ledger.slip_for(buy("o1", "A")), ledger.slip_for(buy("o2", "A", 2)), ledger.slip_for(buy("o3", "A"))});
  CHECK(ledger.batch.slips[0].outcome == verdict::changed);
  CHECK(outcome(ledger.batch.slips[1].reply.value()) == "sold_out");
  CHECK(ledger.batch.slips[2].outcome == verdict::changed);
  CHECK(ordered() == 2);
}

TEST_CASE_METHOD(stocked_ledger, "nothing commits without a grant of the current epoch") {
  slip work = ledger.slip_for(buy("o1", "A"));
  verdict expected = verdict::take_again;
  SECTION("the bucket refused, though the units are there") {
    std::get<posting::take>(work.action).claims[0].granted = {};
  }
  SECTION("the grant is for a pool that does not exist") {
    std::get<posting::take>(work.action).claims[0].granted.parts[0].pool = 7;
  }
  SECTION("the SKU was loaded again") {
    CHECK(ledger.books.renew(std::vector<sku_name>{"A", "unknown"}).size() == 1);
    expected = verdict::overtaken;
  }
  SECTION("units were written off") {
    CHECK(ledger.post(receive("A", -1)).doubts.size() == 1);
    expected = verdict::overtaken;
  }
  ledger.commit({work});
  CHECK(ledger.batch.slips[0].outcome == expected);
  CHECK(ordered() == 0);
}

TEST_CASE_METHOD(stocked_ledger, "a commit tells which units went on sale") {
  CHECK(ledger.post(buy("o1", "A", 2)).credits.empty());
  const commit_result result =
      ledger.commit({ledger.slip_for(cancel{"o1"}), ledger.slip_for(receive("A", 3))});
  REQUIRE(result.credits.size() == 1);
  CHECK(result.credits[0].parts == portions{{0, 5}});
  CHECK(result.doubts.empty());
}

TEST_CASE_METHOD(stocked_ledger, "a commit that fails part-way stores nothing") {
  tamper(ledger.folder.ledger(),
         "CREATE TRIGGER jam BEFORE INSERT ON stock_levels BEGIN SELECT raise(FAIL, 'jammed'); END");
  const commit_result result = ledger.commit({ledger.slip_for(buy("o1", "A"))});
  CHECK(result.status == commit_status::refused);
  CHECK(result.failure == "jammed");
  CHECK(ledger.reader->movements({}).items.size() == 1);
}

TEST_CASE_METHOD(stocked_ledger, "the audit finds books that do not balance") {
  ledger.post(buy("o1", "A"));
  ledger.post(buy("o2", "A"));
  REQUIRE(sqlite::audit(ledger.folder.ledger()).faults.empty());

  const auto [change, fault] = GENERATE(table<std::string, std::string>({
      {"UPDATE stock_levels SET ordered = 1", "the movements sum to on_hand 2, cart 0, ordered 2"},
      {"DELETE FROM stock_levels", "the level is on_hand 0"},
      {"DELETE FROM journal WHERE position = 2", "lacks its entries 2 to 2"},
      {"UPDATE journal SET source = 'cart' WHERE position = 2", "that are not there"},
      {"UPDATE journal SET quantity = 2 WHERE position = 3; UPDATE stock_levels SET ordered = 3",
       "oversells"},
  }));
  tamper(ledger.folder.ledger(), change);
  CHECK_THAT(sqlite::audit(ledger.folder.ledger()).faults.at(0), Catch::Contains(fault));
}

TEST_CASE("a record is read as it was written") {
  const reservation_line line{"A", "east", 9, 5, 3, 1, 2, 4, {sale_serial{1}, sale_serial{7}}};
  const record stored = GENERATE_COPY(
      record{reservation{"id",
                         hold_state::cart,
                         "web",
                         "u1",
                         opening_time,
                         opening_time + 1s,
                         ~0ULL,
                         {line, {"B", "west"}}}},
      record{reservation{.id = "id", .state = hold_state::cancelled}},
      record{adjust{"id", "A", -quantity_max, "east", ""}},
      record{
          set_policy{"id", "A", "east", 0, -3, {{{"web", 0, 0, false, opening_time}, kept("shop", 4)}}, 0}},
      record{set_policy{.id = "id", .sku = "A", .quotas = std::vector<quota>{}}},
      record{set_policy{"id", "A"}});
  std::string bytes;
  encode(stored, bytes);
  CHECK(decode("id", bytes) == stored);
  CHECK_THROWS_AS(decode("id", bytes.substr(0, bytes.size() - 1)), storage_error);
}

}  // namespace
}  // namespace holdfast::testing
