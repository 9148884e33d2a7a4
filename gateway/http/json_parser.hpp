#pragma once

#include <string_view>

#include <boost/json/value.hpp>

namespace holdfast::http {

/// Parses a request's body. Throws `bad_request` if it is malformed, too deep, or has a field twice.
///
/// No number is rounded. An integer is an `int64`, or its digits as a string if it is too long for one. Any
/// other number is a `double` if it is whole, and exactly so, and otherwise NaN.
[[nodiscard]] boost::json::value parse_json(std::string_view text);

}  // namespace holdfast::http
