#include "holdfast/actors/stock/census.hpp"

#include <algorithm>

namespace holdfast {
namespace {

/// These stop selling together, for about one commit.
constexpr std::size_t skus_per_page = 64;

}  // namespace

dealer* census::find(const sku_name& sku) {
  const auto found = dealers_.find(sku);
  return found == dealers_.end() ? nullptr : &found->second;
}

void census::start(std::uint64_t pass) {
  resume_page();
  pass_ = pass;
  remaining_.clear();
  for (const auto& [sku, each] : dealers_) remaining_.push_back(sku);
  hold_next_page();
}

void census::hold_next_page() {
  ++serial_;
  for (; !remaining_.empty() && page_.size() < skus_per_page; remaining_.pop_back()) {
    if (dealer* each = find(remaining_.back())) {
      each->hold();
      page_.push_back(std::move(remaining_.back()));
    }
  }
  is_gathering_ = true;
  go_on();
}

void census::go_on() {
  const auto is_gathering = [&](const sku_name& sku) {
    const dealer* each = find(sku);
    return each != nullptr && each->is_gathering();
  };
  // From the back, since those were asked last.
  if (!is_gathering_ || std::any_of(page_.rbegin(), page_.rend(), is_gathering)) return;
  is_gathering_ = false;

  count_grants request{peers_.here(), serial_};
  for (const sku_name& sku : page_) {
    if (const dealer* each = find(sku); each != nullptr && each->is_held())
      request.items.push_back({sku, each->epoch()});
  }
  peers_.send(desk_on(peers_.here()), std::move(request));
}

void census::on_counted(grants_counted& counted) {
  if (counted.serial != serial_) return;
  census_page page{.pass = pass_, .is_last = remaining_.empty()};
  for (grants_counted::item& item : counted.items) {
    // One that is no longer held is being loaded from the ledger anyway.
    const dealer* each = find(item.in_ledger.sku);
    if (each == nullptr || !each->is_held()) continue;
    pool_units in_actors = each->pile();
    add(in_actors, item.outstanding);
    page.items.push_back({std::move(item.in_ledger), std::move(in_actors)});
  }
  peers_.send(reconciler_on(peers_.here()), std::move(page));
  resume_page();
  if (!remaining_.empty()) hold_next_page();
}

void census::resume_page() {
  for (const sku_name& sku : std::exchange(page_, {})) {
    if (dealer* each = find(sku)) each->resume();
  }
}

}  // namespace holdfast
