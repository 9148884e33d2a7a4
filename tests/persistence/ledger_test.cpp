#include <set>

#include <catch2/catch.hpp>

#include "holdfast/persistence/journal/record_codec.hpp"
#include "support/direct_ledger.hpp"

namespace holdfast::testing {
namespace {

struct stocked_ledger {
  stocked_ledger() { ledger.post(receive("A", 2)); }

  units ordered() { return ledger.stock("A").warehouses.at(0).level.ordered; }

  cli::temporary_folder folder;
  direct_ledger ledger{folder.path(), each_engine()};
};

TEST_CASE_METHOD(stocked_ledger, "a writer that has been replaced can neither write nor prove a read") {
  const node_number other = ledger.join("other");
  sql::sql_ledger successor{*ledger.reading, ledger.clock};
  CHECK_FALSE(successor.claim(other));
  ledger.nodes.leave(ledger.members.front().number);
  const writer_term next = successor.claim(other).value();
  CHECK(next.head == ledger.term.head);
  CHECK(next.swept_until == opening_time);

  CHECK(ledger.commit({ledger.entry_for(buy("o1", "A"))}).status == commit_status::deposed);
  CHECK(ledger.commit({ledger.entry_for(read_reservation{"o1"})}).status == commit_status::deposed);
  CHECK(ordered() == 0);
}

TEST_CASE_METHOD(stocked_ledger, "a commit that does not follow the head is refused") {
  --ledger.term.head;
  CHECK(ledger.commit({ledger.entry_for(receive("B", 1))}).status == commit_status::deposed);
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
  SECTION("the grant is of another epoch") {
    std::get<change::take>(work.action).requests[0].granted.epoch = epoch{77};
    expected = verdict::overtaken;
  }
  ledger.commit({work});
  CHECK(ledger.entries[0].outcome == expected);
  CHECK(ordered() == 0);
}

TEST_CASE_METHOD(stocked_ledger, "a commit that fails part-way stores nothing") {
  ledger.reading->execute(
      ledger.server
          ? "ALTER TABLE journal_pages ADD CONSTRAINT jammed CHECK (last_entry = 1)"
          : "CREATE TRIGGER jam BEFORE INSERT ON journal_pages BEGIN SELECT raise(FAIL, 'jammed'); END");
  const commit_result result = ledger.commit({ledger.entry_for(buy("o1", "A"))});
  CHECK(result.status == commit_status::refused);
  CHECK_THAT(result.failure, Catch::Contains("jammed"));
  CHECK(ledger.movements({}).items.size() == 1);

  ledger.reading->execute(ledger.server ? "ALTER TABLE journal_pages DROP CONSTRAINT jammed"
                                        : "DROP TRIGGER jam");
  ledger.post(buy("o2", "A", 2));
  CHECK(ordered() == 2);
  CHECK(ledger.audit().empty());
}

TEST_CASE_METHOD(stocked_ledger, "the audit finds books that do not balance") {
  ledger.post(buy("o1", "A"));
  ledger.post(buy("o2", "A"));
  ledger.checkpoint();
  REQUIRE(ledger.audit().empty());
  const auto [change, fault] = GENERATE(table<std::string, std::string>({
      {"UPDATE stocks SET ordered = 1", "the movements sum to on_hand 2, cart 0, ordered 2"},
      {"DELETE FROM stocks", "the level is on_hand 0"},
      {"DELETE FROM skus", "no row in the table 'skus'"},
      {"UPDATE checkpoint SET position = 2, target = 2", "the level is on_hand 2, cart 0, ordered 3"},
      {"DELETE FROM journal_pages WHERE last_entry = 2", "lacks its entries 2 to 2"},
      {"UPDATE journal_pages SET movements = '[[' WHERE last_entry = 2", "is damaged"},
      {"UPDATE journal_pages SET movements = replace(movements, 'free', 'cart') WHERE last_entry = 2",
       "that are not there"},
      {"UPDATE journal_pages SET movements = replace(movements, ',1]', ',2]') WHERE first_entry = 3",
       "oversells"},
      {"UPDATE journal_pages SET movements = replace(movements, 'o2', 'o1')",
       "without regard to its entry 2"},
  }));
  ledger.writing->execute(change);
  CHECK_THAT(ledger.audit().at(0), Catch::Contains(fault));
}

TEST_CASE_METHOD(stocked_ledger, "names stay text, and are sorted byte for byte") {
  const std::vector<sku_name> skus{"'); DROP TABLE skus; --", "A", "B", R"(\x00 ?1 $1 {"a",NULL})", "a", "é"};
  for (const sku_name& sku : skus) ledger.post(receive(sku, quantity_max, sku.text()));
  if (GENERATE(false, true)) ledger.checkpoint();
  CHECK(ledger.read([](ledger_snapshot& now) { return now.skus_after("", 10); }) == skus);
  CHECK(ledger.audit().empty());
  for (const sku_name& sku : skus) {
    CHECK(ledger.stock(sku).warehouses.at(0).level.on_hand == quantity_max);
    CHECK(ledger.movements({.sku = sku}).items.back().warehouse.text() == sku.text());
  }
}

TEST_CASE_METHOD(stocked_ledger, "policies, sales, allowances and passes are read as they were written") {
  const std::vector<quota> quotas{{"web", 1, 0, false, opening_time + 1h}};
  ledger.post(fresh({.sku = "A", .priority = -4, .quotas = quotas, .buckets = 3}));
  if (GENERATE(false, true)) ledger.checkpoint();
  CHECK(ledger.stock("A").pinned_buckets == 3);
  CHECK(ledger.stock("A").warehouses.at(0) ==
        warehouse_stock{"main", {2}, 0, -4, quotas, std::nullopt, 0, opening_time});

  ledger.post(receive("A", 5));
  const auto sales = [&] {
    return ledger.read([](ledger_snapshot& now) { return std::optional{now.books().sales}; }).value();
  };
  ledger.post(put_sale{{.name = "s", .sku = "A", .closes_at = opening_time + 1h, .per_customer = 1}});
  CHECK(*sales().find("s") == std::get<sale>(ledger.entries[0].reply.value()));
  for (const char* id : {"o1", "o2"}) ledger.post(reserve{.id = id, .lines = {{"A", 1}}, .customer = "u"});
  CHECK(outcome(ledger.entries[0].reply.value()) == "limit_reached");
  ledger.post(delete_sale{"s"});
  CHECK(sales().find("s") == nullptr);

  const reconciliation pass{opening_time, 7, {{.sku = "A", .detail = "why", .repaired = true}}};
  ledger.sides->upkeep.keep(pass, {opening_time, 3});
  CHECK(ledger.sides->upkeep.last_reconciliation().value().pass.differences == pass.differences);
}

TEST_CASE_METHOD(stocked_ledger,
                 "a node that leaves hands its partitions over, and one that returns replaces itself") {
  const node_number other = ledger.join("other");
  ledger.nodes.leave(ledger.members.front().number);
  CHECK(ledger.books.claim(other));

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
          reservation_page page = ledger.read([&](ledger_snapshot& now) { return now.reservations(query); });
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
  CHECK(count_all(list_holders{"A"}, &list_holders::before, [&](const list_holders& query) {
          return ledger.read([&](ledger_snapshot& now) { return now.holders(query); });
        }) == 105);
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
  if (GENERATE(false, true)) ledger.checkpoint();
  const auto shortfalls = [&] {
    return ledger.read([](ledger_snapshot& now) { return now.shortfalls({}); }).items;
  };
  const shortfall_report found = shortfalls().at(0);
  CHECK(found.missing == 4);
  CHECK(found.at_risk == std::vector<reservation_id>{"o4", "o1", "o5", "o3"});
  CHECK(found.is_complete);

  ledger.post(receive("A", 4));
  CHECK(shortfalls().empty());
  ledger.checkpoint();
  CHECK(ledger.reading->value<int>("SELECT count(*) FROM shortfalls") == 0);
}

TEST_CASE_METHOD(stocked_ledger, "a shortfall names a served pre-order whose record has yet to catch up") {
  const auto at_risk = [&] {
    return ledger.read([](ledger_snapshot& now) { return now.shortfalls({}); }).items.at(0).at_risk;
  };
  ledger.post(set_delivery{"d", "A", "PO", 9});
  ledger.post(buy("older", "A", 2));
  ledger.post(reserve{.id = "served", .lines = {{"A", 3}}, .preorder = true});
  ledger.post(receive("A", 2));
  ledger.post(receive("A", -2));
  CHECK(at_risk() == std::vector<reservation_id>{"served"});

  // Its third unit is still in the queue, so it cannot be the next that is missing.
  ledger.checkpoint();
  ledger.post(receive("A", -1));
  CHECK(at_risk() == std::vector<reservation_id>{"served", "older"});
}

TEST_CASE_METHOD(stocked_ledger,
                 "the availability feed tells an opening again after a clock that was behind") {
  using names = std::vector<sku_name>;
  list_availability_changes query{.limit = 1};
  const auto page_at = [&](millis time) {
    const changed_names page = ledger.read(
        [&](ledger_snapshot& now) { return now.availability_changes(query, opening_time + time); });
    query.after = page.next;
    return page.names;
  };
  ledger.post(receive("B", 1));
  ledger.post(put_sale{{.name = "s", .sku = "B", .opens_at = opening_time + 10s}});
  REQUIRE(page_at(20s) == names{"A"});

  SECTION("between two pages of one stretch") {}
  SECTION("between two stretches") {
    REQUIRE(page_at(20s) == names{"B"});
    ledger.post(receive("B", 1));
  }
  SECTION("with no other change") {
    REQUIRE(page_at(20s) == names{"B"});
  }
  CHECK(page_at(5s) == names{"B"});
  CHECK(page_at(21s) == names{"B"});
  CHECK(page_at(22s).empty());
}

TEST_CASE_METHOD(stocked_ledger, "the view of the levels shows every commit, before and after a checkpoint") {
  const auto row_of = [&](const char* warehouse) {
    return ledger.reading->value<std::string>(
        "SELECT on_hand || ' ' || cart || ' ' || ordered || ' ' || paid || ' ' || safety_setting || ' ' || "
        "coalesce(priority, -1) || ' ' || coalesce(counted_at - ?, -1) FROM stock_levels WHERE warehouse = ?",
        opening_time, std::string_view{warehouse});
  };
  ledger.post(fresh({.sku = "A", .safety = 1, .priority = 3}));
  if (GENERATE(false, true)) ledger.checkpoint();
  ledger.post(receive("A", 8));
  ledger.post(reserve{"cart", {{"A", 1}}, hold_state::cart});
  ledger.post(reserve{"paid", {{"A", 3}}, hold_state::paid});
  ledger.post(ship{.id = "paid", .part = step_lines{"parcel", {{"A", 1}}}});
  ledger.post(fresh({.sku = "A", .safety = 2}));
  ledger.post(count_stock{"empty", "A", 0, "east"});
  for (int checkpoints = 0; checkpoints < 3; ++checkpoints, ledger.checkpoint()) {
    CHECK(row_of("main") == "9 1 0 2 2 3 -1");
    CHECK(row_of("east") == "0 0 0 0 0 -1 0");
  }
}

TEST_CASE_METHOD(stocked_ledger, "a record leaves out its earlier steps, and a look-up finds them all") {
  ledger.post(receive("A", 100));
  ledger.post(reserve{"o", {{"A", 50}}, hold_state::cart});
  const auto last_record_bytes = [&] {
    return ledger.reading->value<int>(
        "SELECT length(records) FROM journal_pages ORDER BY last_entry DESC LIMIT 1");
  };
  std::vector<std::optional<int>> sizes;
  for (int number = 10; number < 40; ++number) {
    ledger.post(edit{"o", {fmt::format("e{}", number), {{"A", number}}}});
    sizes.push_back(last_record_bytes());
    ledger.post(extend{"o", number * 1h});
  }
  CHECK(sizes.back().value() <= sizes.at(1).value() + 2);
  const std::vector<step_mark> steps = std::get<reservation>(ledger.entry_for(pay{"o"}).subject).steps;
  REQUIRE(steps.size() == 30);
  CHECK(std::ranges::is_sorted(steps, {}, &step_mark::id));
}

TEST_CASE_METHOD(stocked_ledger, "a large commit fills pages, and its movements keep their positions") {
  ledger.post(receive("A", 1'000));
  std::vector<batch_entry> purchases;
  purchases.reserve(500);
  for (int number = 0; number < 500; ++number)
    purchases.push_back(ledger.entry_for(buy(std::to_string(number), "A")));
  ledger.commit(purchases);
  CHECK(ledger.reading->value<int>("SELECT count(*) FROM journal_pages") < 10);
  CHECK(ledger.reading->value<int>(
            "SELECT count(*) FROM movements WHERE position = CAST(reservation AS INTEGER) + 3") == 500);
  CHECK(ledger.movements({.reservation = "499"}).items.at(0).entry == 502);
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
  field_buffer encoded;
  encode(stored, encoded);
  const std::string_view bytes = encoded.bytes();
  CHECK(decode("id", bytes) == stored);
  CHECK_THROWS_AS(decode("id", bytes.substr(0, bytes.size() - 1)), storage_error);
}

}  // namespace
}  // namespace holdfast::testing
