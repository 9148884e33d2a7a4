#include "holdfast/base/time.hpp"

#include <algorithm>
#include <regex>

#include <fmt/compile.h>

namespace holdfast {

std::string format_time(instant moment) {
  const auto midnight = std::chrono::floor<std::chrono::days>(moment);
  const std::chrono::year_month_day date{midnight};
  const std::chrono::hh_mm_ss time{moment - midnight};
  return fmt::format(FMT_COMPILE("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z"), int{date.year()},
                     unsigned{date.month()}, unsigned{date.day()}, time.hours().count(),
                     time.minutes().count(), time.seconds().count(), time.subseconds().count());
}

// The usual parsers take forms that RFC 3339 forbids, and refuse long fractions that it allows.
std::optional<instant> parse_time(std::string_view text) {
  static const std::regex grammar{R"((\d{4})-(\d\d)-(\d\d)[Tt ]([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60))"
                                  R"((?:\.(\d+))?(?:[Zz]|([+-])([01]\d|2[0-3]):([0-5]\d)))"};
  constexpr std::size_t length_max = 64;
  std::match_results<std::string_view::const_iterator> parts;
  if (text.size() > length_max || !std::regex_match(text.begin(), text.end(), parts, grammar)) {
    return std::nullopt;
  }
  using namespace std::chrono;
  const auto number = [&](int group) { return parts[group].matched ? std::stoi(parts.str(group)) : 0; };
  const year_month_day date = year{number(1)} / number(2) / number(3);
  if (!date.ok()) return std::nullopt;

  const millis fraction{std::stoi((parts.str(7) + "000").substr(0, 3))};
  const minutes offset = hours{number(9)} + minutes{number(10)};
  const instant moment = sys_days{date} + hours{number(4)} + minutes{number(5)} + seconds{number(6)} +
                         fraction - (parts[8] == '-' ? -offset : offset);
  // An offset can carry the last day of 9999, which often stands for "never", out of what can be written
  // back.
  return std::clamp<instant>(moment, sys_days{year{0} / 1 / 1}, sys_days{year{10'000} / 1 / 1} - millis{1});
}

}  // namespace holdfast
