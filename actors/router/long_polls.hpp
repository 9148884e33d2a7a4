#pragma once

#include <algorithm>
#include <vector>

#include "holdfast/actors/outbox.hpp"
#include "holdfast/actors/steady_time.hpp"
#include "holdfast/domain/commands/feeds.hpp"

namespace holdfast {

struct waiting_query {
  caller from;
  command request;
  request_options wishes;
  /// How far the writer has seen the journal confirmed, if it has said.
  std::optional<position> confirmed;
  steady_time give_up_at;
  /// Until then, a request for a feed is not answered with an empty page.
  steady_time poll_until;
  steady_time parked_at;
};

/// Requests for a feed that wait for the journal to grow. One look at its end serves them all.
class long_polls {
public:
  explicit long_polls(outbox& answers) : answers_(answers) {}

  [[nodiscard]] std::size_t size() const { return parked_.size(); }

  /// Keeps the query, and returns true, if `reply` is an empty page that need not be sent yet.
  bool park(waiting_query& query, const answer& reply, steady_time now) {
    if (now >= query.poll_until || !follow_empty_page(query.request, reply)) return false;
    query.parked_at = now;
    parked_.push_back(std::move(query));
    return true;
  }

  void answer_overdue(steady_time now) {
    std::erase_if(parked_, [&](const waiting_query& query) {
      if (now >= query.poll_until) answers_.add(query.from, empty_page_for(query.request));
      return now >= query.poll_until;
    });
  }

  /// Gives back the queries that have something to read.
  [[nodiscard]] std::vector<waiting_query> wake(position head, steady_time now) {
    const auto first = std::partition(parked_.begin(), parked_.end(), [&](const waiting_query& query) {
      if (const auto* events = std::get_if<list_events>(&query.request))
        return events->after.value().entry >= head;
      const auto& from = std::get<list_availability_changes>(query.request).after.from;
      return from && from->mark.entry >= head && now - query.parked_at < time_check_interval;
    });
    std::vector<waiting_query> woken{std::move_iterator{first}, std::move_iterator{parked_.end()}};
    parked_.erase(first, parked_.end());
    return woken;
  }

private:
  /// Availability also changes with the time alone, when a sale opens or a quota ends.
  static constexpr millis time_check_interval{100};

  outbox& answers_;
  std::vector<waiting_query> parked_;
};

}  // namespace holdfast
