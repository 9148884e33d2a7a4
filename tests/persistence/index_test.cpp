#include <random>

#include <catch2/catch.hpp>

#include "holdfast/persistence/index/journal_index.hpp"
#include "support/direct_ledger.hpp"

namespace holdfast::testing {
namespace {

constexpr int orders = 400;

reservation_id id_of(int number) {
  return fmt::format("o{}", number);
}

/// Enough history for several merges. Order N falls due after N seconds, and every third is paid at the end.
struct long_history {
  long_history() {
    ledger.post(receive("A", orders));
    ledger.post(receive("rare", orders));
    for (int number = 1; number <= orders; ++number) {
      ledger.post(
          reserve{.id = id_of(number), .lines = {{number % 100 == 0 ? "rare" : "A", 1}}, .ttl = number * 1s});
      static_cast<void>(ledger.sides->finder.advance());
    }
    for (int number = 3; number <= orders; number += 3) ledger.post(pay{id_of(number)});
  }

  void check_everything() {
    check_records();
    check_deadlines();
    check_movements();
    ledger.checkpoint();
    const level_page levels = ledger.sides->upkeep.check_levels({}, 10);
    CHECK(levels.checked == 2);
    CHECK(levels.differences.empty());
  }

  void check_records() {
    const key_summary known = ledger.sides->finder.summarise_keys();
    for (int number = 1; number <= orders; ++number) {
      const std::vector<record_key> keys{id_of(number), id_of(-number)};
      const std::vector<stored_record> found = ledger.sides->finder.find(keys);
      REQUIRE(std::get<reservation>(found[0].subject).state ==
              (number % 3 == 0 ? hold_state::paid : hold_state::ordered));
      REQUIRE(std::holds_alternative<std::monostate>(found[1].subject));

      const digest key = digest_of(id_of(number));
      const auto is_in = [&](const auto& filter) { return filter->may_contain(key_filter::probe{key}); };
      REQUIRE((std::ranges::count(known.tail, key) > 0 || std::ranges::any_of(known.index.filters, is_in)));
    }
  }

  void check_deadlines() {
    const instant now = opening_time + (orders - 1) * 1s;
    std::vector<reservation_id> found;
    overdue_page page{.next_due = opening_time};
    while (page.next_due.value() <= now) {
      page = ledger.sides->finder.overdue(partition_set{}.set(), page.next, now, 7);
      for (const overdue_hold& hold : page.holds) {
        const record_key key = hold.id;
        REQUIRE(hold.stored.value().subject == ledger.sides->finder.find({&key, 1}).front().subject);
        found.push_back(hold.id);
      }
    }
    std::vector<reservation_id> expected;
    for (int number = 1; number < orders; ++number) {
      if (number % 3 != 0) expected.push_back(id_of(number));
    }
    CHECK(found == expected);
    CHECK(page.next_due == now + 1s);
  }

  std::size_t count_pages(list_movements query) {
    query.limit = 3;
    for (std::size_t count = 0;;) {
      const movement_page page = ledger.movements(query);
      for (const movement& row : page.items) REQUIRE(std::exchange(query.after.entry, row.entry) < row.entry);
      count += page.items.size();
      if (!page.next) return count;
      REQUIRE(page.next->entry == query.after.entry);
      query.after = *page.next;
    }
  }

  void check_movements() {
    constexpr std::size_t all = 2 + orders + orders / 3;
    CHECK(count_pages({}) == all);
    CHECK(count_pages({.sku = "rare"}) == 6);
    CHECK(count_pages({.sku = "A"}) == all - 6);
    CHECK(count_pages({.reservation = "o300"}) == 2);
    CHECK(count_pages({.sku = "A", .reservation = "o300"}) == 0);
  }

  cli::temporary_folder folder;
  direct_ledger ledger{folder.path(), each_engine()};
};

TEST_CASE_METHOD(long_history, "the index answers alike from its tail, its runs and after merging") {
  check_everything();
  ledger.index_all();
  check_everything();
  // Unmerged, there would be over thirty.
  CHECK(ledger.sides->finder.advance().filters.size() < 8);
  ledger.reopen_reader();
  check_everything();
}

TEST_CASE_METHOD(long_history, "an index that cannot be trusted is built again") {
  const std::filesystem::path file = ledger.folder.index();
  ledger.sides.reset();
  SECTION("missing") {
    std::filesystem::remove(file);
  }
  SECTION("no database") {
    write_file(file, std::string(8192, 'x'));
  }
  SECTION("of another version") {
    tamper(file, "PRAGMA user_version = 99");
  }
  SECTION("with a blank filter") {
    tamper(file, "UPDATE runs SET filter = zeroblob(length(filter))");
  }
  SECTION("with blank pages") {
    tamper(file, "UPDATE pages SET pointers = zeroblob(length(pointers))");
  }
  SECTION("of another ledger") {
    const cli::temporary_folder elsewhere;
    {
      direct_ledger other{elsewhere.path()};
      for (int count = 0; count < 40; ++count) other.post(receive("B", 1));
      other.index_all();
    }
    write_file(file, read_file(elsewhere.path() / "index.db"));
  }
  ledger.reopen_reader();
  check_everything();
}

TEST_CASE("a merge that is cut short loses nothing") {
  const cli::temporary_folder folder;
  std::optional<index::journal_index> stored{std::in_place, folder.path() / "index.db"};
  constexpr position entries = 160'000;
  for (position first = 1; first <= entries; first += entries / 4) {
    journal_page page{first, first + entries / 4 - 1};
    for (position at = first; at <= page.last(); ++at)
      page.add({.at = at, .sku = "A", .change = std::to_string(at), .record = "any"});
    stored->recent().add(page);
    stored->store_tail();
  }
  REQUIRE(stored->tidy());
  REQUIRE(stored->filters().size() == 4);

  stored.emplace(folder.path() / "index.db");
  while (stored->tidy()) {
  }
  CHECK(stored->filters().size() == 1);
  for (position at = 1; at <= entries; at += 97) {
    REQUIRE(stored->positions(digest_of("A", std::to_string(at))) == std::vector{at});
  }
}

TEST_CASE("a filter knows every key that was added, and few others") {
  std::mt19937_64 random{1};
  std::vector<digest> keys(100'000);
  std::ranges::generate(keys, std::ref(random));
  key_filter filter = key_filter::with_room_for(keys.size());
  for (const digest key : keys) filter.add(key_filter::probe{key});
  CHECK(std::ranges::all_of(keys, [&](digest key) { return filter.may_contain(key_filter::probe{key}); }));
  CHECK(std::ranges::count_if(
            keys, [&](digest /*key*/) { return filter.may_contain(key_filter::probe{random()}); }) < 40);
}

}  // namespace
}  // namespace holdfast::testing
