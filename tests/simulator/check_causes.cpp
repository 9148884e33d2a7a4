#include "holdfast/domain/journal/keys.hpp"
#include "simulator/exchange.hpp"

namespace holdfast::testing {
namespace {

std::optional<change_id> step_id_of(const command& request) {
  return std::visit(
      [](const auto& each) -> std::optional<change_id> {
        if constexpr (requires { each.wanted; }) return each.wanted.id;
        if constexpr (requires { each.part.id; }) return each.part.id;
        if constexpr (requires { each.part->id; })
          return each.part ? std::optional{each.part->id} : std::nullopt;
        return std::nullopt;
      },
      request);
}

bool asks_for(const command& request, const reservation& hold, const reservation* before) {
  using enum hold_state;
  const hold_state state = hold.state;
  const bool is_first = before == nullptr;
  if (!is_first && hold.steps != before->steps) return step_id_of(request) == hold.steps.back().id;
  if (!is_first && state == before->state) return std::holds_alternative<extend>(request);
  if (state == shipped && std::holds_alternative<cancel>(request)) return true;
  if (state == cancelled) return std::holds_alternative<cancel>(request);
  if (is_first) return std::holds_alternative<reserve>(request) && std::get<reserve>(request).state == state;
  if (state == ordered) return std::holds_alternative<order>(request);
  return state == shipped ? std::holds_alternative<ship>(request) : std::holds_alternative<pay>(request);
}

/// The counts of a batch are answered one by one.
bool has_unknown_count(const answer& reply) {
  const auto* results = std::get_if<count_results>(&reply);
  return results != nullptr && std::ranges::any_of(results->items, [](const auto& item) {
           return std::holds_alternative<problem>(item) &&
                  std::get<problem>(item).code == problem_code::unknown_outcome;
         });
}

bool may_have_changed(const exchange& call, moment at) {
  if (call.sent >= at) return false;
  if (!call.reply || call.is_refused(problem_code::unknown_outcome)) return true;
  if (has_unknown_count(*call.reply)) return true;
  // A hold that is made may have ended before its answer.
  const bool is_refused = std::holds_alternative<problem>(*call.reply) &&
                          !call.is_refused(problem_code::refund_due) &&
                          !call.is_refused(problem_code::expired);
  return !is_refused && call.answered >= at;
}

}  // namespace

void check_causes(const model& shop, const std::deque<exchange>& calls) {
  std::map<digest, std::vector<const exchange*>> by_key;
  for (const exchange& call : calls) {
    if (const std::optional<digest> key = key_digest_of(call.request)) by_key[*key].push_back(&call);
    const auto* batch = std::get_if<count_batch>(&call.request);
    if (batch == nullptr || batch->is_dry_run) continue;
    for (const count_stock& each : batch->counts) by_key[digest_of(each.sku, each.id)].push_back(&call);
  }

  for (const auto& [id, history] : shop.reservations) {
    const std::vector<const exchange*>& on_key = by_key[digest_of(id)];
    for (const model::version& each : history) {
      const reservation* before = &each == history.data() ? nullptr : &std::prev(&each)->hold;
      promise(each.hold.state == hold_state::expired ||
                  std::ranges::any_of(on_key,
                                      [&](const exchange* call) {
                                        return asks_for(call->request, each.hold, before) &&
                                               may_have_changed(*call, each.since);
                                      }),
              "unasked: {} became {}, though every attempt at that was refused", id,
              to_text(each.hold.state));
    }
    promise(std::ranges::count_if(on_key,
                                  [](const exchange* call) {
                                    return call->reply && std::holds_alternative<receipt>(*call->reply) &&
                                           std::get<receipt>(*call->reply).created;
                                  }) <= 1,
            "twice: two attempts were told that they had made {}", id);
  }

  for (const auto& entry : shop.stock_calls) {
    promise(std::ranges::any_of(by_key[digest_of(entry.first.first, entry.first.second)],
                                [&](const exchange* call) { return may_have_changed(*call, entry.second); }),
            "unasked: {} was applied, though every attempt at it was refused", entry.first.second);
  }
}

}  // namespace holdfast::testing
