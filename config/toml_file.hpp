#pragma once

#include <filesystem>

#include <toml++/toml.h>

#include "holdfast/config/fields.hpp"
#include "holdfast/config/secret_text.hpp"

namespace holdfast {

/// A file of settings, or a variable that holds some. Everything throws `config_error`, with the line.
class toml_file {
public:
  toml_file(const std::filesystem::path& file, variable_lookup variable);
  toml_file(const variable_text& given, variable_lookup variable);

  [[nodiscard]] const toml::table& root() const { return root_; }

  [[noreturn]] void fail(const toml::source_region& where, std::string_view cause) const;

  [[nodiscard]] const toml::table& table_at(const toml::key& key, const toml::node& node) const;

  /// Text in quotes, or what `{ file = "PATH" }` or `{ variable = "NAME" }` refers to.
  [[nodiscard]] std::string secret_at(std::string_view name, const toml::node& node) const;

  /// Stores a value in the one of `fields` that is named `section` and `key`.
  void read_field(const std::vector<setting_field>& fields, std::string_view section, const toml::key& key,
                  const toml::node& node) const;

private:
  [[nodiscard]] text_or_fault follow(const toml::node& reference) const;

  std::string origin_;
  std::filesystem::path folder_;
  variable_lookup variable_;
  toml::table root_;
};

}  // namespace holdfast
