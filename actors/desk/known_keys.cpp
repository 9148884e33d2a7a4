#include "holdfast/actors/desk/known_keys.hpp"

#include <algorithm>

namespace holdfast {

known_keys::known_keys(key_summary summary)
    : watermark_(summary.index.watermark), head_(summary.head), filters_(std::move(summary.index.filters)) {
  recent_.reserve(summary.tail.size());
  for (const digest key : summary.tail) recent_.emplace(key, head_);
}

bool known_keys::may_contain(digest key) const {
  return recent_.contains(key) ||
         std::ranges::any_of(filters_, [&](const auto& filter) { return filter->may_contain(key); });
}

void known_keys::prefetch(digest key) const {
  for (const auto& filter : filters_) filter->prefetch(key);
}

void known_keys::add(digest key, position entry) {
  recent_[key] = entry;
  head_ = std::max(head_, entry);
}

void known_keys::on_indexed(position watermark, std::vector<std::shared_ptr<const key_filter>> filters) {
  // An index that is being built again knows less than the filters that are here.
  if (watermark < watermark_) return;
  filters_ = std::move(filters);
  if (std::exchange(watermark_, watermark) == watermark) return;
  erase_if(recent_, [&](const auto& known) { return known.second <= watermark; });
}

}  // namespace holdfast
