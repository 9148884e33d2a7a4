#pragma once

#include "holdfast/domain/commands/answers.hpp"
#include "holdfast/domain/commands/commands.hpp"

// The two queries that may wait for something to tell: of events, and of changes to availability.

namespace holdfast {

/// How long the query may wait. Null for any other command.
[[nodiscard]] inline millis* wait_of(command& query) {
  if (auto* events = std::get_if<list_events>(&query)) return &events->wait;
  auto* changes = std::get_if<list_availability_changes>(&query);
  return changes != nullptr ? &changes->wait : nullptr;
}

/// If `reply` is an empty page of a feed, moves the query on to its `next` and returns true.
[[nodiscard]] inline bool follow_empty_page(command& query, const answer& reply) {
  if (const auto* page = std::get_if<event_page>(&reply); page != nullptr && page->items.empty()) {
    std::get<list_events>(query).after = page->next;
    return true;
  }
  const auto* page = std::get_if<availability_page>(&reply);
  if (page == nullptr || !page->items.empty()) return false;
  std::get<list_availability_changes>(query).after = page->next;
  return true;
}

/// The page that `follow_empty_page` has last moved the query on by.
[[nodiscard]] inline answer empty_page_for(const command& query) {
  if (const auto* events = std::get_if<list_events>(&query)) return event_page{.next = events->after.value()};
  return availability_page{.next = std::get<list_availability_changes>(query).after};
}

}  // namespace holdfast
