#pragma once

#include <array>
#include <random>

#include "support/vocabulary.hpp"

namespace holdfast::testing {

/// The parts of the contract that a mix draws on, besides plain orders and stock.
struct themes {
  /// Warehouse definitions, and a request's own warehouses.
  bool places = false;
  /// Deliveries and pre-orders.
  bool supply = false;
  bool kits = false;
  /// Late reports, and voided parcels.
  bool paperwork = false;
  bool carts = false;
  /// Wait-lists, and sales of several SKUs or windows.
  bool drops = false;

  [[nodiscard]] static themes all() { return {true, true, true, true, true, true}; }
  [[nodiscard]] bool has_queues() const { return supply || drops; }
};

/// Seeded names and times, so few that commands keep meeting.
class random_values {
public:
  static constexpr millis ttl_max{900};
  static inline const std::vector<sku_name> skus{"A", "B", "C"};
  /// Little of it ever comes, so that queues form.
  static inline const sku_name scarce_sku = "D";
  static inline const std::vector<sku_name> kit_names{"K", "L"};
  static inline const std::vector<warehouse_name> warehouses{"east", "west", "central"};

  random_values(std::uint64_t seed, themes chosen) : on(chosen), random_(seed) {}

  std::int64_t below(std::int64_t bound) { return static_cast<std::int64_t>(random_() % bound); }
  bool one_in(std::int64_t count) { return below(count) == 0; }
  auto any_of(const auto& choices) { return choices[below(std::ssize(choices))]; }

  template <class Value>
  std::optional<Value> maybe(std::int64_t count, Value value) {
    return one_in(count) ? std::optional{std::move(value)} : std::nullopt;
  }

  sku_name sku() { return on.has_queues() && one_in(3) ? scarce_sku : any_of(skus); }
  sku_name sku_or_kit() { return on.kits && one_in(4) ? any_of(kit_names) : sku(); }
  sku_name queued_sku() { return one_in(5) ? sku() : scarce_sku; }
  warehouse_name warehouse() { return warehouses.at(below(5) / 2); }
  channel_name channel() { return one_in(2) ? "web" : "shop"; }
  customer_id customer() { return fmt::format("u{}", below(6)); }
  delivery_name delivery() { return fmt::format("PO{}", below(2)); }
  reservation_id new_id() { return fmt::format("o{}", ++ids_); }
  reservation_id recent_id() { return fmt::format("o{}", ids_ - below(8)); }
  change_id change() { return fmt::format("c{}", ++changes_); }
  millis ttl() { return millis{1 + below(ttl_max.count())}; }
  instant soon() { return opening_time + millis{below(5'000)}; }
  std::optional<instant> happened_at() { return on.paperwork ? maybe(2, soon()) : std::nullopt; }

  /// One or two, in any order.
  std::vector<warehouse_name> some_warehouses() {
    std::vector<warehouse_name> names{warehouse(), warehouse()};
    if (names.front() == names.back()) names.pop_back();
    return names;
  }

  std::vector<request_line> lines() {
    std::vector<request_line> wanted(1 + below(3));
    for (request_line& line : wanted) line = {sku_or_kit(), 1 + below(3), maybe(4, warehouse())};
    return wanted;
  }

  step_lines one_unit() { return {change(), {{sku_or_kit(), 1, maybe(4, warehouse())}}}; }

  themes on;

private:
  std::mt19937_64 random_;
  std::int64_t ids_ = 0;
  std::int64_t changes_ = 0;
};

}  // namespace holdfast::testing
