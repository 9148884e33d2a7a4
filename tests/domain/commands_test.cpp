#include <boost/mp11/algorithm.hpp>
#include <boost/pfr/core.hpp>
#include <catch2/catch.hpp>

#include "holdfast/domain/commands/channel_scope.hpp"
#include "holdfast/domain/commands/validation.hpp"
#include "holdfast/domain/journal/keys.hpp"
#include "support/vocabulary.hpp"

namespace holdfast::testing {
namespace {

/// Gives a command every name that it can have, at any depth, and spoils one of them.
struct name_spoiler {
  template <class Tag>
  void fill(name<Tag>& value) {
    value = names == spoiled ? "\n" : std::to_string(names);
    ++names;
  }

  template <class Value>
  void fill(std::optional<Value>& value) {
    if constexpr (!std::is_same_v<Value, instant>) fill(value.emplace());
  }

  template <class Value>
  void fill(std::vector<Value>& values) {
    fill(values.emplace_back());
  }

  static void fill(std::int64_t& number) { number = 1; }
  static void fill(millis& duration) { duration = millis{1}; }

  template <class Value>
  void fill(Value& value) {
    if constexpr (std::is_aggregate_v<Value>)
      std::apply([this](auto&... fields) { (this->fill(fields), ...); }, boost::pfr::structure_tie(value));
  }

  int spoiled = 0;
  int names = 0;
};

TEST_CASE("every name in every command is checked") {
  // The counts of a batch are checked one by one, when it is split.
  boost::mp11::mp_for_each<boost::mp11::mp_remove<command, count_batch>>([](const auto& blank) {
    for (int spoiled = 0;; ++spoiled) {
      auto filled = blank;
      name_spoiler spoiler{spoiled};
      spoiler.fill(filled);
      if (spoiled == spoiler.names) break;
      command request = filled;
      CAPTURE(request.index(), description_of(request).route, spoiled);
      CHECK_THAT(normalise(request).value_or(problem{}).detail, Catch::Contains("control character"));
    }
  });
}

TEST_CASE("a caller who is tied to a channel stays on it") {
  const principal mall{"franchise", "mall"};
  const auto is_refused = [&](command request) { return scope_to_channel(request, &mall).has_value(); };

  command unplaced = buy("o", "A");
  CHECK_FALSE(scope_to_channel(unplaced, &mall));
  CHECK(std::get<reserve>(unplaced).channel == mall.channel);
  CHECK(is_refused(reserve{.id = "o", .channel = "web"}));
  for (const command& request : std::vector<command>{list_movements{}, read_history{}, list_shortfalls{},
                                                     reconcile{}, read_reconciliation{}})
    CHECK(is_refused(request));
  CHECK_FALSE(is_refused(read_stock{"A"}));

  answer page = reservation_page{{{.id = "theirs", .channel = "web"}, {.id = "ours", .channel = "mall"}}};
  scope_to_channel(page, &mall);
  REQUIRE(std::get<reservation_page>(page).items.size() == 1);
  CHECK(std::get<reservation_page>(page).items[0].id == "ours");
}

TEST_CASE("a record is stored under the key of its command") {
  CHECK(is_stored_under(reservation{.id = "o"}, key_of(pay{"o"})));
  CHECK(is_stored_under(adjust{"c", "A"}, key_of(count_stock{"c", "A"})));
  CHECK_FALSE(is_stored_under(adjust{"c", "A"}, key_of(adjust{"c", "B"})));
  CHECK_FALSE(is_stored_under(reservation{.id = "o"}, key_of(delete_sale{"o"})));
  CHECK_FALSE(is_stored_under(record{}, key_of(pay{"o"})));
}

TEST_CASE("the stored digests of keys never change") {
  const auto all_have = [](digest stored, const std::vector<command>& requests) {
    for (const command& request : requests) {
      CAPTURE(description_of(request).route);
      CHECK(key_digest_of(request) == stored);
      CHECK(digest_of(key_of(request)) == stored);
    }
  };
  const reservation_id id = "SO-1001";
  all_have(0x32910d4e360cfc1cU, {reserve{id}, order{id}, pay{id}, ship{id}, cancel{id}, return_goods{id},
                                 edit{id}, extend{id}, read_reservation{id}});
  all_have(0x98892059ff474076U,
           {adjust{"PO-1", "MUG"}, count_stock{"PO-1", "MUG"}, transfer_stock{"PO-1", "MUG"},
            move_quota{"PO-1", "MUG"}, set_policy{"PO-1", "MUG"}});
  all_have(0x40c79043b48a5516U, {put_sale{{"launch"}}, delete_sale{"launch"}});
  CHECK(digest_of(sku_name{"MUG"}) == 0x7d2295f02fb8dfcfU);
  CHECK(digest_of(customer_id{"u42"}) == 0x207e470e364ed066U);
  CHECK_FALSE(key_digest_of(read_sale{"launch"}));
}

TEST_CASE("the stored fingerprints of requests never change") {
  CHECK(fingerprint_of({"SO-1001", {{"MUG", 2, "east"}}, hold_state::cart, "web", "u42", 5s}) ==
        0x0b2dc38ea92a0fdcU);
  command sold = reserve{.id = "o",
                         .lines = {{"MUG", 1}, {"CUP", 1}, {"MUG", 2}},
                         .state = hold_state::paid,
                         .already_sold = true};
  REQUIRE_FALSE(normalise(sold));
  CHECK(fingerprint_of(std::get<reserve>(sold)) == 0x4f30ab6a88495538U);

  const step_lines part{"s", {{"MUG", 1}}};
  CHECK(mark_of(ship{.id = "o", .part = part}).fingerprint == 0x75c67ab68a285e6cU);
  CHECK(mark_of(cancel{.id = "o", .refund = true, .part = part}).fingerprint == 0xc981bb3f390f4213U);
  CHECK(mark_of(return_goods{"o", part}).fingerprint == 0xc389a6a1638d54eaU);
  CHECK(mark_of(edit{"o", part}).fingerprint == 0x89967254669eaf4eU);
}

}  // namespace
}  // namespace holdfast::testing
