#include "holdfast/config/toml_file.hpp"

#include <algorithm>

#include "holdfast/config/load.hpp"

namespace holdfast {

toml_file::toml_file(std::filesystem::path file) : file_(std::move(file)) {
  constexpr std::uintmax_t file_bytes_max = std::uintmax_t{4} << 20;
  std::error_code failure;
  const std::uintmax_t size = file_size(file_, failure);
  if (failure) throw config_error{fmt::format("cannot read {}: {}", file_.string(), failure.message())};
  if (size > file_bytes_max)
    throw config_error{fmt::format("{} has {} bytes; the limit is {}", file_.string(), size, file_bytes_max)};
  try {
    root_ = toml::parse_file(file_.string());
  } catch (const toml::parse_error& error) {
    fail(error.source(), error.description());
  }
}

void toml_file::fail(const toml::source_region& where, std::string_view cause) const {
  throw config_error{fmt::format("{}, line {}: {}", file_.string(), where.begin.line, cause)};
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
  const auto fault = value ? field->assign(*value) : "must be a single text, number or boolean";
  if (fault) fail(key.source(), fmt::format("{} {}", name, *fault));
  // A service's working folder is an accident; the file's is not.
  if (const auto* path = std::get_if<std::filesystem::path*>(&field->target))
    **path = file_.parent_path() / **path;
}

}  // namespace holdfast
