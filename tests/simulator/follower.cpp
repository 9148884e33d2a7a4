#include "simulator/follower.hpp"

#include "simulator/model/availability.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing {
namespace {

/// Longer than a poll waits.
constexpr millis poll_patience{1'000};
constexpr int pages_to_the_end_max = 100;

}  // namespace

follower::follower(world& all) : all_(all) {
  timeline& time = all.time;
  if (!time.one_in(3)) query_.channel = time.one_in(2) ? "web" : "shop";
  if (time.one_in(4)) query_.warehouses = {"east"};
  if (time.one_in(3)) query_.limit = 1 + time.below(3);
}

void follower::start() {
  all_.time.after(all_.time.up_to(500ms), [this] { poll(); });
}

void follower::poll() {
  if (!is_polling_) return;
  start();
  if (last_poll_ != nullptr && !last_poll_->reply && all_.time.now < last_poll_->sent_at + poll_patience)
    return;
  if (last_poll_ != nullptr && last_poll_->reply) take(*last_poll_->reply);
  const std::vector<machine*> running = all_.running();
  query_.wait = all_.time.up_to(400ms);
  last_poll_ = running.empty() ? nullptr : &all_.send(*all_.time.any_of(running), query_);
}

void follower::take(const answer& reply) {
  if (const auto* refused = std::get_if<problem>(&reply);
      refused != nullptr && refused->code == problem_code::cursor_lost) {
    query_.after = {};
    copy_.clear();
  }
  const auto* page = std::get_if<availability_page>(&reply);
  if (page == nullptr) return;
  for (const availability& each : page->items) copy_[each.sku] = each;
  query_.after = page->next;
}

void follower::check_copy() {
  is_polling_ = false;
  query_.wait = {};
  // The feed stops at what is confirmed, which an idle writer marks a little later.
  all_.run_for(100ms);
  for (int pages = 0;; ++pages) {
    promise(pages < pages_to_the_end_max, "stuck: the feed of availability has no end");
    const answer& reply = all_.insist(query_);
    take(reply);
    const auto* page = std::get_if<availability_page>(&reply);
    if (page != nullptr && page->items.empty() && page->next.from && !page->next.until) break;
  }

  const model::shop& state = all_.referee.shop();
  for (const auto& [sku, stock] : state.products) copy_.try_emplace(sku, availability{sku, -1});
  for (const auto& [name, rules] : state.kits) copy_.try_emplace(name, availability{name, -1});
  for (const auto& [name, copied] : copy_) {
    const model::offering truth = offering_of(state, name, query_.channel, {.warehouses = query_.warehouses},
                                              all_.time.now, model::waiters::go_first);
    promise(truth.is_shown_by(copied),
            "stale: the feed left its follower with {} of {}, of which there are {}", copied.sellable, name,
            truth.sellable.most);
  }
}

}  // namespace holdfast::testing
