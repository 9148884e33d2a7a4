#include "holdfast/domain/commands/channel_scope.hpp"

namespace holdfast {
namespace {

problem beyond_channel(const principal& by, std::string_view what) {
  return refusal(problem_code::forbidden, "the key '{}' is tied to the channel '{}', and {}", by.name,
                 by.channel.value(), what);
}

void keep_own(reservation_page& page, const channel_name& channel) {
  std::erase_if(page.items, [&](const reservation& hold) { return hold.channel != channel; });
}

void keep_own(event_page& page, const channel_name& channel) {
  std::erase_if(page.items, [&](const event& change) {
    const auto* hold = std::get_if<reservation>(&change.subject);
    return hold != nullptr && hold->channel != channel;
  });
}

void keep_own(reservation_events& page, const channel_name& channel) {
  std::erase_if(page.items, [&](const event& change) {
    return std::get<reservation>(change.subject).channel != channel;
  });
}

template <class Answer>
constexpr bool can_be_filtered = requires(Answer page, channel_name channel) {
  keep_own(page, channel);
};

/// Whether some command guards this answer, which shows that it can hold reservations.
template <class Answer, class... Commands>
consteval bool is_guarded(std::type_identity<std::variant<Commands...>> /*commands*/) {
  return ((std::is_same_v<Answer, typename Commands::answer_type> &&
           Commands::description.scope != channel_scope::unrestricted) ||
          ...);
}

template <class Answer, class Command>
std::optional<problem> apply_scope(Command& request, const principal& by) {
  constexpr channel_scope scope = Command::description.scope;
  static_assert(std::is_constructible_v<answer, Answer>, "add the command's answer to `answer`");

  if constexpr (scope == channel_scope::unrestricted) {
    static_assert(!is_guarded<Answer>(std::type_identity<command>{}), "this answer shows reservations");
  } else if constexpr (scope == channel_scope::own_channel) {
    if (!request.channel) request.channel = by.channel;
    if (request.channel != by.channel) return beyond_channel(by, "cannot sell on another");
  } else if constexpr (scope == channel_scope::own_reservation) {
    static_assert(std::is_same_v<decltype(request.key()), std::tuple<const reservation_id&>>,
                  "`check_reach` sees only the reservation that is the command's key");
  } else if constexpr (scope == channel_scope::filtered) {
    static_assert(can_be_filtered<Answer>, "write a `keep_own` for this answer");
  } else {
    return beyond_channel(by, "this would show the orders of others");
  }
  return std::nullopt;
}

}  // namespace

std::optional<problem> scope_to_channel(command& request, const principal* by) {
  if (by == nullptr || !by->channel) return std::nullopt;
  return std::visit(
      [&]<class Command>(Command& each) { return apply_scope<typename Command::answer_type>(each, *by); },
      request);
}

void scope_to_channel(answer& reply, const principal* by) {
  if (by == nullptr || !by->channel) return;
  if (const auto* history = std::get_if<reservation_events>(&reply);
      history != nullptr && !history->items.empty()) {
    if (auto refused = check_reach(std::get<reservation>(history->items.front().subject), by))
      reply = std::move(*refused);
    return;
  }
  std::visit(
      [&]<class Answer>(Answer& page) {
        if constexpr (can_be_filtered<Answer>) keep_own(page, *by->channel);
      },
      reply);
}

std::optional<problem> check_reach(const reservation& hold, const principal* by) {
  // An id that was cancelled before its use belongs to nobody, and cannot change.
  const bool is_unowned = !hold.fingerprint && !hold.channel;
  if (by == nullptr || !by->channel || hold.channel == by->channel || is_unowned) return std::nullopt;
  return beyond_channel(*by, fmt::format("the reservation '{}' is not on it", hold.id));
}

}  // namespace holdfast
