#pragma once

#include "holdfast/domain/journal/working_set.hpp"

namespace holdfast {

/// Posts an expiry, a cancel, a shipment, a voided parcel or a return.
void post_removal(working_set& open, batch_entry& each, const change::removal& cut);

/// The part of an edit that gives units up.
void give_up_for_edit(working_set& open, batch_entry& each, const change::take& take);

}  // namespace holdfast
