#pragma once

#include <algorithm>
#include <vector>

#include "holdfast/actors/outbox.hpp"
#include "holdfast/actors/steady_time.hpp"

namespace holdfast {

struct waiting_query {
  caller from;
  command request;
  request_options wishes;
  /// How far the writer has seen the journal confirmed, if it has said.
  std::optional<position> confirmed;
  steady_time give_up_at;
  /// Until then, a request for events is not answered with an empty page.
  steady_time poll_until;
};

/// Requests for events that wait for the journal to grow. One look at its end serves them all.
class long_polls {
public:
  explicit long_polls(outbox& answers) : answers_(answers) {}

  [[nodiscard]] std::size_t size() const { return parked_.size(); }

  /// Keeps the query, and returns true, if `reply` is an empty page that need not be sent yet.
  bool park(waiting_query& query, const answer& reply, steady_time now) {
    const auto* page = std::get_if<event_page>(&reply);
    if (page == nullptr || !page->items.empty() || now >= query.poll_until) return false;
    std::get<list_events>(query.request).after = page->next;
    parked_.push_back(std::move(query));
    return true;
  }

  void answer_overdue(steady_time now) {
    std::erase_if(parked_, [&](const waiting_query& query) {
      if (now >= query.poll_until) answers_.add(query.from, event_page{.next = reached_by(query)});
      return now >= query.poll_until;
    });
  }

  /// Gives back the queries that have something to read.
  [[nodiscard]] std::vector<waiting_query> wake(position head) {
    const auto first = std::partition(parked_.begin(), parked_.end(), [&](const waiting_query& query) {
      return reached_by(query).entry >= head;
    });
    std::vector<waiting_query> woken{std::move_iterator{first}, std::move_iterator{parked_.end()}};
    parked_.erase(first, parked_.end());
    return woken;
  }

private:
  static const bookmark& reached_by(const waiting_query& query) {
    return std::get<list_events>(query.request).after.value();
  }

  outbox& answers_;
  std::vector<waiting_query> parked_;
};

}  // namespace holdfast
