#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace holdfast::testing::model {

/// A turn in the rules that neither a change's cause nor an answer's code shows. The report counts them.
enum class path : std::uint8_t {
  barred_warehouse,
  own_preference,
  one_parcel,
  kit_granted,
  kit_remembered,
  preordered,
  preorder_given_up,
  missing_given_up,
  queue_served,
  queue_served_by_policy,
  queue_served_by_quota_end,
  queue_served_by_leftovers,
  sold_beside_an_offer,
  waiter_passed_over,
  new_customer,
  seen_by_a_count,
  reopened,
  archived,
};

inline constexpr auto path_names = std::to_array<std::string_view>({
    "a grant left out a warehouse that it may not use",
    "a grant kept to the request's warehouses",
    "several lines went to one warehouse",
    "a kit was granted",
    "a kit had changed since it was ordered",
    "units joined a queue",
    "pre-ordered units were given up",
    "missing units were given up first",
    "goods that came or were freed served a queue",
    "a policy or a quota move served a queue",
    "a quota's end served a queue",
    "what no waiter could use served a queue",
    "a newcomer bought while waiters had offers",
    "a waiter was filled before an older one",
    "a cart with units changed its customer",
    "a count had seen what was reported late",
    "an edit reopened a paid order that had ended",
    "history left the ledger",
});

using path_counts = std::array<std::int64_t, path_names.size()>;

}  // namespace holdfast::testing::model
