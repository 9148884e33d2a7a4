#include <set>

#include <catch2/catch.hpp>

#include "holdfast/persistence/record_codec.hpp"
#include "support/direct_ledger.hpp"

namespace holdfast::testing {
namespace {

struct stocked_ledger {
  stocked_ledger() { ledger.post(receive("A", 2)); }

  units ordered() { return ledger.stock("A").warehouses.at(0).level.ordered; }

  cli::temporary_folder folder;
  direct_ledger ledger{folder.path(), each_engine()};
};

TEST_CASE_METHOD(stocked_ledger, "a coordinator that has lost some partitions can neither write nor read") {
  const tenure successor = ledger.books.claim(ledger.join("other"));
  CHECK(successor.epoch > ledger.owner.epoch);
  CHECK(successor.partitions.count() == partition_count / 2);
  CHECK(successor.swept_until == opening_time);
  CHECK(ledger.commit({ledger.entry_for(buy("o1", "A"))}).status == commit_status::deposed);
  CHECK(ledger.commit({ledger.entry_for(read_reservation{"o1"})}).status == commit_status::deposed);
  CHECK(ordered() == 0);
}

TEST_CASE_METHOD(stocked_ledger, "grants beyond the rows drop out, and the rest of the batch commits") {
  ledger.commit({ledger.entry_for(buy("o1", "A")), ledger.entry_for(buy("o2", "A", 2)),
                 ledger.entry_for(buy("o3", "A"))});
  CHECK(ledger.entries[0].outcome == verdict::changed);
  CHECK(outcome(ledger.entries[1].reply.value()) == "sold_out");
  CHECK(ledger.entries[2].outcome == verdict::changed);
  CHECK(ordered() == 2);
}

TEST_CASE_METHOD(stocked_ledger, "nothing commits without a grant of the current epoch") {
  batch_entry work = ledger.entry_for(buy("o1", "A"));
  verdict expected = verdict::take_again;
  SECTION("the bucket refused, though the units are there") {
    std::get<change::take>(work.action).requests[0].granted = {};
  }
  SECTION("the grant is for a pool that does not exist") {
    std::get<change::take>(work.action).requests[0].granted.parts[0].pool = 7;
  }
  SECTION("the SKU was loaded again") {
    CHECK(ledger.books.renew(std::vector<sku_name>{"A", "unknown"}).size() == 1);
    expected = verdict::overtaken;
  }
  SECTION("units were written off") {
    CHECK(ledger.post(receive("A", -1)).invalidations.size() == 1);
    expected = verdict::overtaken;
  }
  ledger.commit({work});
  CHECK(ledger.entries[0].outcome == expected);
  CHECK(ordered() == 0);
}

TEST_CASE_METHOD(stocked_ledger, "a commit tells which units went on sale") {
  CHECK(ledger.post(buy("o1", "A", 2)).credits.empty());
  const commit_result result =
      ledger.commit({ledger.entry_for(cancel{"o1"}), ledger.entry_for(receive("A", 3))});
  REQUIRE(result.credits.size() == 1);
  CHECK(result.credits[0].parts == portions{{0, 5}});
  CHECK(result.invalidations.empty());
}

TEST_CASE_METHOD(stocked_ledger, "a commit that fails part-way stores nothing") {
  ledger.reading->execute(
      ledger.server ? "ALTER TABLE held ADD CONSTRAINT jammed CHECK (ordered = 0)"
                    : "CREATE TRIGGER jam BEFORE INSERT ON held BEGIN SELECT raise(FAIL, 'jammed'); END");
  const commit_result result = ledger.commit({ledger.entry_for(buy("o1", "A"))});
  CHECK(result.status == commit_status::refused);
  CHECK_THAT(result.failure, Catch::Contains("jammed"));
  CHECK(ledger.reader->movements({}).items.size() == 1);

  ledger.reading->execute(ledger.server ? "ALTER TABLE held DROP CONSTRAINT jammed" : "DROP TRIGGER jam");
  ledger.post(buy("o2", "A", 2));
  CHECK(ordered() == 2);
  CHECK(ledger.audit().empty());
}

TEST_CASE_METHOD(stocked_ledger, "a writer sees what another has changed since its last commit") {
  batch_entry mine = ledger.entry_for(reserve{.id = "mine", .lines = {{"A", 2}}});
  sql::sql_ledger other{*ledger.reading, ledger.clock, {}};
  const auto post_there = [&](batch_entry work) {
    ledger_batch batch{ledger.owner.epoch, ledger.clock.now(), {&work}};
    REQUIRE(other.commit(batch).status == commit_status::durable);
  };
  // Only so that it notes its connection's generation. The node has no partitions.
  static_cast<void>(other.claim(node_number::none));

  SECTION("an order") {
    post_there(ledger.entry_for(buy("theirs", "A")));
    ledger.commit({mine});
    CHECK(outcome(ledger.entries[0].reply.value()) == "sold_out");
  }
  SECTION("a load") {
    static_cast<void>(other.renew(std::vector<sku_name>{"A"}));
    ledger.commit({mine});
    CHECK(ledger.entries[0].outcome == verdict::overtaken);
  }
  SECTION("a sale, there or here") {
    const batch_entry sale =
        ledger.entry_for(put_sale{{.name = "s", .sku = "A", .opens_at = opening_time + 1min}});
    GENERATE(false, true) ? post_there(sale) : static_cast<void>(ledger.commit({sale}));
    ledger.commit({mine});
    CHECK(outcome(ledger.entries[0].reply.value()) == "sale_not_open");
  }
  CHECK(ledger.audit().empty());
}

TEST_CASE_METHOD(stocked_ledger, "a row that was changed by hand counts after the reconciler's next pass") {
  ledger.reading->execute("UPDATE stocks SET on_hand = 1");
  ledger.books.keep({opening_time}, {});
  ledger.post(buy("o1", "A", 2));
  CHECK(outcome(ledger.entries[0].reply.value()) == "sold_out");
}

TEST_CASE_METHOD(stocked_ledger, "the audit finds books that do not balance") {
  ledger.post(buy("o1", "A"));
  ledger.post(buy("o2", "A"));
  REQUIRE(ledger.audit().empty());

  const auto [change, fault] = GENERATE(table<std::string, std::string>({
      {"UPDATE held SET ordered = 1", "the movements sum to on_hand 2, cart 0, ordered 2"},
      {"DELETE FROM held", "the level is on_hand 0"},
      {"DELETE FROM journal WHERE position = 2", "lacks its entries 2 to 2"},
      {"UPDATE journal SET source = 'cart' WHERE position = 2", "that are not there"},
      {"UPDATE journal SET quantity = 2 WHERE position = 3; UPDATE held SET ordered = 3", "oversells"},
  }));
  ledger.writing->execute(change);
  CHECK_THAT(ledger.audit().at(0), Catch::Contains(fault));
}

TEST_CASE_METHOD(stocked_ledger, "names stay text, and are sorted byte for byte") {
  const std::vector<sku_name> skus{"'); DROP TABLE skus; --", "A", "B", R"(\x00 ?1 $1 {"a",NULL})", "a", "é"};
  for (const sku_name& sku : skus) ledger.post(receive(sku, quantity_max, sku.text()));
  CHECK(ledger.reader->skus_after("", 10) == skus);
  for (const sku_name& sku : skus) {
    CHECK(ledger.stock(sku).warehouses.at(0).level.on_hand == quantity_max);
    CHECK(ledger.reader->movements({.sku = sku}).items.back().warehouse.text() == sku.text());
  }
}

TEST_CASE_METHOD(stocked_ledger, "policies, sales, allowances and passes are read as they were written") {
  const std::vector<quota> quotas{{"web", 1, 0, false, opening_time + 1h}};
  ledger.post(fresh({.sku = "A", .priority = -4, .quotas = quotas, .buckets = 3}));
  CHECK(ledger.stock("A").pinned_buckets == 3);
  CHECK(ledger.stock("A").warehouses.at(0) == warehouse_stock{"main", {2}, 0, -4, quotas, std::nullopt, 1});

  ledger.post(receive("A", 5));
  ledger.post(put_sale{{.name = "s", .sku = "A", .closes_at = opening_time + 1h, .per_customer = 1}});
  CHECK(ledger.reader->find_sale("s") == ledger.stock("A").sales.at(0));
  for (const char* id : {"o1", "o2"}) ledger.post(reserve{.id = id, .lines = {{"A", 1}}, .customer = "u"});
  CHECK(outcome(ledger.entries[0].reply.value()) == "limit_reached");
  ledger.post(delete_sale{"s"});
  CHECK_FALSE(ledger.reader->find_sale("s"));

  const reconciliation pass{opening_time, 7, {{.sku = "A", .detail = "why", .repaired = true}}};
  ledger.books.keep(pass, {opening_time, 3});
  CHECK(ledger.reader->last_reconciliation().value().pass.differences == pass.differences);
}

TEST_CASE_METHOD(stocked_ledger,
                 "a node that leaves hands its partitions over, and one that returns replaces itself") {
  const node_number other = ledger.join("other");
  ledger.nodes.leave(ledger.members.front().number);
  CHECK(ledger.books.claim(other).partitions.all());

  ledger.writing->run("UPDATE ledger SET last_node = 0");
  const member again{.number = ledger.nodes.join("other", "", false), .name = "other", .is_able = true};
  const cluster_view view = ledger.nodes.beat(again);
  CHECK(again.number > other);
  CHECK(view.members.size() == 1);
  CHECK(workers_in(view.owners) == std::vector{again.number});
}

TEST_CASE_METHOD(stocked_ledger,
                 "a count allows for what has moved since, in earlier commits and in its own") {
  ledger.clock.time += 1s;
  for (int times = 0; times < 2; ++times) ledger.post(receive("A", 10));
  ledger.commit(
      {ledger.entry_for(receive("A", -1)), ledger.entry_for(count_stock{"c", "A", 5, "main", opening_time})});
  CHECK(ledger.stock("A").warehouses.at(0).level.on_hand == 24);
  CHECK(ledger.stock("A").warehouses.at(0).counted_at == opening_time);
}

TEST_CASE_METHOD(stocked_ledger, "searches page through each reservation once") {
  ledger.post(receive("A", 500));
  ledger.post(receive("B", 500));
  for (int number = 0; number < 300; ++number) {
    const reservation_id id = fmt::format("o{}", number);
    ledger.post(reserve{
        .id = id, .lines = {{number % 2 == 0 ? "A" : "B", 1}}, .customer = number % 3 == 0 ? "u" : "v"});
    if (number % 5 == 0) ledger.post(edit{id, {"e", {{"A", 2}}}});
    if (number % 4 == 0) ledger.post(cancel{id});
  }
  const auto count_all = [](auto query, auto cursor, auto read) {
    std::set<reservation_id> ids;
    query.limit = 7;
    for (reservation_page page{.next = bookmark{}}; page.next;) {
      query.*cursor = *page.next;
      page = read(query);
      for (const reservation& hold : page.items) ids.insert(hold.id);
    }
    return ids.size();
  };
  const auto search = [&](const list_reservations& first) {
    std::size_t listed = 0;
    const std::size_t found =
        count_all(first, &list_reservations::after, [&](const list_reservations& query) {
          reservation_page page = ledger.reader->reservations(query);
          listed += page.items.size();
          return page;
        });
    CHECK(listed == found);
    return found;
  };
  CHECK(search({}) == 300);
  CHECK(search({.sku = "A"}) == 180);
  CHECK(search({.sku = "B"}) == 120);
  CHECK(search({.customer = "u"}) == 100);
  CHECK(search({"A", "u", {hold_state::cancelled}}) == 25);
  CHECK(count_all(list_holders{"A"}, &list_holders::before,
                  [&](const list_holders& query) { return ledger.reader->holders(query); }) == 105);
}

TEST_CASE_METHOD(stocked_ledger, "a shortfall names carts, then unpaid orders, newest first") {
  ledger.post(receive("A", 4));
  using enum hold_state;
  for (int number = 0; const hold_state state : {cart, ordered, ordered, cart, ordered, paid}) {
    ledger.post(reserve{fmt::format("o{}", ++number), {{"A", 1}}, state});
  }
  ledger.post(receive("A", 1));
  ledger.post(edit{"o2", {"e", {{"A", 2}}}});
  ledger.post(count_stock{"c", "A", 3});
  const shortfall_report found = ledger.reader->shortfalls({}).items.at(0);
  CHECK(found.missing == 4);
  CHECK(found.at_risk == std::vector<reservation_id>{"o4", "o1", "o5", "o3"});
  CHECK(found.is_complete);
}

TEST_CASE("a record is read as it was written") {
  const reservation_line line{"A", "east", 9, 5, 3, 1, 2, 4, 6};
  const record stored = GENERATE_COPY(
      record{reservation{"id",
                         hold_state::cart,
                         "web",
                         "u1",
                         opening_time,
                         opening_time + 1s,
                         ~0ULL,
                         {line, {"B", "west"}},
                         {{"A", sale_serial{7}, 2}},
                         {{"e1", ~0ULL}}}},
      record{count_stock{"id", "A", 0, "east", opening_time}},
      record{transfer_stock{"id", "A", 3, "east", "west"}},
      record{move_quota{"id", "A", 3, {}, "web", "east"}},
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
