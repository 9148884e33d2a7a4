#include "holdfast/cli/sheets/number_format.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "holdfast/domain/limits.hpp"

namespace holdfast::sheets {

number_format number_format::built_in(int id) {
  // From 27 on, they are East Asian calendars, but for the accounting formats and an exponent.
  const bool is_date =
      (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) || (id >= 50 && id <= 58);
  return {is_date ? cell_kind::date : cell_kind::number};
}

number_format number_format::from_code(std::string_view code) {
  // Of the section for positive numbers: the placeholders, and whether there is any text among them.
  std::string marks;
  bool has_text = false;
  for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const char letter = code[at];
    has_text = has_text || letter == '"' || (letter == '\\' && code.substr(at + 1, 1) != " ");
    if (letter == '"' || letter == '[') {
      at = std::min(code.find(letter == '[' ? ']' : '"', at + 1), code.size());
    } else if (letter == '\\' || letter == '_' || letter == '*') {
      ++at;
    } else if (letter != ' ') {
      marks += letter;
    }
  }
  if (boost::iequals(marks, "general")) marks.clear();
  if (marks.find_first_of("ymdhsYMDHS") != std::string::npos) return {cell_kind::date};
  if (has_text || marks.find_first_not_of("0#?.,@E+") != std::string::npos)
    return {cell_kind::decorated_number};
  const bool is_padding = marks.find_first_not_of('0') == std::string::npos;
  return {cell_kind::number, is_padding ? std::min<std::size_t>(marks.size(), name_bytes_max) : 0};
}

std::string number_format::text_of(double value) const {
  std::string text = fmt::format("{:.15G}", value);
  if (text.size() < digits_min && text.find_first_not_of("0123456789") == std::string::npos)
    text.insert(0, digits_min - text.size(), '0');
  return text;
}

}  // namespace holdfast::sheets
