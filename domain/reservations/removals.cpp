#include "holdfast/domain/reservations/removals.hpp"

#include <algorithm>

namespace holdfast {
namespace {

/// Takes one removal's units off the lines of one entry's reservation.
class remover {
public:
  remover(working_set& open, batch_entry& each, const change::removal& cut)
      : open_(open),
        entry_(each),
        cut_(cut),
        hold_(std::get<reservation>(each.subject)),
        held_in_(account_of(hold_.state)) {}

  [[nodiscard]] std::optional<problem> find_refusal() {
    std::map<std::pair<sku_name, warehouse_name>, units> arriving;
    for (std::size_t at = 0; at < hold_.lines.size(); ++at) {
      const reservation_line& line = hold_.lines[at];
      const units quantity = cut_.quantities[at];
      if (cut_.why == cause::ship && !was_counted(line) && on_hand(line.sku, line.warehouse) < quantity) {
        return refusal(problem_code::not_on_hand, "cannot ship {} of '{}': '{}' has {} on hand", quantity,
                       line.sku, line.warehouse, on_hand(line.sku, line.warehouse));
      }
      if (cut_.why != cause::restock || quantity == 0) continue;
      const warehouse_name to = cut_.returned_to.value_or(line.warehouse);
      if (auto refused = open_.check_room(line.sku, to)) return refused;
      warehouse_stock trial{to, {on_hand(line.sku, to)}};
      if (auto refused = adjust_on_hand(trial, arriving[{line.sku, to}] += quantity)) return refused;
    }
    return std::nullopt;
  }

  void apply(std::span<const sku_request> requests) {
    std::vector<units> held_before;
    held_before.reserve(hold_.charges.size());
    for (const sale_charge& charge : hold_.charges) held_before.push_back(hold_.held_of(charge.sku));
    for (std::size_t at = 0; at < hold_.lines.size(); ++at) {
      if (cut_.quantities[at] > 0) remove(hold_.lines[at], cut_.quantities[at]);
    }
    for (std::size_t at = 0; at < held_before.size(); ++at)
      settle(hold_.charges[at], held_before[at], requests);
    std::erase_if(hold_.charges, [](const sale_charge& charge) { return charge.quantity == 0; });
    if (cut_.mark) hold_.steps.push_back(*cut_.mark);
    if (cut_.shipped_at) hold_.shipped_at = cut_.shipped_at;
    cut_.why == cause::edit ? restate_lines() : restate();
  }

private:
  [[nodiscard]] units on_hand(const sku_name& sku, const warehouse_name& warehouse) const {
    const warehouse_stock* local = open_.skus.at(sku).find(warehouse);
    return local != nullptr ? local->level.on_hand : 0;
  }

  [[nodiscard]] std::optional<instant> left_at() const {
    return cut_.shipped_at ? std::optional{std::min(*cut_.shipped_at, open_.now + clock_lead_max)}
                           : std::nullopt;
  }

  /// Whether the goods had left when the shelf was last counted.
  [[nodiscard]] bool was_counted(const reservation_line& line) const {
    return cut_.shipped_at && cut_.shipped_at <= open_.skus.at(line.sku).find(line.warehouse)->counted_at;
  }

  void remove(reservation_line& line, units quantity) {
    if (cut_.why == cause::restock || cut_.why == cause::scrap) return take_back(line, quantity);
    if (cut_.why == cause::ship) {
      was_counted(line) ? put_on_sale(line, quantity, 0, cause::counted_ship) : send_out(line, quantity);
      line.shipped += quantity;
      line.from_quota -= std::min(line.from_quota, quantity);
    } else {
      // In a shortfall, there may be fewer on hand than are written off.
      const units lost =
          cut_.why == cause::write_off ? std::min(quantity, on_hand(line.sku, line.warehouse)) : 0;
      const units from_quota = std::max<units>(quantity - (line.held - line.from_quota), 0);
      send_out(line, lost);
      put_on_sale(line, quantity - lost, from_quota, cut_.why);
      line.from_quota -= from_quota;
    }
    line.held -= quantity;
    if (cut_.why == cause::expire) line.lapsed = quantity;
    line.named = std::min(line.named, line.held + line.lapsed);
  }

  void put_on_sale(const reservation_line& line, units quantity, units from_quota, cause why) {
    release(open_.skus.at(line.sku).change(line.warehouse), held_in_, quantity, hold_.channel, from_quota);
    open_.note(entry_, why, line.sku, line.warehouse, held_in_, account::free, quantity);
  }

  void send_out(const reservation_line& line, units quantity) {
    if (quantity == 0) return;
    warehouse_stock& local = open_.skus.at(line.sku).change(line.warehouse);
    local.level.move(held_in_, account::outside, quantity);
    open_.note_physical(entry_, cut_.why, line.sku, local, held_in_, account::outside, quantity, left_at());
  }

  void take_back(reservation_line& line, units quantity) {
    line.returned += quantity;
    if (cut_.why == cause::scrap) return;
    warehouse_stock& local = open_.skus.at(line.sku).change(cut_.returned_to.value_or(line.warehouse));
    local.level.move(account::outside, account::free, quantity);
    open_.note_physical(entry_, cut_.why, line.sku, local, account::outside, account::free, quantity);
  }

  /// Freed units give the allowance back. Shipped ones keep it used, and so do those that only change
  /// warehouse.
  void settle(sale_charge& charge, units held_before, std::span<const sku_request> requests) {
    const auto retaken = std::ranges::find(requests, charge.sku, &sku_request::sku);
    const units held = hold_.held_of(charge.sku) + (retaken != requests.end() ? retaken->relocated : 0);
    if (cut_.why == cause::ship) {
      charge.quantity = std::min(charge.quantity, held);
      return;
    }
    const units freed = std::min(charge.quantity, held_before - held);
    allowance& used = open_.allowances.at({charge.serial, hold_.customer.value()});
    used = {used.taken - freed, true};
    charge.quantity -= freed;
  }

  void restate_lines() {
    for (std::size_t at = 0; at < hold_.lines.size(); ++at) {
      reservation_line& line = hold_.lines[at];
      line.quantity = line.held + line.shipped;
      line.named = cut_.named[at];
    }
    std::erase_if(hold_.lines, [](const reservation_line& line) { return line.quantity == 0; });
  }

  void restate() {
    const auto has_any = [&](units reservation_line::*figure) {
      return std::ranges::any_of(hold_.lines, [&](const reservation_line& line) { return line.*figure > 0; });
    };
    if (cut_.why == cause::expire) {
      hold_.state = hold_state::expired;
    } else if (!has_any(&reservation_line::held)) {
      hold_.state = has_any(&reservation_line::shipped) ? hold_state::shipped : hold_state::cancelled;
      hold_.expires_at.reset();
    }
  }

  working_set& open_;
  batch_entry& entry_;
  const change::removal& cut_;
  reservation& hold_;
  account held_in_;
};

}  // namespace

void post_removal(working_set& open, batch_entry& each, const change::removal& cut) {
  remover work{open, each, cut};
  if (std::optional<problem> refused = work.find_refusal()) {
    each.reply = std::move(*refused);
    return;
  }
  work.apply({});
  open.note_unless_moved(each, cut.why);
  each.outcome = verdict::changed;
}

void give_up_for_edit(working_set& open, batch_entry& each, const change::removal& cut,
                      std::span<const sku_request> requests) {
  remover{open, each, cut}.apply(requests);
}

}  // namespace holdfast
