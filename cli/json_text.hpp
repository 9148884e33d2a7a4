#pragma once

#include <string>

#include <boost/json/value.hpp>

namespace holdfast::cli {

// Parts of a node's answers, as text for a person.

/// A text or a number. It is a dash if it is null, or if the node's release does not have the field.
[[nodiscard]] std::string field_text(const boost::json::value& subject, const char* field);

/// A list of `{sku, quantity}`, as "2 MUG + 1 TEA".
[[nodiscard]] std::string lines_text(const boost::json::value& lines);

/// What `find_kit` gave, as a sentence.
[[nodiscard]] std::string kit_text(const boost::json::value& kit);

}  // namespace holdfast::cli
