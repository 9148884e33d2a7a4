#pragma once

namespace holdfast {

[[noreturn]] void broken_invariant(const char* what, const char* file, int line);

/// Stops the process, in every kind of build, if one of our own invariants does not hold.
/// Bad input never gets here: it is refused with a `problem`.
inline void ensure(bool holds, const char* what, const char* file = __builtin_FILE(),
                   int line = __builtin_LINE()) {
  if (!holds) [[unlikely]] {
    broken_invariant(what, file, line);
  }
}

}  // namespace holdfast
