#include "holdfast/domain/bookkeeping.hpp"

#include <algorithm>

#include "holdfast/domain/overloaded.hpp"
#include "holdfast/domain/taking.hpp"

namespace holdfast {
namespace {

std::optional<problem> check_on_hand(books& open, const reservation& hold) {
  for (const reservation_line& line : hold.lines) {
    const units on_hand = open.skus.at(line.sku).find(line.warehouse)->level.on_hand;
    if (on_hand < line.held) {
      return refusal(problem_code::not_on_hand, "cannot ship {} of '{}': '{}' has {} on hand", line.held,
                     line.sku, line.warehouse, on_hand);
    }
  }
  return std::nullopt;
}

void move_line(books& open, const reservation& hold, reservation_line& line, account source, account target) {
  warehouse_stock& local = open.skus.at(line.sku).change(line.warehouse);
  if (target == account::free) {
    release(local, source, line.held, hold.channel, line.from_quota);
    for (const sale_serial serial : line.sales) {
      allowance& used = open.allowances.at({serial, hold.customer.value()});
      used = {used.taken - line.held, true};
    }
  } else {
    local.level.move(source, target, line.held);
  }
  if (target == account::outside) line.shipped += line.held;
  if (target == account::outside || target == account::free) line.held = line.from_quota = 0;
}

void post_step(books& open, slip& each, const posting::step& step) {
  auto& hold = std::get<reservation>(each.subject);
  if (step.to == hold_state::shipped) {
    if (auto missing = check_on_hand(open, hold)) {
      each.reply = std::move(*missing);
      return;
    }
  }

  const account source = account_of(hold.state);
  const account target = account_of(step.to);
  const std::size_t first_row = open.journal.size();
  for (reservation_line& line : hold.lines) {
    if (line.held == 0) continue;
    open.journal.push_back({&each.subject, open.journal.size() == first_row, line.held, line.sku.text(),
                            line.warehouse.text(), source, target});
    move_line(open, hold, line, source, target);
  }
  if (open.journal.size() == first_row) open.journal.push_back({&each.subject, true});

  hold.state = step.to;
  hold.expires_at = step.expires_at;
  hold.shipped_at = step.shipped_at;
  each.outcome = verdict::changed;
}

void report(const books& open, const open_sku& sku, slip& each) {
  each.reply = each.is_brief ? brief_report_on(sku.stock()) : report_on(sku.stock(), open.priorities);
}

/// Tries `change` on a copy of one warehouse's stock, so that a refusal creates and changes nothing.
template <class StockCall, class Change>
open_sku* post_stock_call(books& open, slip& each, const StockCall& call, Change change) {
  auto found = open.skus.find(call.sku);
  const warehouse_stock* current = found == open.skus.end() ? nullptr : found->second.find(call.warehouse);
  if (current == nullptr && found != open.skus.end() &&
      found->second.stock().warehouses.size() >= warehouses_per_sku_max) {
    each.reply = refusal(problem_code::too_large, "'{}' is in {} warehouses, which is the limit", call.sku,
                         warehouses_per_sku_max);
    return nullptr;
  }

  warehouse_stock changed = current != nullptr ? *current : warehouse_stock{.warehouse = call.warehouse};
  if (std::optional<problem> refused = change(changed)) {
    each.reply = std::move(*refused);
    return nullptr;
  }
  if (found == open.skus.end()) {
    found = open.skus.try_emplace(call.sku, sku_stock{.sku = call.sku}, open.priorities, open.now).first;
  }
  found->second.change(call.warehouse) = std::move(changed);
  each.subject = call;
  report(open, found->second, each);
  open.journal.push_back({.subject = &each.subject, .stores_subject = true, .sku = call.sku.text()});
  return &found->second;
}

void post_adjustment(books& open, slip& each, const adjust& call) {
  open_sku* sku = post_stock_call(open, each, call,
                                  [&](warehouse_stock& local) { return adjust_on_hand(local, call.delta); });
  if (sku == nullptr) return;
  journal_row& row = open.journal.back();
  row.warehouse = call.warehouse.text();
  row.quantity = std::abs(call.delta);
  (call.delta > 0 ? row.target : row.source) = account::free;
  if (call.delta < 0) sku->raise_epoch();
}

void post_policy(books& open, slip& each, const set_policy& call) {
  open_sku* sku = post_stock_call(open, each, call, [&](warehouse_stock& local) -> std::optional<problem> {
    if (call.safety) set_safety(local, *call.safety);
    if (call.priority) local.priority = call.priority;
    if (!call.quotas) return std::nullopt;
    std::optional<problem> refused = set_quotas(local, *call.quotas);
    end_quotas(local, open.now);
    return refused;
  });
  if (sku == nullptr) return;
  if (call.buckets) sku->pin_buckets(static_cast<int>(*call.buckets));
  sku->raise_epoch();
}

void post_other(books& open, slip& each) {
  std::visit(overloaded{[&](const posting::step& step) { post_step(open, each, step); },
                        [&](const posting::forestall& early) {
                          each.subject = reservation{.id = early.id, .state = hold_state::cancelled};
                          each.outcome = verdict::changed;
                          open.journal.push_back({&each.subject, true});
                        },
                        [&](const posting::report& repeat) { report(open, open.skus.at(repeat.sku), each); },
                        [&](const adjust& call) { post_adjustment(open, each, call); },
                        [&](const set_policy& call) { post_policy(open, each, call); },
                        [](const auto& /*posted_elsewhere*/) {}},
             each.action);
}

}  // namespace

void post(books& open, std::span<slip> slips) {
  std::vector<slip*> unfilled;
  for (slip& each : slips) {
    each.outcome = verdict::answered;
    if (std::holds_alternative<posting::take>(each.action) && !take_granted(open, each))
      unfilled.push_back(&each);
  }
  for (slip* each : unfilled) judge_unfilled(open, *each);
  for (slip& each : slips) post_other(open, each);
}

}  // namespace holdfast
