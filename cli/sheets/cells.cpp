#include "holdfast/cli/sheets/cells.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace holdfast::sheets {
namespace {

using namespace std::string_view_literals;

constexpr std::array blank_letters{" "sv, "\t"sv, "\r"sv, "\n"sv, "\u00a0"sv, "\u3000"sv};
constexpr std::array formula_starts{"="sv, "+"sv, "-"sv, "@"sv, "＝"sv, "＋"sv, "－"sv, "＠"sv};
constexpr std::array total_labels{"total"sv,       "totals"sv, "total:"sv, "subtotal"sv,
                                  "grand total"sv, "合计"sv,   "总计"sv,   "小计"sv};

/// Settles most cells with one look.
bool is_visible_ascii(char letter) {
  return letter > ' ' && letter <= '~';
}

std::size_t blank_at_start(std::string_view text) {
  if (text.empty() || is_visible_ascii(text.front())) return 0;
  for (const std::string_view blank : blank_letters)
    if (text.starts_with(blank)) return blank.size();
  return 0;
}

std::size_t blank_at_end(std::string_view text) {
  if (text.empty() || is_visible_ascii(text.back())) return 0;
  for (const std::string_view blank : blank_letters)
    if (text.ends_with(blank)) return blank.size();
  return 0;
}

bool is_digit_run(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

bool needs_opening_guard(std::string_view text) {
  return text.starts_with('\'') || blank_at_start(text) > 0 || labels_a_total(text) ||
         is_rounded_number(text) ||
         std::ranges::any_of(formula_starts, [&](std::string_view start) { return text.starts_with(start); });
}

/// It looks past last apostrophes, so that a name's own is never taken for the guard.
bool needs_closing_guard(std::string_view text) {
  return blank_at_end(text.substr(0, text.find_last_not_of('\'') + 1)) > 0;
}

}  // namespace

std::string_view trimmed(std::string_view cell) {
  while (const std::size_t bytes = blank_at_start(cell)) cell.remove_prefix(bytes);
  while (const std::size_t bytes = blank_at_end(cell)) cell.remove_suffix(bytes);
  return cell;
}

bool labels_a_total(std::string_view cell) {
  const auto same = [](char left, char right) {
    return std::tolower(static_cast<unsigned char>(left)) == static_cast<unsigned char>(right);
  };
  return std::ranges::any_of(total_labels,
                             [&](std::string_view label) { return std::ranges::equal(cell, label, same); });
}

bool is_rounded_number(std::string_view cell) {
  const std::size_t mark = cell.find("E+");
  if (mark == std::string_view::npos || !is_digit_run(cell.substr(0, 1))) return false;
  const bool has_fraction = (cell[1] == '.' || cell[1] == ',') && is_digit_run(cell.substr(2, mark - 2));
  return (mark == 1 || has_fraction) && is_digit_run(cell.substr(mark + 2));
}

std::string guarded(std::string_view text) {
  if (needs_closing_guard(text)) return "'" + std::string{text} + "'";
  return (needs_opening_guard(text) ? "'" : "") + std::string{text};
}

std::string_view unguarded(std::string_view cell) {
  if (cell.size() > 2 && cell.starts_with("=\"") && cell.find('"', 2) == cell.size() - 1)
    return cell.substr(2, cell.size() - 3);
  if (!cell.starts_with('\'')) return cell;
  const std::string_view rest = cell.substr(1);
  if (rest.ends_with('\'') && needs_closing_guard(rest)) return rest.substr(0, rest.size() - 1);
  return needs_opening_guard(rest) || is_digit_run(rest) ? rest : cell;
}

}  // namespace holdfast::sheets
