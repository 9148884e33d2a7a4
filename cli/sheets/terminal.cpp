#include "holdfast/cli/sheets/terminal.hpp"

#include <cstdio>
#include <iterator>
#include <utility>

#include <boost/locale/utf.hpp>
#include <unistd.h>

#include "holdfast/domain/limits.hpp"

namespace holdfast::sheets {
namespace {

constexpr std::chrono::milliseconds redraw_interval{100};

/// Control characters, and those that break a line or turn its direction.
bool steers_a_terminal(char32_t letter) {
  return letter < 0x20 || (letter >= 0x7f && letter < 0xa0) || (letter >= 0x2028 && letter <= 0x202e) ||
         (letter >= 0x2066 && letter <= 0x2069);
}

std::string printable_start(std::string_view text, std::size_t bytes_max) {
  namespace utf = boost::locale::utf;
  std::string safe;
  for (const char* at = text.begin(); at != text.end();) {
    if (std::cmp_greater_equal(at - text.begin(), bytes_max)) return safe + "...";
    const char* start = at;
    const utf::code_point letter = utf::utf_traits<char>::decode(at, text.end());
    if (letter == utf::illegal || letter == utf::incomplete) {
      fmt::format_to(std::back_inserter(safe), "\\x{:02x}", static_cast<unsigned char>(*start));
      at = start + 1;
    } else if (steers_a_terminal(letter)) {
      fmt::format_to(std::back_inserter(safe), "\\u{:04x}", letter);
    } else {
      safe.append(start, at);
    }
  }
  return safe;
}

}  // namespace

std::string printable(std::string_view text) {
  return printable_start(text, text.size());
}

std::string shown(std::string_view text) {
  return "'" + printable_start(text, name_bytes_max) + "'";
}

std::string counted(std::int64_t number, std::string_view thing) {
  return fmt::format("{} {}{}", fmt::group_digits(number), thing, number == 1 ? "" : "s");
}

progress_line::progress_line(std::string_view activity)
    : activity_(activity), is_watched_(::isatty(STDERR_FILENO) == 1) {}

progress_line::~progress_line() {
  if (is_drawn_) std::fputs("\r\033[K", stderr);
}

void progress_line::show(std::int64_t done, std::int64_t total) {
  if (!is_watched_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now - drawn_at_ < redraw_interval) return;
  drawn_at_ = now;
  is_drawn_ = true;
  fmt::print(stderr, "\r{}: {}{}\033[K", activity_, fmt::group_digits(done),
             total > 0 ? fmt::format(" of {}", fmt::group_digits(total)) : "");
}

}  // namespace holdfast::sheets
