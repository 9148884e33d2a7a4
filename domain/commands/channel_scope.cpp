#include "holdfast/domain/commands/channel_scope.hpp"

namespace holdfast {
namespace {

problem beyond_channel(const principal& by, std::string_view what) {
  return refusal(problem_code::forbidden, "the key '{}' is tied to the channel '{}', and {}", by.name,
                 by.channel.value(), what);
}

}  // namespace

std::optional<problem> scope_to_channel(command& request, const principal* by) {
  if (by == nullptr || !by->channel) return std::nullopt;
  if (auto* wanted = std::get_if<reserve>(&request)) {
    if (!wanted->channel) wanted->channel = by->channel;
    if (wanted->channel != by->channel) return beyond_channel(*by, "cannot sell on another");
  }
  if (is_any_of<list_movements, read_history, list_shortfalls, reconcile, read_reconciliation>(request))
    return beyond_channel(*by, "this would show the orders of others");
  return std::nullopt;
}

void scope_to_channel(answer& reply, const principal* by) {
  if (by == nullptr || !by->channel) return;
  if (auto* found = std::get_if<reservation_page>(&reply))
    std::erase_if(found->items, [&](const reservation& hold) { return hold.channel != by->channel; });
  if (auto* page = std::get_if<event_page>(&reply)) {
    std::erase_if(page->items, [&](const event& change) {
      const auto* hold = std::get_if<reservation>(&change.subject);
      return hold != nullptr && hold->channel != by->channel;
    });
  }
}

std::optional<problem> check_reach(const reservation& hold, const principal* by) {
  // An id that was cancelled before its use belongs to nobody, and cannot change.
  const bool is_unowned = !hold.fingerprint && !hold.channel;
  if (by == nullptr || !by->channel || hold.channel == by->channel || is_unowned) return std::nullopt;
  return beyond_channel(*by, fmt::format("the reservation '{}' is not on it", hold.id));
}

}  // namespace holdfast
