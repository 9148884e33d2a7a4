#include "holdfast/cli/sheets/headers.hpp"

#include <cctype>

#include <boost/algorithm/string/erase.hpp>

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

std::vector<std::size_t> header_names::called(std::string_view wanted) const {
  std::vector<std::size_t> exact;
  for (std::size_t at = 0; at < cells_.size(); ++at)
    if (!wanted.empty() && cells_[at] == wanted) exact.push_back(at);
  return exact.empty() ? among(header_key(std::string{wanted})) : exact;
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
