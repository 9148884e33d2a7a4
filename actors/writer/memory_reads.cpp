#include "holdfast/actors/writer/memory_reads.hpp"

#include <algorithm>

#include "holdfast/domain/commands/channel_scope.hpp"
#include "holdfast/domain/stock/availability.hpp"

namespace holdfast {

std::optional<reads_answered> memory_reads::answer_all(const read_batch& batch) {
  lacks_sku_ = false;
  reads_answered reply{batch.serial};
  reply.answers.reserve(batch.queries->size());
  for (std::uint32_t place = 0; const tagged_command& query : *batch.queries) {
    if (std::optional<answer> found = answer_one(query)) {
      scope_to_channel(*found, query.wishes.by.get());
      reply.answers.push_back({query.tag, std::move(*found)});
    } else {
      reply.unanswered.push_back(place);
    }
    ++place;
  }
  return lacks_sku_ ? std::nullopt : std::optional{std::move(reply)};
}

const stock_memory::resident* memory_reads::use(const sku_name& sku, std::size_t warehouses_named) {
  const stock_memory::resident* found = memory_.use(sku, now_);
  lacks_sku_ = lacks_sku_ || found == nullptr || !found->is_whole();
  if (found == nullptr) return nullptr;
  const std::size_t all = found->stock.warehouses.size();
  budget_ -= static_cast<std::int64_t>(warehouses_named > 0 ? std::min(warehouses_named, all) : all);
  return found;
}

template <class Show>
std::optional<answer> memory_reads::with_sku(const sku_name& sku, std::size_t warehouses_named, Show show) {
  if (budget_ <= 0) return std::nullopt;
  const stock_memory::resident* found = use(sku, warehouses_named);
  if (lacks_sku_) return problem{};
  if (!found->stock.components.empty()) return has_no_stock(sku, found->stock.components);
  if (!found->can_sell()) return found->is_damaged ? damaged_sku(sku) : unknown_sku(sku);
  return show(found->stock);
}

std::optional<answer> memory_reads::answer_one(const tagged_command& query) {
  if (std::optional<problem> refused = check_warehouses_of(query.request, books_.warehouses)) return *refused;
  if (const auto* read = std::get_if<read_stock>(&query.request)) {
    return with_sku(read->sku, read->warehouses.size(), [&](const sku_stock& stock) {
      return view_.report(stock, read->warehouses, read->channel);
    });
  }
  if (const auto* read = std::get_if<read_availability>(&query.request)) return list(*read);
  if (const auto* read = std::get_if<list_deliveries>(&query.request); read != nullptr && read->sku)
    return with_sku(*read->sku, 0, deliveries_of);
  if (const auto* read = std::get_if<read_policies>(&query.request)) {
    return with_sku(read->sku, 0,
                    [&](const sku_stock& stock) { return view_.policies(stock, books_.sales); });
  }
  if (const auto* read = std::get_if<read_sale>(&query.request)) {
    const sale* found = books_.sales.find(read->name);
    return found != nullptr ? answer{*found} : unknown_sale(read->name);
  }
  const auto* listing = std::get_if<list_stock>(&query.request);
  return listing != nullptr && !listing->skus.empty() && !listing->search ? list(*listing) : std::nullopt;
}

std::optional<answer> memory_reads::list(const read_availability& query) {
  const stock_finder find = [&](const sku_name& sku) -> const sku_stock* {
    const stock_memory::resident* found = use(sku, query.warehouses.size());
    return found != nullptr && (found->can_sell() || !found->stock.components.empty()) ? &found->stock
                                                                                       : nullptr;
  };
  availability_list found;
  found.items.reserve(query.skus.size());
  for (const sku_name& sku : query.skus) {
    if (budget_ <= 0) return std::nullopt;
    if (const sku_stock* stock = find(sku)) {
      found.items.push_back(availability_of(*stock, {query.channel, query.warehouses, query.preorder},
                                            books_.sales, find, view_.now));
    }
  }
  return found;
}

std::optional<answer> memory_reads::list(const list_stock& query) {
  stock_page page;
  std::span skus{std::ranges::upper_bound(query.skus, query.after.value_or("")), query.skus.end()};
  if (skus.size() > query.limit) {
    skus = skus.first(query.limit);
    page.next = skus.back();
  }
  for (const sku_name& sku : skus) {
    std::optional<answer> found = with_sku(sku, query.warehouses.size(), [&](const sku_stock& stock) {
      return view_.report(stock, query.warehouses, query.channel);
    });
    if (!found) return std::nullopt;
    if (auto* report = std::get_if<stock_report>(&*found)) page.items.push_back(std::move(*report));
  }
  return page;
}

}  // namespace holdfast
