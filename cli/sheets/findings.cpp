#include "holdfast/cli/sheets/findings.hpp"

#include <fmt/format.h>

namespace holdfast::sheets {

remark_words words_for(remark kind) {
  switch (kind) {
    case remark::no_sku: return {"no_sku", "no SKU"};
    case remark::no_quantity: return {"no_quantity", "no quantity"};
    case remark::not_stocked: return {"not_stocked", "not stocked"};
    case remark::unsellable_row: return {"unsellable_row", "a row of unsellable units"};
    case remark::not_an_item: return {"not_an_item", "a total or a repeated header"};
    case remark::duplicate:
      return {"duplicate", "listed before with the same quantity, and not added to it, as --sum would"};
    case remark::invalid: return {"invalid", "invalid"};
    case remark::outdated: return {"outdated", "the node has a later count"};
    case remark::refused: return {"refused", "refused by the node"};
    case remark::negative: return {"negative", "negative, and taken as 0"};
    case remark::out_of_stock: return {"disabled", "status 0, which is out of stock, so taken as 0"};
    case remark::unsellable: return {"unsellable", "unsellable units are left out"};
    case remark::no_warehouse: return {"no_warehouse", "no warehouse, so taken as 'main'"};
    case remark::net_of_holds:
      return {"net_of_holds",
              "the file's figure is net of open orders, but these have holds, which now come off it again; "
              "import the physical count instead"};
    case remark::shortfall:
      return {"shortfall", "fewer on hand than are held, which is a shortfall unless deliveries cover it"};
    case remark::summed: return {"summed", "summed"};
    case remark::changed: break;
  }
  return {"changed", "changed"};
}

std::string example_lines(const findings::tally& found) {
  std::string text;
  for (const findings::example& one : found.examples)
    text += fmt::format("\n  row {}: {}", one.row, one.text);
  if (const std::int64_t rest = found.count - std::ssize(found.examples); rest > 0)
    text += fmt::format("\n  and {} more", fmt::group_digits(rest));
  return text;
}

}  // namespace holdfast::sheets
