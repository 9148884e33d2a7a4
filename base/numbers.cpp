#include "holdfast/base/numbers.hpp"

#include <algorithm>
#include <limits>
#include <string>

namespace holdfast {

std::optional<std::int64_t> parse_whole_number(std::string_view text) {
  if (const auto plain = parse_number<std::int64_t>(text)) return plain;

  std::int64_t zeros = 0;
  if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    const auto exponent =
        parse_number<std::int16_t>(text.substr(mark + (text.substr(mark + 1, 1) == "+" ? 2 : 1)));
    if (!exponent) return std::nullopt;
    zeros = *exponent;
    text = text.substr(0, mark);
  }

  std::string digits{text};
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    zeros -= static_cast<std::int64_t>(digits.size() - point);
  }
  for (; zeros < 0 && digits.size() > 1 && digits.back() == '0'; ++zeros) digits.pop_back();
  if (zeros < 0 || digits.empty()) return std::nullopt;
  digits.append(std::min<std::int64_t>(zeros, std::numeric_limits<std::int64_t>::digits10 + 1), '0');
  return parse_number<std::int64_t>(digits);
}

}  // namespace holdfast
