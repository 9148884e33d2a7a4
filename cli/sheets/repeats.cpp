#include "holdfast/cli/sheets/repeats.hpp"

#include <algorithm>
#include <span>
#include <tuple>

#include <fmt/format.h>

#include "holdfast/domain/limits.hpp"

namespace holdfast::sheets {
namespace {

using rows_of_stock = std::span<const listed_count>;

std::optional<units> agreed_quantity(stock_sheet& sheet, rows_of_stock rows) {
  const listed_count& first = rows.front();
  const auto rival =
      std::ranges::find_if(rows, [&](const listed_count& other) { return other.on_hand != first.on_hand; });
  if (rival == rows.end()) {
    for (const listed_count& each : rows.subspan(1))
      sheet.remarks.add(remark::duplicate, each.row, [&] { return stock_label(each); });
    return first.on_hand;
  }
  for (const listed_count& each : rows) {
    const listed_count& other = each.on_hand == first.on_hand ? *rival : first;
    sheet.note_invalid(each, [&] {
      return fmt::format(" is {} here, but {} in row {}", each.on_hand, other.on_hand, other.row);
    });
  }
  return std::nullopt;
}

std::optional<units> summed_quantity(stock_sheet& sheet, rows_of_stock rows) {
  const auto reject_all = [&](const std::string& fault) {
    for (const listed_count& each : rows)
      if (each.on_hand != unreadable_units) sheet.note_invalid(each, [&] { return fault; });
    return std::nullopt;
  };
  // A part of the sum would pass for the whole.
  if (const auto bad = std::ranges::find(rows, unreadable_units, &listed_count::on_hand); bad != rows.end())
    return reject_all(fmt::format(": its sum needs row {}", bad->row));
  units sum = 0;
  for (const listed_count& each : rows) {
    sum += each.on_hand;
    if (std::abs(sum) > quantity_max)
      return reject_all(fmt::format(": its sum is beyond {}", fmt::group_digits(quantity_max)));
  }
  const listed_count& first = rows.front();
  if (rows.size() > 1) {
    sheet.remarks.add(remark::summed, first.row,
                      [&] { return fmt::format("{}: {} in {} rows", stock_label(first), sum, rows.size()); });
  }
  if (sum < 0) {
    sheet.remarks.add(remark::negative, first.row,
                      [&] { return fmt::format("{}: {}", stock_label(first), sum); });
  }
  return std::max<units>(sum, 0);
}

}  // namespace

bool settle_repeats(stock_sheet& sheet, bool should_sum) {
  std::vector<listed_count>& counts = sheet.counts;
  std::sort(counts.begin(), counts.end(), [](const listed_count& left, const listed_count& right) {
    return std::tie(left.sku, left.warehouse, left.row) < std::tie(right.sku, right.warehouse, right.row);
  });
  bool has_disagreement = false;
  auto kept = counts.begin();
  for (auto first = counts.begin(); first != counts.end();) {
    const auto last = std::find_if(first, counts.end(), [&](const listed_count& other) {
      return other.sku != first->sku || other.warehouse != first->warehouse;
    });
    const std::optional<units> settled =
        (should_sum ? summed_quantity : agreed_quantity)(sheet, {first, last});
    if (settled) *kept++ = {first->sku, first->warehouse, *settled, first->row};
    has_disagreement = has_disagreement || (!settled && !should_sum);
    first = last;
  }
  counts.erase(kept, counts.end());
  return has_disagreement;
}

}  // namespace holdfast::sheets
