#include "holdfast/actors/writer/entry_queue.hpp"

#include <algorithm>
#include <iterator>

namespace holdfast {
namespace {

change::count& count_in(indirect<batch_entry>& each) {
  return std::get<change::count>(each->action);
}

void move_out_if(std::deque<queued_batch>& from, std::vector<entry_batch>& to, const auto& is_wanted) {
  const auto first = std::stable_partition(from.begin(), from.end(), std::not_fn(is_wanted));
  for (auto each = first; each != from.end(); ++each) to.push_back(std::move(each->batch));
  from.erase(first, from.end());
}

}  // namespace

std::optional<queued_batch> entry_queue::pop() {
  std::deque<queued_batch>& from = settled_.empty() ? ready_ : settled_;
  if (from.empty()) return std::nullopt;
  queued_batch first = std::move(from.front());
  from.pop_front();
  return first;
}

void entry_queue::on_loaded() {
  ready_.insert(ready_.begin(), std::move_iterator{unloaded_.begin()}, std::move_iterator{unloaded_.end()});
  unloaded_.clear();
}

std::uint64_t entry_queue::park_counts(queued_batch parked) {
  walking_.emplace(++last_walk_, std::move(parked));
  return last_walk_;
}

void entry_queue::on_posted(const working_set& open) {
  const auto allow = [&](queued_batch& parked) {
    for (indirect<batch_entry>& each : parked.batch.entries)
      count_in(each).moved_since += open.moved_after(count_in(each).call);
  };
  for (auto& [walk, parked] : walking_) allow(parked);
  std::ranges::for_each(settled_, allow);
}

void entry_queue::on_walked(std::uint64_t walk, const std::vector<units>& moved) {
  auto walked = walking_.extract(walk);
  if (!walked) return;
  queued_batch& parked = settled_.emplace_back(std::move(walked.mapped()));
  parked.has_settled_counts = true;
  for (std::size_t at = 0; at < moved.size(); ++at)
    count_in(parked.batch.entries.at(at)).moved_since += moved[at];
}

std::optional<entry_batch> entry_queue::cancel_walk(std::uint64_t walk) {
  auto cancelled = walking_.extract(walk);
  return cancelled ? std::optional{std::move(cancelled.mapped().batch)} : std::nullopt;
}

std::vector<entry_batch> entry_queue::take_overdue(steady_time cutoff) {
  std::vector<entry_batch> taken;
  for (std::deque<queued_batch>* from : {&ready_, &unloaded_})
    move_out_if(*from, taken, [&](const queued_batch& each) { return each.since <= cutoff; });
  return taken;
}

std::vector<entry_batch> entry_queue::take_term(term_token term) {
  std::vector<entry_batch> taken;
  for (std::deque<queued_batch>* from : {&ready_, &unloaded_, &settled_})
    move_out_if(*from, taken, [&](const queued_batch& each) { return each.batch.term == term; });
  for (auto each = walking_.begin(); each != walking_.end();) {
    const auto current = each++;
    if (current->second.batch.term == term)
      taken.push_back(std::move(walking_.extract(current).mapped().batch));
  }
  return taken;
}

}  // namespace holdfast
