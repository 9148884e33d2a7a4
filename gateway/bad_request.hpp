#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include "holdfast/domain/problem.hpp"

namespace holdfast {

/// Ends the decoding of a request from any depth. The listener answers with `refused`.
struct bad_request : std::exception {
  explicit bad_request(problem cause) : refused(std::move(cause)) {}
  [[nodiscard]] const char* what() const noexcept override { return refused.detail.c_str(); }

  problem refused;
};

template <class... Arguments>
[[noreturn]] void reject(fmt::format_string<Arguments...> detail, Arguments&&... arguments) {
  throw bad_request{refusal(problem_code::invalid, detail, std::forward<Arguments>(arguments)...)};
}

/// A client's unchecked bytes, made safe to put in a message: short, in quotes, and with escapes.
[[nodiscard]] inline std::string excerpt(std::string_view bytes) {
  constexpr std::size_t shown_max = 64;
  return fmt::format("{:?}{}", bytes.substr(0, shown_max), bytes.size() > shown_max ? "..." : "");
}

}  // namespace holdfast
