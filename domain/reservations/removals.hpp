#pragma once

#include "holdfast/domain/journal/working_set.hpp"

namespace holdfast {

/// Posts an expiry, a cancel, a shipment, a return, or an edit that takes nothing new.
void post_removal(working_set& open, batch_entry& each, const change::removal& cut);

/// The part of an edit that gives units up. `requests` are what it takes in exchange.
void give_up_for_edit(working_set& open, batch_entry& each, const change::removal& cut,
                      std::span<const sku_request> requests);

}  // namespace holdfast
