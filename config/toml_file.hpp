#pragma once

#include <filesystem>

#include <toml++/toml.h>

#include "holdfast/config/fields.hpp"

namespace holdfast {

/// A file of settings. Everything throws `config_error`, with the line.
class toml_file {
public:
  explicit toml_file(std::filesystem::path file);

  [[nodiscard]] const toml::table& root() const { return root_; }

  [[noreturn]] void fail(const toml::source_region& where, std::string_view cause) const;

  [[nodiscard]] const toml::table& table_at(const toml::key& key, const toml::node& node) const;

  /// Stores a value in the one of `fields` that is named `section` and `key`.
  void read_field(const std::vector<setting_field>& fields, std::string_view section, const toml::key& key,
                  const toml::node& node) const;

private:
  std::filesystem::path file_;
  toml::table root_;
};

}  // namespace holdfast
