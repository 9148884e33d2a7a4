#include "simulator/judge/viewpoint.hpp"

namespace holdfast::testing {
namespace {

bool stands(const model::shop& state, const std::string& name, const definition& shown) {
  const std::optional<definition> found =
      find_definition(state, static_cast<definition_kind>(shown.index()), name);
  return found && model::have_same_terms(*found, shown);
}

/// `known` is the model's map of that kind.
bool is_page_of(const viewpoint& from, const auto& known, const auto& query, const auto& page) {
  std::vector<std::string> names;
  for (const auto& [name, each] : known) {
    if (name > query.after && (!page.next || name <= page.next)) names.push_back(name.text());
  }
  const auto is_shown = [&](const std::string& name, const definition& shown) {
    return stands(from.shop(), name, shown);
  };
  return page.items.size() <= query.limit && std::ranges::equal(names, page.items, is_shown);
}

}  // namespace

/// A deletion answers what it deleted. A repeat answers the definition as it stands, or as recorded if it is
/// gone.
bool shows(const viewpoint& from, const model::definition_call& call, const definition& shown) {
  if (static_cast<definition_kind>(shown.index()) != call.key.kind) return false;
  if (!call.has_id())
    return stands(call.rules ? from.shop() : from.past.at(from.when - 1).state, call.key.name, shown);
  return find_definition(from.shop(), call.key.kind, call.key.name)
             ? stands(from.shop(), call.key.name, shown)
             : model::have_same_terms(find_call(from.shop(), call.key)->subject, shown);
}

bool shows(const viewpoint& from, const read_warehouse& query, const warehouse_definition& shown) {
  return stands(from.shop(), query.name.text(), shown);
}

bool shows(const viewpoint& from, const read_kit& query, const kit& shown) {
  return stands(from.shop(), query.name.text(), shown);
}

bool shows(const viewpoint& from, const read_sale& query, const sale& shown) {
  return stands(from.shop(), query.name.text(), shown);
}

bool shows(const viewpoint& from, const list_warehouses& query,
           const definition_page<warehouse_definition>& page) {
  return is_page_of(from, from.shop().warehouses, query, page);
}

bool shows(const viewpoint& from, const list_kits& query, const definition_page<kit>& page) {
  return is_page_of(from, from.shop().kits, query, page);
}

bool shows(const viewpoint& from, const list_sales& query, const definition_page<sale>& page) {
  return is_page_of(from, from.shop().sales, query, page);
}

}  // namespace holdfast::testing
