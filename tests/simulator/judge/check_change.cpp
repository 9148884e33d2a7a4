#include "simulator/judge/check_change.hpp"

#include "holdfast/base/overloaded.hpp"
#include "simulator/model/definitions.hpp"
#include "simulator/model/queues.hpp"
#include "simulator/model/rules.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing {
namespace {

model::choices choices_in(const journal_change& change) {
  model::choices chosen;
  const auto* hold = std::get_if<reservation>(&change.told.subject);
  if (hold == nullptr) return chosen;
  chosen.deadline = hold->expires_at;
  chosen.state = hold->state;
  for (const reservation_line& line : hold->lines)
    chosen.preordered[{line.sku, line.warehouse}] = line.preordered;
  for (const movement& each : change.movements) {
    if (each.source == account::free) chosen.taken[{each.sku, each.warehouse}] += each.quantity;
  }
  return chosen;
}

void compare_reservation(model::draft& made, const reservation& stored) {
  model::booking hold = *made.after.find(stored.id);
  hold.order_lines_as(stored);
  for (const model::booking_line& line : hold.lines) {
    const auto shown = made.chosen.preordered.find({line.sku, line.warehouse});
    promise(shown == made.chosen.preordered.end() || shown->second == line.preordered,
            "out of turn: {} should have {} of {} left in the queue of {}", stored.id, line.preordered,
            line.sku, line.warehouse);
  }
  const sourcing& source = stored.details->source;
  promise(
      hold.is_shown_by(stored) &&
          hold.options == model::source_options{*source.warehouses, source.one_warehouse, source.preorder},
      "wrong change: {} is {} in the ledger, and unlike the model's, which is {}", stored.id,
      to_text(stored.state), to_text(hold.state));
  made.store(std::move(hold));
}

/// The record has the definition that was set, or as it stood when it was deleted.
void compare_definition(const model::draft& made, const definition_change& stored) {
  const definition_key key = stored.key();
  const std::optional<definition> before = find_definition(*made.commit_so_far.back(), key.kind, key.name);
  const std::optional<definition> after = find_definition(made.after, key.kind, key.name);
  promise(
      stored.is_deletion == !after && model::have_same_terms(stored.subject, after ? *after : before.value()),
      "wrong change: the ledger has another definition of {}", key.name);
}

void compare_result(model::draft& made, const journal_change& change) {
  std::visit(overloaded{[&](const reservation& stored) { compare_reservation(made, stored); },
                        [](const stock_signal& /*signal*/) {},
                        [&](const definition_change& stored) { compare_definition(made, stored); },
                        [&](const auto& call) {
                          promise(*made.after.stock_calls.at({call.sku, call.id}) == model::stock_call{call},
                                  "wrong change: the ledger has another call under {}", call.id);
                        }},
             change.told.subject);

  const auto* hold = std::get_if<reservation>(&change.told.subject);
  model::movement_sums stored;
  units arrived = 0;
  for (const movement& each : change.movements) {
    promise(each.reservation == (hold != nullptr ? std::optional{hold->id} : std::nullopt),
            "wrong change: the movement at {} names another reservation", each.entry);
    promise(each.channel == (hold != nullptr ? hold->channel : std::nullopt),
            "wrong change: the movement at {} names another channel", each.entry);
    stored[{each.sku, each.warehouse, each.source, each.target, each.happened_at}] += each.quantity;
    arrived += each.source == account::outside ? each.quantity : -each.quantity;
  }
  promise(change.told.why != cause::count || change.told.delta == arrived,
          "wrong change: the count at {} tells of another delta than it made", change.told.mark.entry);
  promise(stored == made.moved, "wrong change: the entry at {} moved other units than it should",
          change.told.mark.entry);
}

std::optional<key_name> key_name_of(const attempt& author) {
  return author.wishes.by ? std::optional{author.wishes.by->name} : std::nullopt;
}

}  // namespace

std::optional<model::draft> replay_request(std::span<const model::shop* const> commit_so_far,
                                           const journal_change& change, const attempt& author,
                                           const closed_books& books, const clock_reading& clock) {
  const model::shop& before = *commit_so_far.back();
  if (change.told.key != key_name_of(author)) return std::nullopt;
  const model::situation at{before, change.told.at, clock.since(author.sent_at), author.scope()};
  const model::ruling verdict = books.rule_on(at, author.request);
  if (!verdict.change) {
    if (verdict.refusals.empty()) return std::nullopt;
    throw broken_promise{
        fmt::format("not refused: it should have got {}", to_text(verdict.refusals.front()))};
  }
  promise(at.under_way.contains(at.now), "wrong time: the change is dated outside its request");

  model::draft made{before, at.now, choices_in(change), commit_so_far, books.closed.before};
  verdict.change(made);
  compare_result(made, change);
  promise(model::is_cause_for(before, author.request, change.told),
          "wrong change: its event has another cause");
  return made;
}

bool is_unasked(cause why) {
  return why == cause::expire || why == cause::offer || why == cause::arrive || why == cause::partly_arrive;
}

model::draft replay_unasked(const model::shop& before, const journal_change& change,
                            const clock_reading& clock) {
  const reservation_id& id = std::get<reservation>(change.told.subject).id;
  const model::booking* hold = before.find(id);
  promise(hold != nullptr, "unexplained: {} changed before it was made", id);
  promise(!change.told.key, "wrong change: nobody asked for that of {}, but it names a key", id);
  model::draft made{before, change.told.at, choices_in(change)};
  if (change.told.why == cause::expire) {
    promise(hold->has_deadline(), "twice: {} expired, but had no deadline", id);
    promise(hold->is_due_by(clock.now + clock.lead), "early: {} expired before its deadline", id);
    model::expire(made, *hold);
  } else if (change.told.why == cause::offer) {
    model::fill(made, *hold);
  } else {
    model::catch_up(made, *hold, change.told.why == cause::arrive);
  }
  compare_result(made, change);
  return made;
}

}  // namespace holdfast::testing
