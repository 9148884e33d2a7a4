#pragma once

#include <functional>

#include <fmt/format.h>

#include "holdfast/cli/sheets/patient_client.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast::cli {

/// Hands over page after page, for as long as `use` returns true. `target` must have a query, to which each
/// page's `next` is added as `cursor`, after `start` if there is one.
inline void read_pages(sheets::patient_client& node, const std::string& target, std::string_view cursor,
                       const std::function<bool(boost::json::object&)>& use, std::string start = {}) {
  for (std::string from = std::move(start);;) {
    boost::json::value page = node.ask(
        "GET", from.empty() ? target : fmt::format("{}&{}={}", target, cursor, percent_encoded(from)));
    if (!use(page.as_object()) || page.at("next").is_null()) return;
    from = page.at("next").as_string();
  }
}

}  // namespace holdfast::cli
