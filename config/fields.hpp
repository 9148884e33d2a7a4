#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "holdfast/config/settings.hpp"

namespace holdfast {

/// A value as the file has it. Flags and variables give text.
using setting_value = std::variant<std::string, std::int64_t, double, bool>;

/// One setting: its name in the file, where its value goes, and the range of a number.
struct setting_field {
  std::string_view name;
  std::variant<std::string*, std::filesystem::path*, endpoint*, std::optional<endpoint>*,
               std::optional<postgres_url>*, std::optional<redis_address>*, std::int64_t*, millis*, double*,
               bool*>
      target;
  double least = 0;
  double most = 0;
  /// The values that a text may have, if not any name.
  std::vector<std::string_view> choices;
  /// Whether an endpoint may be "off".
  bool may_be_off = false;

  [[nodiscard]] bool is_secret() const {
    return std::holds_alternative<std::optional<postgres_url>*>(target) ||
           std::holds_alternative<std::optional<redis_address>*>(target);
  }

  /// Stores `value`, or says in words that follow the setting's name what it must be instead.
  [[nodiscard]] std::optional<std::string> assign(const setting_value& value) const;
};

/// Every setting that has one value, pointing into `values`.
[[nodiscard]] std::vector<setting_field> fields_of(settings& values);

}  // namespace holdfast
