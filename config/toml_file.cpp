#include "holdfast/config/toml_file.hpp"

#include <algorithm>

#include "holdfast/config/load.hpp"

namespace holdfast {

toml_file::toml_file(const std::filesystem::path& file, variable_lookup variable)
    : origin_(file.string()), folder_(file.parent_path()), variable_(std::move(variable)) {
  constexpr std::uintmax_t file_bytes_max = std::uintmax_t{4} << 20;
  std::error_code failure;
  const std::uintmax_t size = file_size(file, failure);
  if (failure) throw config_error{fmt::format("cannot read {}: {}", origin_, failure.message())};
  if (size > file_bytes_max)
    throw config_error{fmt::format("{} has {} bytes; the limit is {}", origin_, size, file_bytes_max)};
  try {
    root_ = toml::parse_file(origin_);
  } catch (const toml::parse_error& error) {
    fail(error.source(), error.description());
  }
}

toml_file::toml_file(const variable_text& given, variable_lookup variable)
    : origin_(given.origin), folder_(given.folder), variable_(std::move(variable)) {
  try {
    root_ = toml::parse(given.text);
  } catch (const toml::parse_error& error) {
    // The parser's own words may quote the text, which may be a bare secret.
    fail(error.source(), "this must be TOML, as in the settings file");
  }
}

void toml_file::fail(const toml::source_region& where, std::string_view cause) const {
  throw config_error{fmt::format("{}, line {}: {}", origin_, where.begin.line, cause)};
}

text_or_fault toml_file::follow(const toml::node& reference) const {
  const toml::table* table = reference.as_table();
  if (table != nullptr && table->size() == 1) {
    if (const auto file = (*table)["file"].value_exact<std::string>())
      return read_text(folder_ / *file).and_then(only_line);
    if (const auto name = (*table)["variable"].value_exact<std::string>()) {
      const std::string text = value_of(variable_, *name);
      if (text.empty()) return tl::unexpected<std::string>{"names a variable that is not set"};
      return only_line(text);
    }
  }
  return tl::unexpected<std::string>{R"(must be text in quotes, { file = "PATH" } or { variable = "NAME" })"};
}

std::string toml_file::secret_at(std::string_view name, const toml::node& node) const {
  if (const auto literal = node.value_exact<std::string>()) return *literal;
  const text_or_fault text = follow(node);
  if (!text) fail(node.source(), fmt::format("{} {}", name, text.error()));
  return *text;
}

const toml::table& toml_file::table_at(const toml::key& key, const toml::node& node) const {
  if (!node.is_table()) fail(key.source(), fmt::format("{} must be a table", key.str()));
  return *node.as_table();
}

void toml_file::read_field(const std::vector<setting_field>& fields, std::string_view section,
                           const toml::key& key, const toml::node& node) const {
  const std::string name = fmt::format("{}{}", section, key.str());
  const auto field = std::ranges::find(fields, name, &setting_field::name);
  if (field == fields.end()) fail(key.source(), fmt::format("there is no setting '{}'", name));

  std::optional<setting_value> value;
  node.visit([&]<class Node>(const Node& typed) {
    if constexpr (toml::is_string<Node> || toml::is_number<Node> || toml::is_boolean<Node>) value = *typed;
  });
  if (field->is_secret() && node.is_table()) value = secret_at(name, node);
  const auto fault = value ? field->assign(*value) : "must be a single text, number or boolean";
  if (fault) fail(key.source(), fmt::format("{} {}", name, *fault));
  // A service's working folder is an accident; the file's is not.
  if (const auto* path = std::get_if<std::filesystem::path*>(&field->target)) **path = folder_ / **path;
}

}  // namespace holdfast
