#pragma once

#include <cstddef>
#include <span>

#include "holdfast/domain/slip.hpp"

namespace holdfast {

// A batch is larger than a core's cache, and was last touched by another thread. Its loops would spend most
// of their time waiting for memory, one line after another, unless they asked for it ahead.

inline void prefetch_line(const void* within) {
  __builtin_prefetch(within);
  // GCC drops calls to a function that does nothing but prefetch.
  asm volatile("");
}

inline void prefetch(const void* first, std::size_t bytes) {
  constexpr std::size_t cache_line_bytes = 64;
  for (std::size_t at = 0; at < bytes + cache_line_bytes - 1; at += cache_line_bytes)
    prefetch_line(static_cast<const char*>(first) + (at < bytes ? at : bytes - 1));
}

template <class Value>
void prefetch(const Value* value) {
  prefetch(value, sizeof(Value));
}

/// The beginnings of what a slip keeps on the heap.
inline void prefetch_parts(const slip& work) {
  if (const auto* take = std::get_if<posting::take>(&work.action); take != nullptr && !take->claims.empty())
    prefetch(take->claims.data());
  if (const auto* hold = std::get_if<reservation>(&work.subject)) {
    prefetch_line(hold->id.text().data());
    prefetch_line(hold->lines.data());
  }
}

/// Visits each item, having fetched it some turns before, and what `prefetch_parts` finds in it after that.
/// `visit` must leave the later items alive.
template <class Item, class Visit>
void visit_in_turn(std::span<Item* const> items, Visit visit) {
  constexpr std::size_t turns_ahead = 3;
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (at + 2 * turns_ahead < items.size()) prefetch(items[at + 2 * turns_ahead]);
    if (at + turns_ahead < items.size()) prefetch_parts(*items[at + turns_ahead]);
    visit(*items[at]);
  }
}

}  // namespace holdfast
