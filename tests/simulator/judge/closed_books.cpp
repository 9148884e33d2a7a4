#include "simulator/judge/closed_books.hpp"

#include "holdfast/base/overloaded.hpp"
#include "simulator/model/rules.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing {
namespace {

std::optional<instant> date_in(const command& request) {
  return std::visit(
      [](const auto& each) -> std::optional<instant> {
        if constexpr (requires { each.as_of; }) {
          return each.as_of;
        } else if constexpr (requires { each.at; }) {
          return each.at;
        } else {
          return std::nullopt;
        }
      },
      request);
}

bool has_ended(const event& last) {
  const overloaded is_over{[](const reservation& hold) {
                             return hold.state != hold_state::cart && hold.state != hold_state::ordered &&
                                    hold.state != hold_state::paid && hold.state != hold_state::waiting;
                           },
                           // Without an id, there is nothing to remember.
                           [](const definition_change& made) { return !made.key().id.text().empty(); },
                           [](const auto& /*stock call*/) { return true; }};
  return std::visit(is_over, last.subject);
}

}  // namespace

bool closed_books::has_reservation(const reservation_id& id) const {
  return !subjects.empty() && subjects.contains(subject_named_by(read_reservation{id}).value());
}

model::ruling closed_books::rule_on(const model::situation& at, const command& request) const {
  model::ruling verdict = model::rule_on(at, request);
  if (!closed.before) return verdict;

  const auto* events = std::get_if<list_reservation_events>(&request);
  if (events != nullptr ? has_reservation(events->id)
                        : subjects.contains(subject_named_by(request).value_or(""))) {
    // These are found before the id is looked up.
    std::erase_if(verdict.refusals, [](problem_code code) {
      return code != problem_code::forbidden && code != problem_code::invalid;
    });
    verdict.refuse(problem_code::archived);
  } else if (const std::optional<instant> date = date_in(request); date && date < closed.before) {
    // A cancel of what holds nothing writes nothing off, so its time is not looked at.
    const auto* ending = std::get_if<cancel>(&request);
    const model::booking* hold = ending != nullptr ? at.before.find(ending->id) : nullptr;
    if (ending == nullptr || (hold != nullptr && hold->has_any(&model::booking_line::held)))
      verdict.change = nullptr;
    verdict.refusals.push_back(problem_code::invalid);
  } else if (const auto* feed = std::get_if<list_availability_changes>(&request)) {
    for (const auto& place : {feed->after.from, feed->after.until})
      if (place && place->mark.entry < archived) verdict.refusals.push_back(problem_code::cursor_lost);
  } else if (is_any_of<list_events>(request) && archived > 0) {
    // A poll that waits does so at a cursor of its own.
    verdict.refusals.push_back(problem_code::cursor_lost);
  }
  return verdict;
}

std::set<std::string> subjects_ended_by(const closing& closed, std::span<const event> events,
                                        std::span<const movement> movements) {
  for (const movement& each : movements) {
    promise(each.entry > closed.until || each.happened_at < closed.before,
            "archived too soon: the movement at {} happened after the cut", each.entry);
  }
  std::set<std::string> ended;
  for (const event& each : events) {
    const bool is_closed = each.mark.entry <= closed.until;
    promise(!is_closed || each.at < closed.before, "archived too soon: the event at {} came after the cut",
            each.mark.entry);
    if (const std::optional<std::string> subject = subject_named_by(each))
      is_closed&& has_ended(each) ? void(ended.insert(*subject)) : void(ended.erase(*subject));
  }
  return ended;
}

}  // namespace holdfast::testing
