#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace holdfast::testing {

/// Its text begins with the kind of fault and a colon, such as "oversold:".
struct broken_promise : std::runtime_error {
  using runtime_error::runtime_error;
};

template <class... Arguments>
void promise(bool is_kept, fmt::format_string<Arguments...> otherwise, Arguments&&... arguments) {
  if (!is_kept) throw broken_promise{fmt::format(otherwise, std::forward<Arguments>(arguments)...)};
}

}  // namespace holdfast::testing
