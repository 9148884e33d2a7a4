#include "holdfast/actors/coordinator/known_keys.hpp"

#include <algorithm>

namespace holdfast {
namespace {

constexpr std::size_t keys_per_generation = std::size_t{1} << 17;

}  // namespace

known_keys::known_keys(key_summary summary)
    : watermark_(summary.index.watermark), head_(summary.head), filters_(std::move(summary.index.filters)) {
  for (const digest key : summary.tail) add(key, head_);
}

bool known_keys::may_contain(digest key) const {
  const key_filter::probe bits{key};
  return std::ranges::any_of(recent_, [&](const generation& each) { return each.keys.may_contain(bits); }) ||
         std::ranges::any_of(filters_, [&](const auto& filter) { return filter->may_contain(bits); });
}

void known_keys::prefetch(digest key) const {
  for (const generation& each : recent_) each.keys.prefetch(key);
  for (const auto& filter : filters_) filter->prefetch(key);
}

void known_keys::add(digest key, position entry) {
  if (recent_.empty() || recent_.back().room == 0)
    recent_.push_back({key_filter::with_room_for(keys_per_generation), keys_per_generation});
  generation& newest = recent_.back();
  newest.keys.add(key_filter::probe{key});
  --newest.room;
  head_ = newest.last_entry = std::max(head_, entry);
}

void known_keys::on_indexed(position watermark, std::vector<std::shared_ptr<const key_filter>> filters) {
  // An index that is being built again knows less than the filters that are here.
  if (watermark < watermark_) return;
  filters_ = std::move(filters);
  watermark_ = watermark;
  std::erase_if(recent_, [&](const generation& each) { return each.last_entry <= watermark; });
}

}  // namespace holdfast
