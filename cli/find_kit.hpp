#pragma once

#include <optional>

#include "holdfast/cli/sheets/patient_client.hpp"

namespace holdfast::cli {

/// `{name, components, sellable}`, if `name` is a kit. `filters` are further parameters of its availability,
/// each after an ampersand.
[[nodiscard]] inline std::optional<boost::json::value> find_kit(sheets::patient_client& node,
                                                                const std::string& name,
                                                                const std::string& filters = {}) {
  const std::string encoded = percent_encoded(name);
  auto [status, kit] = node.insist("GET", "/v1/kits/" + encoded);
  // What else is wrong with the name or the key shows when it is read as a SKU.
  if (status != 200) return std::nullopt;
  const boost::json::value offer = node.ask("GET", "/v1/availability?sku=" + encoded + filters);
  const boost::json::array& items = offer.at("items").as_array();
  kit.as_object()["sellable"] = items.empty() ? 0 : items.front().at("sellable").as_int64();
  return std::move(kit);
}

}  // namespace holdfast::cli
