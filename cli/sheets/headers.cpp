#include "holdfast/cli/sheets/headers.hpp"

#include <algorithm>
#include <cctype>

#include <boost/algorithm/string/erase.hpp>

#include "holdfast/base/numbers.hpp"
#include "holdfast/cli/sheets/terminal.hpp"

namespace holdfast::sheets {
namespace {

constexpr std::size_t listed_headers_max = 100;

std::string header_key(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  for (const char* noise :
       {"\u00a0", "\u3000", "(pcs)", "(units)", "(ea)", "(each)", "(件)", "（件）", "（", "）"})
    boost::erase_all(text, noise);
  // The question mark stays: WooCommerce's "In stock?" is no quantity.
  std::erase_if(text, [](unsigned char letter) {
    return letter != '?' && (std::ispunct(letter) != 0 || std::isspace(letter) != 0);
  });
  return text;
}

}  // namespace

header_names::header_names(const std::vector<std::string>& cells) : cells_(cells) {
  for (const std::string& cell : cells) keys_.push_back(header_key(cell));
}

std::vector<std::size_t> header_names::among(std::string_view keys) const {
  const std::string spaced = fmt::format(" {} ", keys);
  std::vector<std::size_t> columns;
  for (std::size_t at = 0; at < keys_.size(); ++at)
    if (!keys_[at].empty() && spaced.find(" " + keys_[at] + " ") != std::string::npos) columns.push_back(at);
  return columns;
}

std::optional<std::size_t> header_names::first(std::string_view keys) const {
  const std::vector<std::size_t> columns = among(keys);
  return columns.empty() ? std::nullopt : std::optional{columns.front()};
}

bool header_names::is(std::size_t column, std::string_view keys) const {
  return std::ranges::count(among(keys), column) > 0;
}

std::vector<std::size_t> header_names::containing(std::string_view word) const {
  std::vector<std::size_t> columns;
  for (std::size_t at = 0; at < keys_.size(); ++at)
    if (keys_[at].find(word) != std::string::npos) columns.push_back(at);
  return columns;
}

std::vector<std::size_t> header_names::called(std::string_view wanted) const {
  std::vector<std::size_t> exact;
  for (std::size_t at = 0; at < cells_.size(); ++at)
    if (!wanted.empty() && cells_[at] == wanted) exact.push_back(at);
  if (!exact.empty()) return exact;
  if (!is_column_number(wanted)) return among(header_key(std::string{wanted}));
  const std::size_t number = parse_number<std::size_t>(wanted.substr(1)).value();
  return number >= 1 && number <= cells_.size() ? std::vector{number - 1} : std::vector<std::size_t>{};
}

bool is_column_number(std::string_view wanted) {
  return wanted.starts_with('#') && parse_number<std::size_t>(wanted.substr(1));
}

std::string header_listing(const std::vector<std::string>& cells) {
  std::vector<std::string> names;
  for (const std::string& cell : cells)
    if (!cell.empty()) names.push_back(shown(cell));
  if (names.size() > listed_headers_max) {
    names.resize(listed_headers_max);
    names.emplace_back("...");
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace holdfast::sheets
