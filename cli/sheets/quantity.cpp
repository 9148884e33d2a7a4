#include "holdfast/cli/sheets/quantity.hpp"

#include <algorithm>
#include <string>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>

#include "holdfast/base/numbers.hpp"
#include "holdfast/cli/sheets/cells.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast::sheets {
namespace {

using reading = quantity_cell::reading;

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::size_t group_digits = 3;
constexpr std::size_t number_bytes_max = 100;

/// East Asian keyboards type digits and their marks as U+FF01 to U+FF5E, which mirror ASCII.
std::string narrowed(std::string_view cell) {
  constexpr char32_t full_width_offset = 0xfee0;
  std::u32string letters = boost::locale::conv::utf_to_utf<char32_t>(cell.begin(), cell.end());
  for (char32_t& letter : letters)
    if (letter >= U'！' && letter <= U'～') letter -= full_width_offset;
  return boost::locale::conv::utf_to_utf<char>(letters);
}

/// Takes off the sign, in any of the ways that spreadsheets and ERPs write it. True for a minus.
bool take_sign(std::string_view& number) {
  for (const std::string_view sign : {"-", "\u2212", "+"}) {
    if (!number.starts_with(sign)) continue;
    number.remove_prefix(sign.size());
    return sign != "+";
  }
  const bool is_bracketed = number.starts_with('(') && number.ends_with(')');
  if (!is_bracketed && !number.ends_with('-')) return false;
  number.remove_suffix(1);
  if (is_bracketed) number.remove_prefix(1);
  return true;
}

/// The decimal mark that a number's own shape shows, if it does.
std::optional<char> evident_mark(std::string_view number) {
  const std::size_t last = number.find_last_of(".,");
  if (last == std::string_view::npos) return '.';
  const char mark = number[last];
  if (number.find(mark) != last) return mark == '.' ? ',' : '.';
  const bool may_group = number.find_first_not_of(decimal_digits) == last &&
                         number.size() == last + 1 + group_digits &&
                         number.find_first_not_of(decimal_digits, last + 1) == std::string_view::npos;
  return may_group ? std::nullopt : std::optional{mark};
}

/// The digits of `1200`, `1,200` or India's `1,20,000`. Nothing if the groups are not thousands.
std::optional<std::string> ungrouped(std::string_view whole) {
  const std::size_t first = whole.find_first_not_of(decimal_digits);
  if (first == std::string_view::npos) return std::string{whole};
  const char mark = whole[first];
  if (first == 0 || first > group_digits || whole.front() == '0') return std::nullopt;
  if (std::string_view{".,' "}.find(mark) == std::string_view::npos) return std::nullopt;

  std::string digits{whole.substr(0, first)};
  for (whole.remove_prefix(first); !whole.empty();) {
    const std::size_t end = std::min(whole.find_first_not_of(decimal_digits, 1), whole.size());
    const bool is_lakh = end == group_digits && end < whole.size() && mark == ',';
    if (whole.front() != mark || (end != 1 + group_digits && !is_lakh)) return std::nullopt;
    digits += whole.substr(1, end - 1);
    whole.remove_prefix(end);
  }
  return digits;
}

quantity_cell read_magnitude(std::string number, std::optional<char> decimal_mark) {
  if (number.find_first_not_of("0123456789.,") != std::string::npos) {
    for (const char* group_mark : {"\u00a0", "\u202f", "\u2019"}) boost::replace_all(number, group_mark, " ");
  }
  if (number.find_first_of(decimal_digits) == std::string::npos) return {reading::text};
  if (!decimal_mark) decimal_mark = evident_mark(number);
  if (!decimal_mark) return {reading::ambiguous};

  const std::string_view text = number;
  const std::size_t point = std::min(text.find(*decimal_mark), text.size());
  const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
  const auto digits = ungrouped(text.substr(0, point));
  if (!digits || fraction.find_first_not_of(decimal_digits) != std::string_view::npos) return {reading::text};
  if (fraction.find_first_not_of('0') != std::string_view::npos) return {reading::fraction};
  const auto value = parse_number<units>("0" + *digits);
  if (!value || *value > quantity_max) return {reading::too_large};
  return {reading::whole, *value};
}

}  // namespace

quantity_cell read_quantity(std::string_view cell, std::optional<char> decimal_mark) {
  cell = unguarded(cell);
  // WooCommerce writes "parent" for a variation that has no stock of its own.
  if (cell.empty() || cell == "parent") return {reading::absent};
  if (cell.size() > number_bytes_max) return {reading::text};
  if (cell.back() > '9' && boost::iequals(cell, "not stocked")) return {reading::not_stocked};

  const std::string number = cell.find('\xef') == std::string_view::npos ? std::string{cell} : narrowed(cell);
  cell = number;
  const bool has_minus = take_sign(cell);
  const quantity_cell magnitude = read_magnitude(std::string{cell}, decimal_mark);
  return has_minus && magnitude.value > 0 ? quantity_cell{reading::negative, -magnitude.value} : magnitude;
}

}  // namespace holdfast::sheets
