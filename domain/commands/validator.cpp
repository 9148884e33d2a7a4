#include "holdfast/domain/commands/validator.hpp"

#include <algorithm>
#include <limits>

#include <boost/locale/utf.hpp>

#include "holdfast/domain/limits.hpp"

namespace holdfast {
namespace {

std::optional<std::string> fault_in_text(std::string_view text, std::size_t bytes_max) {
  namespace utf = boost::locale::utf;
  if (text.size() > bytes_max) return fmt::format("has {} bytes; the limit is {}", text.size(), bytes_max);
  for (const auto* cursor = text.begin(); cursor != text.end();) {
    if (*cursor >= ' ' && *cursor <= '~') {
      ++cursor;
      continue;
    }
    const utf::code_point point = utf::utf_traits<char>::decode(cursor, text.end());
    if (point == utf::illegal || point == utf::incomplete) return "is not UTF-8";
    if (point < 0x20 || (point >= 0x7f && point <= 0x9f)) {
      return fmt::format("has the control character U+{:04X}", point);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> fault_in_name(std::string_view text) {
  if (text.empty()) return "must not be empty";
  return fault_in_text(text, name_bytes_max);
}

void validator::refuse(std::string detail) {
  if (!first_) first_ = problem{problem_code::invalid, std::move(detail)};
}

void validator::name_text(std::string_view field, std::string_view value) {
  if (const auto fault = fault_in_name(value)) refuse(fmt::format("{} {}", field, *fault));
}

void validator::text(std::string_view field, const std::optional<std::string>& value, std::size_t bytes_max) {
  if (!value) return;
  if (const auto fault = fault_in_text(*value, bytes_max)) refuse(fmt::format("{} {}", field, *fault));
}

void validator::range(std::string_view field, std::optional<std::int64_t> value, std::int64_t least,
                      std::int64_t most) {
  if (value && (*value < least || *value > most))
    refuse(fmt::format("{} must be from {} to {}, not {}", field, least, most, *value));
}

void validator::count(std::string_view things, std::size_t given, std::size_t most) {
  if (given <= most || first_) return;
  first_ = refusal(problem_code::too_large, "the request has {} {}; the limit is {}", given, things, most);
}

void validator::ttl(std::optional<millis> value) {
  if (value) range("ttl_ms", value->count(), 1, ttl_max.count());
}

void validator::cursor(const bookmark& mark) {
  range("the cursor", mark.entry, 0, std::numeric_limits<position>::max() / 2);
}

void validator::page_size(std::size_t& limit) {
  that(limit > 0, "limit must be at least 1");
  limit = std::min(limit, page_size_max);
}

void validator::blame_element(std::string_view list, std::size_t index) {
  first_.value().detail.insert(0, fmt::format("{}[{}].", list, index));
}

}  // namespace holdfast
