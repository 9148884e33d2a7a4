#pragma once

#include <cstdint>

#include "holdfast/base/enum_names.hpp"
#include "holdfast/domain/stock/stock.hpp"

namespace holdfast {

/// Why an entry is in the journal. It is stored and shown by name, as the entry's `cause`.
enum class cause : std::uint8_t {
  reserve,
  already_sold,
  /// A cancel of an id that had not been used yet.
  early_cancel,
  order,
  pay,
  late_pay,
  refund_due,
  extend,
  edit,
  expire,
  cancel,
  /// A cancel without restocking.
  write_off,
  ship,
  /// A shipment that a count had already allowed for.
  counted_ship,
  restock,
  /// A return without restocking.
  scrap,
  adjust,
  count,
  transfer,
  policy,
  quota_move,
  // What a commit did to a SKU as a whole. These move nothing.
  sold_out,
  back_in_stock,
  shortfall,
  shortfall_cleared,
  low,
  low_cleared,

  delivery,
  /// The last of a reservation's pre-ordered units has left the queue.
  arrive,
  /// Some have. It is the only change that is no event.
  partly_arrive,
  unship,
  /// A voided parcel whose goods a count had already found.
  counted_unship,
  /// An unpaid or expired order, or an expired cart, becomes a cart again.
  reopen,
  wait,
  /// A waiter gets its units.
  offer,
  define,
  undefine,
};

inline constexpr enum_names<cause, 37> cause_names{
    {"reserve",    "already_sold",   "early_cancel",  "order",        "pay",
     "late_pay",   "refund_due",     "extend",        "edit",         "expire",
     "cancel",     "write_off",      "ship",          "counted_ship", "return",
     "scrap",      "adjust",         "count",         "transfer",     "policy",
     "quota_move", "sold_out",       "back_in_stock", "shortfall",    "shortfall_cleared",
     "low",        "low_cleared",    "delivery",      "arrive",       "partly_arrive",
     "unship",     "counted_unship", "reopen",        "wait",         "offer",
     "define",     "undefine"}};

/// Whether an entry of this cause is the first of its reservation.
[[nodiscard]] constexpr bool is_first_cause(cause why) {
  return why == cause::reserve || why == cause::already_sold || why == cause::early_cancel ||
         why == cause::wait;
}

/// Whether the change comes about by itself. A request that happens to set it off is not its author.
[[nodiscard]] constexpr bool is_unprompted(cause why) {
  return why == cause::expire || why == cause::arrive || why == cause::partly_arrive || why == cause::offer;
}

[[nodiscard]] constexpr bool is_about_definition(cause why) {
  return why == cause::define || why == cause::undefine;
}

/// The goods that a movement brought into its warehouse, or if negative, sent out. A count only corrects the
/// figure, and moves no goods.
[[nodiscard]] units physical_gain(const auto& movement) {
  if (movement.why == cause::count) return 0;
  return movement.source == account::outside   ? movement.quantity
         : movement.target == account::outside ? -movement.quantity
                                               : 0;
}

}  // namespace holdfast
