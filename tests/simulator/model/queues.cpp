#include "simulator/model/queues.hpp"

#include "simulator/model/offers.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing::model {
namespace {

/// A cart's units in one stock, unless they are all pre-ordered and covered by deliveries.
units exposed_units(const shelf& local, const booking& cart, const booking_line& line) {
  units ahead = 0;
  units covered = 0;
  for (const queue_entry& each : local.queue) {
    ahead += each.quantity;
    if (each.id == cart.id && ahead <= local.incoming()) covered += each.quantity;
  }
  return covered == line.held ? 0 : line.held;
}

units exposed_in_other_carts(const shop& state, const booking& cart, const booking_line& own) {
  units sum = 0;
  for (const auto& [id, other] : state.reservations) {
    if (other->state != hold_state::cart || id == cart.id) continue;
    for (const booking_line& line : other->lines) {
      if (line.sku == own.sku && line.warehouse == own.warehouse)
        sum += exposed_units(state.shelf_of(own.sku, own.warehouse), *other, line);
    }
  }
  return sum;
}

}  // namespace

units end_quota(shelf& local, const channel_name& channel) {
  return local.serve_queue(local.quotas.extract(channel).mapped().unsold.least);
}

std::optional<shop> after_quotas_end(const shop& state, instant now) {
  std::optional<shop> later;
  for (const auto& [sku, stock] : state.products) {
    for (const auto& [warehouse, local] : stock.shelves) {
      for (const auto& [channel, each] : local.quotas) {
        if (local.queue.empty() || each.is_in_force(now)) continue;
        if (!later) later = state;
        end_quota(later->open(sku, warehouse), channel);
      }
    }
  }
  return later;
}

units leftovers_for_queue(const shop& state, const sku_name& sku, const warehouse_name& warehouse,
                          instant now) {
  const shelf& local = state.shelf_of(sku, warehouse);
  if (local.queue.empty()) return 0;
  if (!local.sells) return std::min(local.queued(), local.outside_quotas(now).least);
  return std::min(local.queued(), possible_offers(state, sku, now).at(0).rest.at(warehouse).shared);
}

void catch_up(draft& change, booking hold, bool has_all_arrived) {
  const reservation_id id = hold.id;
  promise(has_all_arrived ? hold.awaits_arrival : change.after.is_behind(hold),
          "out of turn: {} was told of units that its queues had not given it", id);
  hold.awaits_arrival = false;
  change.store(std::move(hold));
  promise(change.after.find(id)->awaits_arrival != has_all_arrived,
          "out of turn: {} was told that {} of its pre-ordered units had arrived", id,
          has_all_arrived ? "all" : "only some");
}

bool lacks_goods(const shop& state, const booking& cart) {
  return std::ranges::any_of(cart.lines, [&](const booking_line& line) {
    const shelf& local = state.shelf_of(line.sku, line.warehouse);
    return local.shortfall() > 0 && exposed_units(local, cart, line) > 0 &&
           local.shortfall() > exposed_in_other_carts(state, cart, line);
  });
}

}  // namespace holdfast::testing::model
