#pragma once

#include "holdfast/domain/books.hpp"

namespace holdfast {

/// Posts an expiry, a cancel, a shipment, a return, or an edit that takes nothing new.
void post_removal(books& open, slip& each, const posting::removal& cut);

/// The part of an edit that gives units up. `claims` are what it takes in exchange.
void give_up_for_edit(books& open, slip& each, const posting::removal& cut, std::span<const claim> claims);

}  // namespace holdfast
