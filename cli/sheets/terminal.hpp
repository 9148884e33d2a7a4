#pragma once

#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace holdfast::sheets {

/// `text` with an escape for each character that a terminal would obey rather than show.
[[nodiscard]] std::string printable(std::string_view text);

/// Printable, cut short if it is long, and in quotes.
[[nodiscard]] std::string shown(std::string_view text);

/// "1 row" or "1,200 rows".
[[nodiscard]] std::string counted(std::int64_t number, std::string_view thing);

template <class... Values>
[[noreturn]] void give_up(fmt::format_string<Values...> words, Values&&... values) {
  throw std::runtime_error{fmt::format(words, std::forward<Values>(values)...)};
}

/// A line on standard error that is rewritten as work goes on, and wiped at the end. Only on a terminal.
class progress_line {
public:
  explicit progress_line(std::string_view activity);
  progress_line(const progress_line&) = delete;
  progress_line& operator=(const progress_line&) = delete;
  ~progress_line();

  /// `total` is 0 if it is not known.
  void show(std::int64_t done, std::int64_t total);

private:
  std::string_view activity_;
  bool is_watched_;
  bool is_drawn_ = false;
  std::chrono::steady_clock::time_point drawn_at_ = std::chrono::steady_clock::now();
};

}  // namespace holdfast::sheets
