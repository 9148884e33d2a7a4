#include "holdfast/base/ensure.hpp"

#include <cstdio>
#include <cstdlib>

#include <fmt/core.h>

namespace holdfast {

void broken_invariant(const char* what, const char* file, int line) {
  fmt::print(stderr, "holdfast: broken invariant at {}:{}: {}\n", file, line, what);
  std::abort();
}

}  // namespace holdfast
