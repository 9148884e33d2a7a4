#include "holdfast/persistence/index/tail.hpp"

#include <algorithm>

#include <boost/sort/pdqsort/pdqsort.hpp>

namespace holdfast::index {

void tail::add(const journal_entry& entry) {
  last_ = entry.at;
  if (entry.has_record && !entry.reservation.empty()) {
    const digest key = digest_of_reservation(entry.reservation);
    point(entry.is_later ? digest_of_later(key) : key, entry.at);
  }
  if (entry.has_record && !entry.change.empty()) point(digest_of(entry.sku, entry.change), entry.at);
  if (!entry.customer.empty()) point(digest_of(customer_id{entry.customer}), entry.at);
  if (entry.deadline) deadlines_.try_emplace(deadlines_.end(), *entry.deadline)->second.push_back(entry.at);
  if (entry.quantity == 0) return;

  stock_activity& stock = unsorted_[{entry.sku, entry.warehouse}];
  stock.moved.move(entry.source, entry.target, entry.quantity);
  if (stock.last_block != block_of(entry.at)) {
    stock.last_block = block_of(entry.at);
    point(digest_of(sku_name{entry.sku}), stock.last_block);
  }
}

const tail::stock_sums& tail::sums() {
  if (unsorted_.empty()) return sums_;
  std::vector<const decltype(unsorted_)::value_type*> added;
  added.reserve(unsorted_.size());
  for (const auto& stock : unsorted_) added.push_back(&stock);
  boost::sort::pdqsort(added.begin(), added.end(),
                       [](const auto* left, const auto* right) { return left->first < right->first; });

  stock_sums merged;
  merged.reserve(sums_.size() + added.size());
  auto earlier = sums_.begin();
  for (const auto* stock : added) {
    while (earlier != sums_.end() && earlier->first <= stock->first) merged.push_back(std::move(*earlier++));
    if (merged.empty() || merged.back().first != stock->first) merged.emplace_back(stock->first, levels{});
    merged.back().second += stock->second.moved;
  }
  std::move(earlier, sums_.end(), std::back_inserter(merged));
  unsorted_.clear();
  return sums_ = std::move(merged);
}

void tail::point(digest key, position entry) {
  if (newest_.empty()) newest_.resize(chains);
  std::uint32_t& newest = newest_[key % chains];
  links_.push_back({{key_of(key), entry}, newest});
  newest = static_cast<std::uint32_t>(links_.size());
}

void tail::find(digest key, position after, std::vector<position>& found) const {
  for (std::uint32_t at = newest_.empty() ? 0 : newest_[key % chains]; at != 0;
       at = links_[at - 1].previous) {
    const pointer& each = links_[at - 1].value;
    if (each.key == key_of(key) && each.entry > after) found.push_back(each.entry);
  }
}

std::vector<digest> tail::digests() const {
  std::vector<digest> all(links_.size());
  std::ranges::transform(links_, all.begin(), [](const link& each) { return digest_in(each.value); });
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
