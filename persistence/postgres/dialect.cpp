#include "holdfast/persistence/postgres/dialect.hpp"

#include <cctype>
#include <vector>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

namespace holdfast::postgres {
namespace {

std::string numbered(std::string_view prefix, std::size_t after, std::size_t last) {
  std::vector<std::string> names;
  while (after < last) names.push_back(fmt::format("{}{}", prefix, ++after));
  return fmt::to_string(fmt::join(names, ", "));
}

}  // namespace

std::string translate_statement(std::string_view statement, std::size_t first_array, std::size_t count) {
  std::string text{statement};
  boost::replace_first(
      text, "?*",
      fmt::format("SELECT * FROM unnest({}) AS given ({})", numbered("$", first_array, count),
                  numbered("column", 0, count - first_array)));
  int unnumbered = 0;
  for (std::size_t at = text.find('?'); at != std::string::npos; at = text.find('?', at)) {
    text.replace(at, 1, std::isdigit(text[at + 1]) != 0 ? "$" : fmt::format("${}", ++unnumbered));
  }
  return text;
}

std::string translate_script(std::string script) {
  boost::replace_all(script, " INTEGER", " BIGINT");
  // Names are compared and sorted byte for byte, whatever the database's locale.
  boost::replace_all(script, " TEXT", " TEXT COLLATE \"C\"");
  boost::replace_all(script, " BLOB", " BYTEA");
  boost::replace_all(script, " WITHOUT ROWID", "");
  return script;
}

}  // namespace holdfast::postgres
