#include "holdfast/domain/reservations/removals.hpp"

#include <algorithm>
#include <map>

#include "holdfast/domain/reservations/queueing.hpp"
#include "holdfast/domain/sales/charges.hpp"

namespace holdfast {
namespace {

/// How many of a line's units are among those that the shelf lacks.
units missing_of(const reservation_line& line, const warehouse_stock& local) {
  return std::min(line.held - line.preordered, local.missing());
}

/// Takes one removal's units off the lines of one entry's reservation.
class remover {
public:
  /// `noted_as` is the cause of its movements.
  remover(working_set& open, batch_entry& each, const change::removal& cut, cause noted_as)
      : open_(open),
        entry_(each),
        cut_(cut),
        noted_as_(noted_as),
        hold_(std::get<reservation>(each.subject)),
        held_in_(cut.why == cause::unship ? account::paid : account_of(hold_.state)),
        // Closed books stay as they are, so a parcel that left in their time comes back at their end.
        happened_at_(cut.why == cause::unship ? std::max(hold_.left_at, open.closed.before)
                     : cut.at                 ? std::optional{std::min(*cut.at, open.now + clock_lead_max)}
                                              : std::nullopt) {}

  [[nodiscard]] std::optional<problem> find_refusal() {
    // A shipment's time that lies ahead has never been refused, and is cut back instead.
    if (auto refused =
            cut_.why != cause::ship ? open_.check_past(cut_.at) : open_.closed.check_open("at", cut_.at))
      return refused;
    if (auto refused =
            cut_.returned_to ? open_.books.warehouses.check_known(*cut_.returned_to) : std::nullopt)
      return refused;
    for (std::size_t at = 0; at < hold_.lines.size(); ++at) {
      if (cut_.quantities[at] == 0) continue;
      if (cut_.why == cause::ship) {
        if (auto refused = check_shipment(hold_.lines[at], cut_.quantities[at])) return refused;
      } else if (cut_.why == cause::restock || cut_.why == cause::unship) {
        if (auto refused = check_arrival(hold_.lines[at], cut_.quantities[at])) return refused;
      }
    }
    return std::nullopt;
  }

  /// `requests` are what an edit takes in exchange.
  void apply(std::span<const sku_request> requests) {
    std::vector<units> held_before;
    held_before.reserve(hold_.charges.size());
    for (const sale_charge& charge : hold_.charges) held_before.push_back(hold_.held_of(charge.sku));
    const bool has_choice = !cut_.named.empty() && (cut_.why == cause::edit || cut_.why == cause::cancel ||
                                                    cut_.why == cause::write_off);
    const std::vector<units> chosen = has_choice ? least_useful_units() : std::vector<units>{};
    for (std::size_t at = 0; const units quantity : has_choice ? chosen : cut_.quantities) {
      if (quantity > 0) remove(hold_.lines[at], quantity);
      ++at;
    }
    for (std::size_t at = 0; at < held_before.size(); ++at)
      settle(hold_.charges[at], held_before[at], requests);
    std::erase_if(hold_.charges,
                  [](const sale_charge& charge) { return charge.quantity + charge.shipped == 0; });
    note_paperwork();
    cut_.why == cause::edit ? restate_lines() : restate();
  }

private:
  [[nodiscard]] const warehouse_stock& stock_of(const reservation_line& line) const {
    return *open_.skus.at(line.sku).find(line.warehouse);
  }

  [[nodiscard]] std::optional<problem> check_shipment(const reservation_line& line, units quantity) const {
    const warehouse_stock& local = stock_of(line);
    if (quantity > line.held - line.preordered) {
      return refusal(problem_code::not_on_hand,
                     "cannot ship {} of '{}': {} of them have yet to arrive in '{}'", quantity, line.sku,
                     quantity - (line.held - line.preordered), line.warehouse);
    }
    if (local.was_counted_since(cut_.at) || local.level.on_hand >= quantity) return std::nullopt;
    return refusal(problem_code::not_on_hand, "cannot ship {} of '{}': '{}' has {} on hand", quantity,
                   line.sku, line.warehouse, local.level.on_hand);
  }

  [[nodiscard]] std::optional<problem> check_arrival(const reservation_line& line, units quantity) {
    const warehouse_name to = cut_.returned_to.value_or(line.warehouse);
    const sku_stock& stock = open_.skus.at(line.sku).stock();
    if (auto refused = stock.check_room(to)) return refused;
    const warehouse_stock* local = stock.find(to);
    warehouse_stock trial{to, {local != nullptr ? local->level.on_hand : 0}};
    return adjust_on_hand(trial, arriving_[{line.sku, to}] += quantity);
  }

  /// Where the step names no warehouse, it gives up missing units first, then pre-ordered ones.
  [[nodiscard]] std::vector<units> least_useful_units() const {
    std::vector<units> chosen = cut_.quantities;
    const bool is_edit = cut_.why == cause::edit;
    for (std::size_t first = 0, end = 0; first < chosen.size(); first = end) {
      units loose = 0;
      for (; end < chosen.size() && hold_.lines[end].sku == hold_.lines[first].sku; ++end) {
        chosen[end] = is_edit ? 0 : cut_.named[end];
        loose += cut_.quantities[end] - chosen[end];
      }
      for (std::size_t rank = 0; rank < 4 && loose > 0; ++rank) {
        // An edit keeps the first lines, and a cancel begins with them.
        for (std::size_t turn = 0; turn < end - first; ++turn) {
          const std::size_t at = is_edit ? end - 1 - turn : first + turn;
          const reservation_line& line = hold_.lines[at];
          const warehouse_stock& local = stock_of(line);
          const units missing = missing_of(line, local);
          const std::array up_to{missing,
                                 missing + std::min(line.preordered, local.queued - local.backordered()),
                                 missing + line.preordered, line.held};
          const units most = std::min(up_to.at(rank), line.held - (is_edit ? cut_.named[at] : 0));
          const units more = std::clamp<units>(most - chosen[at], 0, loose);
          chosen[at] += more;
          loose -= more;
        }
      }
    }
    return chosen;
  }

  void remove(reservation_line& line, units quantity) {
    if (cut_.why == cause::restock || cut_.why == cause::scrap) return take_back(line, quantity);
    if (cut_.why == cause::unship) return hold_again(line, quantity);
    cut_.why == cause::ship ? ship_out(line, quantity) : give_up(line, quantity);
    line.held -= quantity;
    if (cut_.why == cause::expire) line.lapsed = quantity;
    line.named = std::min(line.named, line.held + line.lapsed);
  }

  void ship_out(reservation_line& line, units quantity) {
    const warehouse_stock& local = stock_of(line);
    if (local.was_counted_since(cut_.at)) {
      put_on_sale(line, quantity, 0, cause::counted_ship);
    } else {
      if (local.was_counted_since(happened_at_.value_or(open_.now)))
        counted_before_ = std::max(counted_before_, local.counted_at);
      send_out(line, quantity);
    }
    line.shipped += quantity;
    line.from_quota -= std::min(line.from_quota, quantity);
  }

  void give_up(reservation_line& line, units quantity) {
    const warehouse_stock& local = stock_of(line);
    const units on_shelf = line.held - line.preordered;
    const units from_queue = std::clamp<units>(quantity - missing_of(line, local), 0, line.preordered);
    if (from_queue > 0) leave_queue(line, from_queue);
    quantity -= from_queue;
    // In a shortfall, there may be fewer on hand than are written off.
    const bool is_loss = cut_.why == cause::write_off && !local.was_counted_since(cut_.at);
    const units lost = is_loss ? std::min(quantity, local.level.on_hand) : 0;
    const units from_quota = std::max<units>(quantity - (on_shelf - line.from_quota), 0);
    send_out(line, lost);
    put_on_sale(line, quantity - lost, from_quota, noted_as_);
    line.from_quota -= from_quota;
  }

  void leave_queue(reservation_line& line, units quantity) {
    open_sku& sku = open_.skus.at(line.sku);
    line.preordered -= quantity;
    if (line.preordered == 0) line.expected_at.reset();
    sku.restate_preorder(line.warehouse, hold_.id, line.preordered, false);
    sku.change(line.warehouse).level.move(held_in_, account::free, quantity);
    open_.note(entry_, noted_as_, line.sku, line.warehouse, held_in_, account::free, quantity, happened_at_);
  }

  void put_on_sale(const reservation_line& line, units quantity, units from_quota, cause why) {
    release(open_.skus.at(line.sku).change(line.warehouse), held_in_, quantity, hold_.channel, from_quota);
    open_.note(entry_, why, line.sku, line.warehouse, held_in_, account::free, quantity, happened_at_);
  }

  void send_out(const reservation_line& line, units quantity) {
    if (quantity == 0) return;
    warehouse_stock& local =
        open_.skus.at(line.sku).move_held(line.warehouse, held_in_, account::outside, quantity);
    open_.note_physical(entry_, cut_.why, line.sku, local, held_in_, account::outside, quantity,
                        happened_at_);
  }

  void take_back(reservation_line& line, units quantity) {
    line.returned += quantity;
    if (cut_.why == cause::scrap) return;
    warehouse_stock& local = open_.skus.at(line.sku).change(cut_.returned_to.value_or(line.warehouse));
    if (local.was_counted_since(cut_.at)) return;
    local.level.move(account::outside, account::free, quantity);
    serve_queue(local, quantity);
    open_.note_physical(entry_, cut_.why, line.sku, local, account::outside, account::free, quantity,
                        happened_at_);
  }

  /// A count since the shipment has found the parcel, and put its goods on sale.
  void hold_again(reservation_line& line, units quantity) {
    warehouse_stock& local = open_.skus.at(line.sku).change(line.warehouse);
    if (local.was_counted_since(hold_.left_at) && local.counted_at > hold_.details->counted_before_shipment) {
      overdraw(local, quantity);
      open_.note(entry_, cause::counted_unship, line.sku, line.warehouse, account::free, held_in_, quantity,
                 happened_at_);
    } else {
      local.level.move(account::outside, held_in_, quantity);
      open_.note_physical(entry_, cut_.why, line.sku, local, account::outside, held_in_, quantity,
                          happened_at_);
    }
    line.shipped -= quantity;
    line.held += quantity;
  }

  /// Freed units give the allowance back. Shipped ones keep it used, and so do those that only change
  /// warehouse.
  void settle(sale_charge& charge, units held_before, std::span<const sku_request> requests) {
    const auto retaken = std::ranges::find(requests, charge.sku, &sku_request::sku);
    const units held = hold_.held_of(charge.sku) + (retaken != requests.end() ? retaken->relocated : 0);
    if (cut_.why != cause::ship && cut_.why != cause::unship)
      return refund_charge(open_, hold_, charge, held_before - held);
    const units gone = cut_.why == cause::ship ? std::max<units>(charge.quantity - held, 0)
                                               : -std::min(charge.shipped, held - held_before);
    charge.quantity -= gone;
    charge.shipped += gone;
  }

  void note_paperwork() {
    if (cut_.mark) {
      cut_.is_mark_provisional ? void(hold_.details.change().whole_shipment = cut_.mark)
                               : hold_.steps.push_back(*cut_.mark);
    }
    if (cut_.why == cause::unship) hold_.details.change().was_unshipped = true;
    if (cut_.why != cause::ship) return;
    if (cut_.at) hold_.shipped_at = cut_.at;
    hold_.left_at = happened_at_.value_or(open_.now);
    if (counted_before_ != hold_.details->counted_before_shipment)
      hold_.details.change().counted_before_shipment = counted_before_;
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
    if (cut_.why == cause::expire) {
      hold_.lapsed_from = std::exchange(hold_.state, hold_state::expired);
    } else if (cut_.why == cause::unship) {
      hold_.state = hold_state::paid;
    } else if (std::ranges::none_of(hold_.lines, &reservation_line::held)) {
      const bool was_paid = hold_.state == hold_state::paid;
      hold_.state = std::ranges::any_of(hold_.lines, &reservation_line::shipped) ? hold_state::shipped
                                                                                 : hold_state::cancelled;
      if (was_paid && cut_.mark && hold_.state == hold_state::cancelled) hold_.lapsed_from = hold_state::paid;
      hold_.expires_at.reset();
    }
  }

  working_set& open_;
  batch_entry& entry_;
  const change::removal& cut_;
  cause noted_as_;
  reservation& hold_;
  account held_in_;
  std::optional<instant> happened_at_;
  std::optional<instant> counted_before_;
  std::map<std::pair<sku_name, warehouse_name>, units> arriving_;
};

}  // namespace

void post_removal(working_set& open, batch_entry& each, const change::removal& cut) {
  if (std::get<reservation>(each.subject).state == hold_state::waiting)
    return leave_waitlist(open, each, cut.why);
  remover work{open, each, cut, cut.why};
  if (std::optional<problem> refused = work.find_refusal()) {
    each.reply = std::move(*refused);
    return;
  }
  work.apply({});
  open.note_unless_moved(each, cut.why);
  each.outcome = verdict::changed;
}

void give_up_for_edit(working_set& open, batch_entry& each, const change::take& take) {
  remover{open, each, *take.exchange, take.why}.apply(take.requests);
}

}  // namespace holdfast
