#include "holdfast/domain/reservations/request_lines.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "holdfast/domain/limits.hpp"

namespace holdfast {
namespace {

/// Up to this many lines, comparing each with each is quicker than sorting, and allocates nothing.
constexpr std::size_t few_lines_max = 16;

/// Moves each line up to its place among those before it.
void group_few(std::vector<request_line>& lines) {
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    auto place = std::ranges::find(lines.begin(), line, line->sku, &request_line::sku);
    while (place != line && place->sku == line->sku && place->warehouse <= line->warehouse) ++place;
    std::rotate(place, line, line + 1);
  }
}

void group_many(std::vector<request_line>& lines) {
  std::vector<std::size_t> sorted(lines.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::ranges::stable_sort(sorted, {}, [&](std::size_t at) -> const sku_name& { return lines[at].sku; });

  std::vector<std::size_t> first_of_sku(lines.size());
  for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
    const bool continues = rank > 0 && lines[sorted[rank]].sku == lines[sorted[rank - 1]].sku;
    first_of_sku[sorted[rank]] = continues ? first_of_sku[sorted[rank - 1]] : sorted[rank];
  }
  std::ranges::sort(sorted, {},
                    [&](std::size_t at) { return std::tie(first_of_sku[at], lines[at].warehouse); });

  std::vector<request_line> grouped;
  grouped.reserve(lines.size());
  for (const std::size_t at : sorted) grouped.push_back(std::move(lines[at]));
  lines = std::move(grouped);
}

}  // namespace

void sum_lines(std::vector<request_line>& lines) {
  if (lines.size() < 2) return;
  lines.size() <= few_lines_max ? group_few(lines) : group_many(lines);

  auto last_kept = lines.begin();
  for (auto line = lines.begin() + 1; line != lines.end(); ++line) {
    if (line->sku == last_kept->sku && line->warehouse == last_kept->warehouse) {
      last_kept->quantity += line->quantity;
    } else if (++last_kept != line) {
      *last_kept = std::move(*line);
    }
  }
  lines.erase(last_kept + 1, lines.end());
}

void validate_lines(validator& check, std::vector<request_line>& lines) {
  check.that(!lines.empty(), "lines must have at least one line");
  check.count("lines", lines.size(), lines_per_request_max);
  if (check.has_refused()) return;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    check.name("sku", lines[index].sku);
    check.name("warehouse", lines[index].warehouse);
    check.range("quantity", lines[index].quantity, 1, quantity_max);
    if (check.has_refused()) return check.blame_element("lines", index);
  }
  sum_lines(lines);
  for (const request_line& line : lines) {
    if (line.quantity > quantity_max)
      check.refuse(fmt::format("the lines of '{}' sum to more than {}", line.sku, quantity_max));
  }
}

}  // namespace holdfast
