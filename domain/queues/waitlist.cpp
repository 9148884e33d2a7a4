#include "holdfast/domain/queues/waitlist.hpp"

#include <numeric>
#include <queue>
#include <set>

#include <boost/multi_index/key.hpp>
#include <boost/multi_index/ordered_index.hpp>
#include <boost/multi_index/ranked_index.hpp>
#include <boost/multi_index_container.hpp>

namespace holdfast {
namespace {

namespace multi = boost::multi_index;

struct waiter {
  queue_ticket ticket = queue_ticket::none;
  units quantity = 0;
  /// A million waiters have a few channels between them.
  const std::optional<channel_name>* channel = nullptr;
  reservation_id reservation;
};

}  // namespace

/// Waiters with the same demand can all be filled or none, so the second index lets a walk skip them at once.
struct waitlist::indexes {
  multi::multi_index_container<
      waiter, multi::indexed_by<
                  multi::ranked_unique<multi::key<&waiter::ticket>>,
                  multi::ordered_unique<multi::key<&waiter::quantity, &waiter::channel, &waiter::ticket>>>>
      all;
  std::set<std::optional<channel_name>> channels;
};

waitlist::waitlist() : waiters_(std::make_unique<indexes>()) {}

waitlist::~waitlist() = default;

std::size_t waitlist::size() const {
  return waiters_->all.size();
}

std::int64_t waitlist::place_of(queue_ticket ticket) const {
  const std::size_t ahead = waiters_->all.find_rank(ticket);
  return ahead < size() ? static_cast<std::int64_t>(ahead) + 1 : 0;
}

void waitlist::add(const queue_place& last) {
  const std::optional<channel_name>& channel = *waiters_->channels.insert(last.channel).first;
  waiters_->all.insert(waiters_->all.end(), {last.ticket, last.quantity, &channel, last.reservation});
}

void waitlist::remove(queue_ticket ticket) {
  waiters_->all.erase(ticket);
}

offer_set waitlist::make_offers(const pool_layout& layout, pool_units& unsold) const {
  const auto& by_demand = waiters_->all.get<1>();
  using place = decltype(by_demand.begin());
  const auto is_later = [](place left, place right) { return left->ticket > right->ticket; };
  std::priority_queue<place, std::vector<place>, decltype(is_later)> firsts{is_later};
  const units there = std::accumulate(unsold.begin(), unsold.end(), units{0});
  for (auto first = by_demand.begin(); first != by_demand.end() && first->quantity <= there;) {
    firsts.push(first);
    first = by_demand.upper_bound(std::tuple{first->quantity, first->channel});
  }
  offer_set made;
  while (!firsts.empty() && !made.is_cut_short) {
    const place next = firsts.top();
    firsts.pop();
    const demand wanted{*next->channel, next->quantity};
    if (obtainable(layout, unsold, wanted) < next->quantity) continue;
    made.is_cut_short = made.by_ticket.size() == offers_max;
    if (made.is_cut_short) continue;
    made.by_ticket.emplace_hint(made.by_ticket.end(), next->ticket,
                                offer{next->reservation, allocate(layout, unsold, wanted).value()});
    const auto behind = std::next(next);
    if (behind != by_demand.end() && behind->quantity == next->quantity && behind->channel == next->channel)
      firsts.push(behind);
  }
  return made;
}

}  // namespace holdfast
