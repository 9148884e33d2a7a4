#pragma once

#include <holdfast/holdfast.hpp>

/// Blocks for one answer. Inside an actor of your own, use `request(...).then(...)` instead.
inline holdfast::answer ask(caf::scoped_actor& self, const holdfast::node_handle& shop,
                            holdfast::command request) {
  holdfast::answer reply;
  // The node answers every command by itself, with `busy` or `unknown_outcome` if need be.
  self->request(shop, caf::infinite, std::move(request))
      .receive([&](holdfast::answer& given) { reply = std::move(given); },
               [&](const caf::error& failure) { throw std::runtime_error{self->system().render(failure)}; });
  return reply;
}

inline void show(std::string_view what, const holdfast::answer& reply) {
  if (const auto* made = std::get_if<holdfast::receipt>(&reply)) {
    fmt::print("{}: {}\n", what, to_text(made->hold.state));
  } else if (const auto* stock = std::get_if<holdfast::stock_report>(&reply)) {
    fmt::print("{}: {} on hand, {} available\n", what, stock->total.on_hand, stock->total.available);
  } else {
    const auto& refused = std::get<holdfast::problem>(reply);
    fmt::print("{}: {} ({})\n", what, to_text(refused.code), refused.detail);
  }
}
