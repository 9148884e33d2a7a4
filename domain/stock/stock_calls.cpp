#include "holdfast/domain/stock/stock_calls.hpp"

#include <algorithm>

#include "holdfast/domain/stock/deliveries.hpp"

namespace holdfast {
namespace {

stock_report& report(const working_set& open, open_sku& sku, batch_entry& each) {
  // So that `sellable` leaves out what waiters are about to get.
  if (sku.queues() != nullptr) static_cast<void>(sku.unsold());
  each.reply = each.is_brief ? brief_report_on(sku.stock()) : report_on(sku.stock(), open.priorities);
  return std::get<stock_report>(*each.reply);
}

/// Empty if there is no such stock yet.
warehouse_stock copy_of(working_set& open, const sku_name& sku, const warehouse_name& warehouse) {
  const open_sku* found = open.skus.find(sku);
  const warehouse_stock* current = found == nullptr ? nullptr : found->find(warehouse);
  return current != nullptr
             ? *current
             : warehouse_stock{.warehouse = warehouse, .rules = open.books.warehouses.rules_of(warehouse)};
}

bool is_refused(batch_entry& each, std::optional<problem> refused) {
  if (refused) each.reply = std::move(*refused);
  return refused.has_value();
}

/// For a call that needs the SKU to exist.
std::optional<problem> check_source(const working_set& open, const sku_name& sku,
                                    const warehouse_name& warehouse) {
  if (!open.components_of(sku).empty()) return has_no_stock(sku, open.components_of(sku));
  return open.skus.contains(sku) ? open.books.warehouses.check_known(warehouse) : unknown_sku(sku);
}

/// For a call that creates what it names.
std::optional<problem> check_new(const working_set& open, const sku_name& sku,
                                 const warehouse_name& warehouse) {
  return check_target(open.skus.at(sku).stock(), warehouse, open.books.warehouses);
}

std::optional<problem> check_enough(const sku_name& sku, units wanted, units there) {
  return wanted <= there ? std::nullopt : std::optional{sold_out({{sku, wanted, there}})};
}

std::optional<problem> check_movable(const transfer_stock& call, const warehouse_stock& from) {
  const units movable = from.sells() ? from.shared() : from.unsellable();
  std::optional<problem> refused = check_enough(call.sku, call.quantity, movable);
  if (!refused) return refused;
  refused->detail = fmt::format("cannot move {} of '{}': '{}' has {} on hand", call.quantity, call.sku,
                                call.from, from.level.on_hand);
  for (const auto& [quantity, what] :
       {std::pair{from.level.on_hand - std::max<units>(from.spare(), 0), "held for reservations"},
        std::pair{from.safety(), "kept as safety stock"},
        std::pair{from.available() - from.shared(), "in quotas"}}) {
    if (quantity > 0) refused->detail += fmt::format(", {} of them {}", quantity, what);
  }
  return refused;
}

/// Leaves `on_hand` as it is if the last count saw the goods come or go.
std::optional<problem> move_goods(warehouse_stock& stock, units delta, const std::optional<instant>& at) {
  return stock.was_counted_since(at) ? std::nullopt : adjust_on_hand(stock, delta);
}

/// Puts a changed copy back, and journals what that does to `on_hand`.
open_sku& store(working_set& open, batch_entry& each, cause why, const sku_name& name,
                warehouse_stock changed, std::optional<instant> happened_at = {}) {
  open_sku& sku = open.skus.at(name);
  const warehouse_stock* before = sku.find(changed.warehouse);
  const units delta = changed.level.on_hand - (before != nullptr ? before->level.on_hand : 0);
  open.note_physical(each, why, name, sku.replace(std::move(changed)),
                     delta > 0 ? account::outside : account::free,
                     delta > 0 ? account::free : account::outside, std::abs(delta), happened_at);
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

std::optional<problem> check_target(const sku_stock& stock, const warehouse_name& warehouse,
                                    const warehouse_book& warehouses) {
  if (!stock.components.empty()) return has_no_stock(stock.sku, stock.components);
  if (std::optional<problem> refused = warehouses.check_known(warehouse)) return refused;
  return stock.check_room(warehouse);
}

void post_stock_call(working_set& open, batch_entry& each, const adjust& call) {
  warehouse_stock local = copy_of(open, call.sku, call.warehouse);
  if (is_refused(each, open.check_past(call.at)) ||
      is_refused(each, check_new(open, call.sku, call.warehouse)) ||
      (call.delivery && is_refused(each, note_receipt(local, *call.delivery, call.delta))) ||
      is_refused(each, move_goods(local, call.delta, call.at))) {
    return;
  }
  store(open, each, cause::adjust, call.sku, std::move(local), call.at);
  conclude_call(open, each, cause::adjust, call);
}

void post_stock_call(working_set& open, batch_entry& each, const set_delivery& call) {
  warehouse_stock local = copy_of(open, call.sku, call.warehouse);
  if (is_refused(each, check_new(open, call.sku, call.warehouse)) ||
      is_refused(each, expect(local, {call.delivery, call.quantity, call.expected_at}))) {
    return;
  }
  store(open, each, cause::delivery, call.sku, std::move(local));
  conclude_call(open, each, cause::delivery, call);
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
  if (is_refused(each, open.closed.check_open("as_of", call.as_of)) ||
      is_refused(each, check_new(open, call.sku, call.warehouse))) {
    return;
  }
  warehouse_stock local = copy_of(open, call.sku, call.warehouse);
  auto result = apply_count(local, {call, count.moved_since + open.moved_after(call)}, open.now);
  if (auto* refused = std::get_if<problem>(&result)) {
    each.reply = std::move(*refused);
    return;
  }
  store(open, each, cause::count, call.sku, std::move(local), call.as_of);
  conclude_call(open, each, cause::count, call).counted = std::get<count_effect>(result);
}

void post_stock_call(working_set& open, batch_entry& each, const transfer_stock& call) {
  warehouse_stock from = copy_of(open, call.sku, call.from);
  warehouse_stock to = copy_of(open, call.sku, call.to);
  if (is_refused(each, open.check_past(call.at)) ||
      is_refused(each, check_source(open, call.sku, call.from)) ||
      is_refused(each, check_new(open, call.sku, call.to)) ||
      (!from.was_counted_since(call.at) && is_refused(each, check_movable(call, from))) ||
      is_refused(each, move_goods(to, call.quantity, call.at)) ||
      is_refused(each, move_goods(from, -call.quantity, call.at))) {
    return;
  }
  store(open, each, cause::transfer, call.sku, std::move(from), call.at);
  store(open, each, cause::transfer, call.sku, std::move(to), call.at);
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
  const units there = from != nullptr ? from->unsold : call.from ? 0 : local.unassigned();
  if (is_refused(each, check_source(open, call.sku, call.warehouse)) ||
      is_refused(each, check_enough(call.sku, call.quantity, there)))
    return;
  if (call.to && to == nullptr) {
    each.reply = refusal(problem_code::not_found, "'{}' has no quota for '{}' in '{}'; a policy makes one",
                         call.sku, *call.to, call.warehouse);
    return;
  }
  if (from != nullptr) from->unsold -= call.quantity;
  to != nullptr ? void(to->unsold += call.quantity) : serve_queue(local, call.quantity);
  store(open, each, cause::quota_move, call.sku, std::move(local)).raise_epoch();
  conclude_call(open, each, cause::quota_move, call);
}

void post_stock_call(working_set& open, batch_entry& each, const set_policy& call) {
  if (is_refused(each, check_new(open, call.sku, call.warehouse))) return;
  warehouse_stock local = copy_of(open, call.sku, call.warehouse);
  const units shared_before = local.unassigned();
  if (call.low_at) local.low_at = *call.low_at >= 0 ? call.low_at : std::nullopt;
  if (call.safety) set_safety(local, *call.safety);
  if (call.priority) local.priority = call.priority;
  if (call.quotas && is_refused(each, set_quotas(local, *call.quotas))) return;
  serve_queue(local, local.unassigned() - shared_before);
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
