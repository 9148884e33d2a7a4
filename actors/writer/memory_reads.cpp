#include "holdfast/actors/writer/memory_reads.hpp"

#include <algorithm>

#include "holdfast/domain/commands/channel_scope.hpp"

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

template <class Show>
std::optional<answer> memory_reads::with_sku(const sku_name& sku, bool is_one_warehouse, Show show) {
  if (budget_ <= 0) return std::nullopt;
  const stock_memory::resident* found = memory_.use(sku, now_);
  lacks_sku_ = lacks_sku_ || found == nullptr;
  if (lacks_sku_) return problem{};
  if (!found->can_sell()) return found->is_damaged ? damaged_sku(sku) : unknown_sku(sku);
  budget_ -= is_one_warehouse ? 1 : std::ssize(found->stock.warehouses);
  return show(found->stock);
}

std::optional<answer> memory_reads::answer_one(const tagged_command& query) {
  if (const auto* read = std::get_if<read_stock>(&query.request)) {
    return with_sku(read->sku, read->warehouse.has_value(), [&](const sku_stock& stock) {
      return view_.report(stock, read->warehouse, read->channel);
    });
  }
  if (const auto* read = std::get_if<read_policies>(&query.request))
    return with_sku(read->sku, false, [&](const sku_stock& stock) { return view_.policies(stock, sales_); });
  if (const auto* read = std::get_if<read_sale>(&query.request)) {
    const sale* found = sales_.find(read->name);
    return found != nullptr ? answer{*found} : unknown_sale(read->name);
  }
  const auto* listing = std::get_if<list_stock>(&query.request);
  return listing != nullptr && !listing->skus.empty() && !listing->search ? list(*listing) : std::nullopt;
}

std::optional<answer> memory_reads::list(const list_stock& query) {
  stock_page page;
  std::span skus{std::ranges::upper_bound(query.skus, query.after.value_or("")), query.skus.end()};
  if (skus.size() > query.limit) {
    skus = skus.first(query.limit);
    page.next = skus.back();
  }
  for (const sku_name& sku : skus) {
    std::optional<answer> found = with_sku(sku, query.warehouse.has_value(), [&](const sku_stock& stock) {
      return view_.report(stock, query.warehouse, query.channel);
    });
    if (!found) return std::nullopt;
    if (auto* report = std::get_if<stock_report>(&*found)) page.items.push_back(std::move(*report));
  }
  return page;
}

}  // namespace holdfast
