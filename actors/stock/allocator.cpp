#include "holdfast/actors/stock/allocator.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "holdfast/domain/stock/share.hpp"

namespace holdfast {
namespace {

/// By then a coordinator has asked again, and a bucket or coordinator that has not answered is not going to.
constexpr std::chrono::seconds patience{2};

constexpr std::size_t requests_per_second_for_a_bucket = 100;

}  // namespace

allocator::allocator(allocator_host& host, sku_name sku, bool starts_with_bucket)
    : last_used_(host.now()),
      host_(host),
      sku_(std::move(sku)),
      buckets_for_demand_(starts_with_bucket ? 1 : 0) {
  reload();
}

void allocator::enter(phase next) {
  phase_ = next;
  is_at_rest_ = next == phase::dealt && buckets().empty();
  phase_began_ = host_.now();
}

void allocator::reload() {
  enter(phase::loading);
  is_hold_wanted_ = false;
  host_.load(sku_);
}

void allocator::on_loaded(const sku_stock& stock) {
  epoch_ = stock.epoch;

  layout_ = layout_of(stock, host_.rules().priorities);
  pile_ = on_sale_of(stock);
  pinned_buckets_ = stock.pinned_buckets;
  deal_pile();
}

void allocator::on_take(take_units& batch, steady_time now) {
  last_used_ = now;
  coordinators_.insert(batch.coordinator);
  if (buckets_for_demand_ == 0) count_demand(batch.requests.size());
  if (is_at_rest()) return serve_from_pile(batch);
  if (!is_dealt()) return waiting_.push_back({std::move(batch), false, now});
  tell_coordinator(batch.coordinator);
  forward(std::move(batch));
}

void allocator::count_demand(std::size_t requests) {
  if (last_used_ - hot_at_ >= std::chrono::seconds{1}) {
    hot_at_ = last_used_;
    recent_requests_ = 0;
  }
  recent_requests_ += requests;
  if (recent_requests_ < requests_per_second_for_a_bucket) return;
  buckets_for_demand_ = 1;
  gather_if_misplaced();
}

void allocator::forward(take_units batch) {
  const std::vector<any_address> usable = buckets_.for_coordinator(batch.coordinator, host_.network().here());
  host_.network().send(bucket_at(usable[turn_++ % usable.size()]), std::move(batch));
}

void allocator::tell_coordinator(node_number coordinator) {
  host_.network().send(coordinator_on(coordinator),
                       bucket_list{sku_, buckets_.for_coordinator(coordinator, host_.network().here())});
}

void allocator::on_call_for_units(call_for_units& call) {
  const bool has_requests = !call.undecided.requests.empty();
  // The bucket has been dealt afresh since, and may be able to decide now.
  if (call.round != round_) return has_requests ? on_take(call.undecided, host_.now()) : void();

  if (has_requests) waiting_.push_back({std::move(call.undecided), true, host_.now()});
  if (is_dealt()) start_gather();
}

void allocator::start_gather() {
  enter(phase::gathering);
  replies_awaited_ = buckets().size();
  for (const any_address bucket : buckets()) host_.network().send(bucket_at(bucket), gather{});
  if (buckets().empty()) end_gather();
}

void allocator::on_gathered(const gathered& reply) {
  if (!is_gathering() || reply.round != round_) return;
  add(pile_, reply.unsold);
  if (--replies_awaited_ == 0) end_gather();
}

void allocator::end_gather() {
  is_hold_wanted_ ? enter(phase::held) : deal_pile();
}

void allocator::deal_pile() {
  std::vector<waiting_take> waiting = std::exchange(waiting_, {});
  for (const waiting_take& each : waiting) {
    if (each.needs_all) serve_from_pile(each.batch);
  }

  const bool has_moved = arrange_buckets();
  round_ = host_.network().fresh_number();
  if (!buckets().empty()) deal_shares();
  enter(phase::dealt);

  if (has_moved || (!waiting.empty() && !is_at_rest())) tell_coordinators();
  for (waiting_take& each : waiting) {
    if (!each.needs_all) is_at_rest() ? serve_from_pile(each.batch) : forward(std::move(each.batch));
  }
}

void allocator::deal_shares() {
  std::vector<pool_units> shares = split_evenly(pile_, buckets().size());
  for (std::size_t at = 0; at < buckets().size(); ++at) {
    // The largest shares go to the buckets that are asked next.
    host_.network().send(bucket_at(buckets()[(turn_ + at) % buckets().size()]),
                         deal{epoch_, round_, layout_, std::move(shares[at]), pile_});
  }
  std::ranges::fill(pile_, 0);
}

void allocator::serve_from_pile(const take_units& batch) {
  units_taken taken{sku_, epoch_};
  for (const take_request& request : batch.requests) {
    taken.replies.push_back({request.ticket, allocate(layout_, pile_, request.wanted).value_or(portions{})});
  }
  host_.grant_to(batch.coordinator, std::move(taken));
}

std::size_t allocator::buckets_wanted() const {
  return pinned_buckets_ > 0 ? pinned_buckets_ : buckets_for_demand_;
}

bool allocator::arrange_buckets() {
  const std::size_t before = buckets().size();
  const bool has_changed = buckets_.arrange(host_, sku_, buckets_wanted());
  if (before > 0 && before != buckets().size()) {
    spdlog::info("the SKU {:?} went from {} buckets to {}", sku_.text(), before, buckets().size());
  }
  return has_changed;
}

void allocator::gather_if_misplaced() {
  if (is_dealt() && buckets_.should_arrange(host_, buckets_wanted())) start_gather();
}

void allocator::tell_coordinators() {
  for (const node_number coordinator : coordinators_) tell_coordinator(coordinator);
}

void allocator::on_credit(const credit& freed) {
  // The writer sends a load and the credits in order, so a load that is under way will show these units.
  if (is_loading() || freed.epoch != epoch_) return;
  if (!is_dealt() || is_at_rest()) return add(pile_, freed.parts);
  for (std::size_t at = 0; at < buckets().size(); ++at) {
    host_.network().send(bucket_at(buckets()[at]), restock{freed.parts, at == turn_ % buckets().size()});
  }
}

void allocator::on_invalidation(holdfast::epoch ended) {
  if (!is_loading() && (ended == epoch_ || ended == epoch::any)) reload();
}

void allocator::on_bucket_opened(any_address bucket) {
  buckets_.on_opened(bucket);
  gather_if_misplaced();
}

void allocator::on_bucket_lost(any_address bucket) {
  if (!buckets_.on_lost(bucket)) return;
  spdlog::warn("a bucket of the SKU {:?} was lost; dealing again from the ledger", sku_.text());
  on_invalidation(epoch_);
}

void allocator::on_demand(std::int64_t requests_per_second) {
  // Without a bucket, the allocator sees every request for itself.
  if (buckets_wanted() == 0) return;
  const bucket_settings& rules = host_.rules().buckets;
  const auto needed =
      static_cast<std::size_t>(std::min(requests_per_second / rules.split_rate + 1, rules.most));
  last_used_ = host_.now();
  if (needed >= buckets_for_demand_) {
    buckets_for_demand_ = needed;
    buckets_when_cool_ = 1;
    hot_at_ = last_used_;
  } else {
    buckets_when_cool_ = std::max(buckets_when_cool_, needed);
  }
  gather_if_misplaced();
}

void allocator::keep_house() {
  const steady_time now = host_.now();
  std::erase_if(waiting_, [&](const waiting_take& each) { return now - each.since >= patience; });
  if (buckets_for_demand_ > 0 && now - hot_at_ >= host_.rules().buckets.cool) {
    buckets_for_demand_ = std::exchange(buckets_when_cool_, 1);
    hot_at_ = now;
  }

  const bool is_stuck = now - phase_began_ >= patience;
  if (is_dealt()) {
    gather_if_misplaced();
  } else if (is_gathering() && is_stuck) {
    retire();
    reload();
  } else if (is_held() && is_stuck) {
    resume();
  }
}

void allocator::refuse_waiting() {
  for (const waiting_take& each : std::exchange(waiting_, {})) {
    units_taken refused{sku_};
    for (const take_request& request : each.batch.requests) refused.replies.push_back({request.ticket});
    host_.network().send(coordinator_on(each.batch.coordinator), std::move(refused));
  }
}

void allocator::retire() {
  const bool had_any = !buckets().empty();
  buckets_.retire_all(host_);
  if (had_any) tell_coordinators();
}

void allocator::hold() {
  if (phase_ == phase::loading) return;
  is_hold_wanted_ = true;
  if (is_dealt()) start_gather();
}

void allocator::resume() {
  is_hold_wanted_ = false;
  if (is_held()) deal_pile();
}

}  // namespace holdfast
