#pragma once

#include <optional>

#include "holdfast/domain/journal/working_set.hpp"

// How a reservation waits for units: on a SKU's wait-list, or in a stock's queue of pre-orders.
//
// Only its coordinator may change a reservation. So the writer sets units aside for it, and asks the
// coordinator to bring it. Whatever entry then comes first collects them.

namespace holdfast {

/// Gives the entry's reservation what has been set aside for it, in place of what the entry asks for. Returns
/// false if there is nothing.
[[nodiscard]] bool collect_due_units(working_set& open, batch_entry& each);

/// Stores the `take` of one SKU as a waiter.
void join_waitlist(working_set& open, batch_entry& each);

/// Ends a wait that has been cancelled, or is overdue.
void leave_waitlist(working_set& open, batch_entry& each, cause why);

/// Follows any other change to a reservation that has pre-ordered units, or had.
void follow_preorders(working_set& open, batch_entry& each);

/// Tells the entry of a waiter its place.
void note_place(const working_set& open, batch_entry& each);

[[nodiscard]] std::optional<problem> check_queue_room(const open_sku& sku);

/// Refuses to make an order of a cart whose units are the ones that a shortfall has taken.
[[nodiscard]] std::optional<problem> check_checkout(working_set& open, const reservation& cart);

}  // namespace holdfast
