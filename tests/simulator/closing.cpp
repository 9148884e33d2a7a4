#include "simulator/closing.hpp"

#include "simulator/model/offers.hpp"
#include "simulator/model/queues.hpp"
#include "simulator/promise.hpp"
#include "support/random_commands.hpp"

namespace holdfast::testing {
namespace {

/// The contract says that they are normally served within 100 ms.
constexpr millis serving_patience{500};

/// Names a reservation or a queue that is owed something.
std::optional<std::string> find_unserved(const model::shop& state, instant now) {
  for (const auto& [sku, stock] : state.products) {
    const std::vector<model::offers> rounds = possible_offers(state, sku, now);
    if (!rounds.at(0).offered.empty()) return rounds.at(0).offered.begin()->first.text();
    for (const auto& [warehouse, local] : stock.shelves) {
      if (leftovers_for_queue(state, sku, warehouse, now) > 0)
        return fmt::format("the queue of {} in {}", sku, warehouse);
    }
  }
  for (const auto& [id, hold] : state.reservations) {
    if (state.is_behind(*hold)) return id.text();
  }
  return std::nullopt;
}

void await_service(world& all) {
  const instant give_up_at = all.time.now + serving_patience;
  while (const std::optional<std::string> owed = find_unserved(all.referee.shop(), all.time.now)) {
    promise(all.time.now < give_up_at, "stranded: there are units for {}, which has not been given them",
            *owed);
    all.run_for(10ms);
  }
}

void lift_restrictions(world& all) {
  const model::shop& state = all.referee.shop();
  for (const auto& [name, each] : state.sales) all.insist(delete_sale{name});
  for (const auto& [name, rules] : state.warehouses) {
    if (!rules.sells || rules.channels) all.insist(put_warehouse{{name}});
  }
}

}  // namespace

// The judge's shop is one moment of its history, so it stays as it is while the nodes go on.

void check_queues_are_served(world& all) {
  await_service(all);
  for (const auto& [sku, stock] : all.referee.shop().products) {
    for (const auto& [warehouse, local] : stock.shelves) {
      if (!local.queue.empty() || !stock.waiters.empty())
        all.insist(adjust{fmt::format("closing {}", warehouse), sku, 1 + all.time.below(4), warehouse});
    }
  }
  await_service(all);
}

void check_holds_have_ended(world& all) {
  const millis lifetime_max = random_commands::ttl_max + all.referee.clock().lead;
  for (const auto& [id, hold] : all.referee.shop().reservations) {
    // A waiter may yet start a hold.
    if (hold->state == hold_state::waiting ||
        (hold->has_deadline() && !hold->is_due_by(all.time.now + lifetime_max)))
      all.insist(cancel{id});
  }
  all.run_for(lifetime_max + 100ms);
  for (const auto& [id, hold] : all.referee.shop().reservations)
    promise(!hold->has_deadline(), "stranded: {} is still held after its deadline", id);
  await_service(all);
}

void sell_every_unit(world& all) {
  lift_restrictions(all);
  for (const auto& [sku, stock] : all.referee.shop().products) {
    for (const char* channel : {"shop", "web"}) {
      const units sellable = figures(all.insist(read_stock{.sku = sku, .channel = channel})).sellable;
      if (sellable == 0) continue;
      const answer& reply = all.insist(
          reserve{fmt::format("last {} {}", sku, channel), {{sku, sellable}}, hold_state::paid, channel});
      promise(outcome(reply) == "paid", "stranded: the last units of {} were refused as {}", sku,
              outcome(reply));
    }
    for (const auto& [warehouse, shelf] : all.referee.shop().products.at(sku).shelves) {
      promise(shelf.available() == 0, "stranded: {} of {} in {} cannot be sold", shelf.available(), sku,
              warehouse);
    }
  }
}

}  // namespace holdfast::testing
