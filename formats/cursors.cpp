#include "holdfast/formats/cursors.hpp"

#include <vector>

#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/core.h>

#include "holdfast/base/numbers.hpp"

namespace holdfast {

std::string to_text(const bookmark& mark) {
  return fmt::format("{}-{}", mark.entry, mark.seal.value());
}

std::optional<bookmark> parse_bookmark(std::string_view text) {
  const std::size_t dash = text.find('-');
  const auto entry = parse_number<position>(text.substr(0, dash));
  if (!entry) return std::nullopt;
  if (dash == std::string_view::npos) return bookmark{*entry};
  const auto seal = parse_number<std::uint64_t>(text.substr(dash + 1));
  return seal ? std::optional{bookmark{*entry, seal}} : std::nullopt;
}

// Five parts between dots: the bookmark and time of each of two moments, and a name in hexadecimal.

std::string to_text(const availability_cursor& cursor) {
  std::string text;
  for (const auto& each : {cursor.from, cursor.until})
    text += each ? fmt::format("{}.{}.", to_text(each->mark), each->time.time_since_epoch().count()) : "..";
  return text + boost::algorithm::hex_lower(cursor.after.text());
}

std::optional<availability_cursor> parse_availability_cursor(std::string_view text) {
  std::vector<std::string> parts;
  boost::algorithm::split(parts, text, [](char letter) { return letter == '.'; });
  if (parts.size() != 5) return std::nullopt;
  availability_cursor cursor;
  for (std::size_t at = 0; auto* moment : {&cursor.from, &cursor.until}) {
    const std::string& mark_text = parts[at++];
    const std::string& time_text = parts[at++];
    if (mark_text.empty() && time_text.empty()) continue;
    const std::optional<bookmark> mark = parse_bookmark(mark_text);
    const auto time = parse_number<millis::rep>(time_text);
    if (!mark || !mark->seal || !time || *time < 0 || *time == std::numeric_limits<millis::rep>::max())
      return std::nullopt;
    *moment = availability_cursor::moment{*mark, instant{millis{*time}}};
  }
  try {
    cursor.after = boost::algorithm::unhex(parts.back());
  } catch (const boost::algorithm::hex_decode_error&) {
    return std::nullopt;
  }
  return cursor;
}

}  // namespace holdfast
