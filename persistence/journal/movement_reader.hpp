#pragma once

#include <span>
#include <string_view>

#include <boost/json/memory_resource.hpp>

#include "holdfast/persistence/journal/journal_page.hpp"

namespace holdfast {

/// Fills in the entries of a page from its `stored_page::movements`. Their text points into `movements`, or
/// into `spare` if it was escaped there. Throws a `std::exception` if the JSON has another shape.
void read_movements(std::string_view movements, std::span<journal_entry> entries,
                    boost::json::memory_resource& spare);

}  // namespace holdfast
