#pragma once

#include <functional>

#include "holdfast/cli/sheets/patient_client.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast::cli {

/// Hands over page after page, for as long as `use` returns true. `target` must have a query, to which each
/// page's `next` is added as `cursor`.
inline void read_pages(sheets::patient_client& node, const std::string& target, std::string_view cursor,
                       const std::function<bool(boost::json::object&)>& use) {
  for (std::string from;;) {
    boost::json::value page = node.ask("GET", target + from);
    if (!use(page.as_object()) || page.at("next").is_null()) return;
    from = std::string{"&"}.append(cursor).append("=").append(percent_encoded(page.at("next").as_string()));
  }
}

}  // namespace holdfast::cli
