#include "holdfast/persistence/index/tail.hpp"

#include <algorithm>

#include <boost/sort/pdqsort/pdqsort.hpp>

namespace holdfast::index {

void tail::add(const journal_entry& entry) {
  last_ = entry.at;
  if (entry.has_record && !(entry.reservation.empty() && entry.change.empty())) {
    point(entry.change.empty() ? digest_of(reservation_id{entry.reservation})
                               : digest_of(entry.sku, entry.change),
          entry.at);
  }
  if (!entry.customer.empty()) point(digest_of(customer_id{entry.customer}), entry.at);
  if (entry.deadline) deadlines_[*entry.deadline].push_back(entry.at);
  if (entry.quantity == 0) return;

  stock_activity& stock = activity_[{entry.sku, entry.warehouse}];
  stock.moved.move(entry.source, entry.target, entry.quantity);
  if (stock.last_block != block_of(entry.at)) {
    stock.last_block = block_of(entry.at);
    point(digest_of(sku_name{entry.sku}), stock.last_block);
  }
}

void tail::point(digest key, position entry) {
  std::uint32_t& newest = newest_[key];
  links_.push_back({{key_of(key), entry}, newest});
  newest = static_cast<std::uint32_t>(links_.size());
}

void tail::find(digest key, position after, std::vector<position>& found) const {
  const auto newest = newest_.find(key);
  for (std::uint32_t at = newest == newest_.end() ? 0 : newest->second; at != 0;
       at = links_[at - 1].previous) {
    if (links_[at - 1].value.entry > after) found.push_back(links_[at - 1].value.entry);
  }
}

std::vector<digest> tail::digests() const {
  std::vector<digest> all;
  all.reserve(newest_.size());
  for (const auto& [key, newest] : newest_) all.push_back(key);
  return all;
}

std::vector<pointer> tail::sorted_pointers() const {
  std::vector<pointer> all(links_.size());
  std::ranges::transform(links_, all.begin(), &link::value);
  // Digests are random, so every branch on a comparison would be a coin toss.
  boost::sort::pdqsort_branchless(all.begin(), all.end(), std::less{});
  return all;
}

}  // namespace holdfast::index
