#include "holdfast/persistence/index/tail.hpp"

#include <algorithm>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "holdfast/persistence/journal/record_codec.hpp"

namespace holdfast::index {

void tail::add(const journal_page& page) {
  skus_of_page_.clear();
  for (const journal_entry& entry : page.entries()) {
    if (entry.at <= last_.entry) continue;
    if (!entry.record.empty() && !entry.reservation.empty()) add_reservation(entry);
    if (!entry.record.empty() && !entry.change.empty()) {
      point(digest_of(page.key_begun_at(entry).value()), entry.at);
      if (entry.quantity == 0 && !is_about_definition(entry.why))
        point(digest_of_unmoved(digest_of_sku(entry.sku)), entry.at);
    }
    if (entry.quantity != 0) skus_of_page_.insert(digest_of_sku(entry.sku));
  }
  for (const digest sku : skus_of_page_) point(sku, page.last());
  for (const key_print& archived : page.archived_keys()) point(archived.key, page.last());
  last_ = {page.last(), page.seal_at(page.last())};
}

void tail::add_reservation(const journal_entry& entry) {
  const digest key = digest_of_reservation(entry.reservation);
  const record_summary hold = summarise(entry.reservation, entry.record);
  const bool is_first = is_first_cause(entry.why);
  point(is_first ? key : digest_of_later(key), entry.at);
  if ((is_first || entry.has_new_customer) && !hold.customer.empty())
    point(digest_of(customer_id{hold.customer}), entry.at);
  if (hold.has_steps) point(digest_of_steps(key), entry.at);
  if (hold.deadline) deadlines_.try_emplace(deadlines_.end(), *hold.deadline)->second.push_back(entry.at);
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
