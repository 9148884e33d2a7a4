#include "holdfast/domain/stock/stock_calls.hpp"

#include <algorithm>

namespace holdfast {
namespace {

stock_report& report(const working_set& open, const open_sku& sku, batch_entry& each) {
  each.reply = each.is_brief ? brief_report_on(sku.stock()) : report_on(sku.stock(), open.priorities);
  return std::get<stock_report>(*each.reply);
}

/// Empty if there is no such stock yet.
warehouse_stock copy_of(working_set& open, const sku_name& sku, const warehouse_name& warehouse) {
  const open_sku* found = open.skus.find(sku);
  const warehouse_stock* current = found == nullptr ? nullptr : found->find(warehouse);
  return current != nullptr ? *current : warehouse_stock{.warehouse = warehouse};
}

bool is_refused(batch_entry& each, std::optional<problem> refused) {
  if (refused) each.reply = std::move(*refused);
  return refused.has_value();
}

std::optional<problem> check_known(const working_set& open, const sku_name& sku) {
  return open.skus.contains(sku) ? std::nullopt : std::optional{unknown_sku(sku)};
}

std::optional<problem> check_enough(const sku_name& sku, units wanted, units there) {
  return wanted <= there ? std::nullopt : std::optional{sold_out({{sku, wanted, there}})};
}

/// Puts a changed copy back, and journals what that does to `on_hand`.
open_sku& store(working_set& open, batch_entry& each, cause why, const sku_name& name,
                warehouse_stock changed) {
  open_sku& sku = open.skus.at(name);
  const warehouse_stock* before = sku.find(changed.warehouse);
  const units delta = changed.level.on_hand - (before != nullptr ? before->level.on_hand : 0);
  open.note_physical(each, why, name, sku.replace(std::move(changed)),
                     delta > 0 ? account::outside : account::free,
                     delta > 0 ? account::free : account::outside, std::abs(delta));
  if (delta < 0) sku.raise_epoch();
  return sku;
}

stock_report& conclude_call(working_set& open, batch_entry& each, cause why, const auto& call) {
  each.subject = call;
  open.note_unless_moved(each, why, call.sku);
  return report(open, open.skus.at(call.sku), each);
}

bool is_outdated(const count_stock& call, const warehouse_stock& stock) {
  return call.as_of && call.as_of < stock.counted_at;
}

}  // namespace

void post_stock_call(working_set& open, batch_entry& each, const adjust& call) {
  warehouse_stock local = copy_of(open, call.sku, call.warehouse);
  if (is_refused(each, open.check_room(call.sku, call.warehouse)) ||
      is_refused(each, adjust_on_hand(local, call.delta)))
    return;
  store(open, each, cause::adjust, call.sku, std::move(local));
  conclude_call(open, each, cause::adjust, call);
}

std::variant<problem, count_effect> apply_count(warehouse_stock& stock, const change::count& count,
                                                instant now) {
  const count_stock& call = count.call;
  if (call.as_of > now + clock_lead_max) {
    return refusal(problem_code::invalid, "as_of is in the future: it is {} now", format_time(now));
  }
  count_effect effect = unmoved(stock.level);
  effect.is_ignored = is_outdated(call, stock);
  if (effect.is_ignored) return effect;

  effect.after = std::max<units>(call.on_hand + count.moved_since, 0);
  if (auto refused = adjust_on_hand(stock, effect.after - effect.before)) return *refused;
  stock.counted_at = std::max(call.as_of.value_or(now), stock.counted_at.value_or(instant::min()));
  return effect;
}

void post_stock_call(working_set& open, batch_entry& each, const change::count& count) {
  const count_stock& call = count.call;
  if (is_refused(each, open.check_room(call.sku, call.warehouse))) return;
  warehouse_stock local = copy_of(open, call.sku, call.warehouse);
  auto result = apply_count(local, {call, count.moved_since + open.moved_after(call)}, open.now);
  if (auto* refused = std::get_if<problem>(&result)) {
    each.reply = std::move(*refused);
    return;
  }
  store(open, each, cause::count, call.sku, std::move(local));
  conclude_call(open, each, cause::count, call).counted = std::get<count_effect>(result);
}

void post_stock_call(working_set& open, batch_entry& each, const transfer_stock& call) {
  warehouse_stock from = copy_of(open, call.sku, call.from);
  warehouse_stock to = copy_of(open, call.sku, call.to);
  if (is_refused(each, check_known(open, call.sku)) ||
      is_refused(each, check_enough(call.sku, call.quantity, from.shared())) ||
      is_refused(each, open.check_room(call.sku, call.to)) ||
      is_refused(each, adjust_on_hand(to, call.quantity))) {
    return;
  }
  from.level.on_hand -= call.quantity;
  store(open, each, cause::transfer, call.sku, std::move(from));
  store(open, each, cause::transfer, call.sku, std::move(to));
  conclude_call(open, each, cause::transfer, call);
}

void post_stock_call(working_set& open, batch_entry& each, const move_quota& call) {
  warehouse_stock local = copy_of(open, call.sku, call.warehouse);
  const auto quota_of = [&](const std::optional<channel_name>& channel) -> quota* {
    const auto found =
        std::ranges::find_if(local.quotas, [&](const quota& part) { return part.channel == channel; });
    return found != local.quotas.end() ? &*found : nullptr;
  };
  quota* from = quota_of(call.from);
  quota* to = quota_of(call.to);
  const units there = from != nullptr ? from->unsold : call.from ? 0 : local.shared();
  if (is_refused(each, check_known(open, call.sku)) ||
      is_refused(each, check_enough(call.sku, call.quantity, there)))
    return;
  if (call.to && to == nullptr) {
    each.reply = refusal(problem_code::not_found, "'{}' has no quota for '{}' in '{}'; a policy makes one",
                         call.sku, *call.to, call.warehouse);
    return;
  }
  if (from != nullptr) from->unsold -= call.quantity;
  if (to != nullptr) to->unsold += call.quantity;
  store(open, each, cause::quota_move, call.sku, std::move(local)).raise_epoch();
  conclude_call(open, each, cause::quota_move, call);
}

void post_stock_call(working_set& open, batch_entry& each, const set_policy& call) {
  if (is_refused(each, open.check_room(call.sku, call.warehouse))) return;
  warehouse_stock local = copy_of(open, call.sku, call.warehouse);
  if (call.safety) set_safety(local, *call.safety);
  if (call.priority) local.priority = call.priority;
  if (call.quotas && is_refused(each, set_quotas(local, *call.quotas))) return;
  end_quotas(local, open.now);
  open_sku& sku = store(open, each, cause::policy, call.sku, std::move(local));
  sku.raise_epoch();
  if (call.buckets) sku.pin_buckets(static_cast<int>(*call.buckets));
  conclude_call(open, each, cause::policy, call);
}

void post_stock_call(working_set& open, batch_entry& each, const change::report& repeat) {
  stock_report& stock = report(open, open.skus.at(repeat.sku), each);
  if (!repeat.count) return;
  const warehouse_stock local = copy_of(open, repeat.sku, repeat.count->warehouse);
  stock.counted = unmoved(local.level);
  stock.counted->is_ignored = is_outdated(*repeat.count, local);
  stock.counted->is_repeated = true;
}

}  // namespace holdfast
