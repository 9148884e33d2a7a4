#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include "holdfast/config/settings.hpp"

namespace holdfast {

/// Names the setting, where it came from, and what is wrong with it.
class config_error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Flags beat variables, which beat the file.
struct setting_sources {
  std::optional<std::filesystem::path> file;
  /// Looks up a variable, as `std::getenv` does. `limits.wait_ms` is `HOLDFAST_LIMITS_WAIT_MS`.
  /// Every variable that could have an effect is looked up, even if a flag beats it.
  std::function<const char*(const char*)> variable;
  /// By the setting's name in the file.
  std::map<std::string, std::string, std::less<>> flags;
};

/// Throws `config_error`.
[[nodiscard]] settings load_settings(const setting_sources& sources);

}  // namespace holdfast
