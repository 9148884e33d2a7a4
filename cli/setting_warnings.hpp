#pragma once

#include <string>
#include <vector>

#include "holdfast/config/load.hpp"

namespace holdfast::cli {

struct reviewed_settings {
  settings values;
  /// What is allowed, but is most likely a mistake.
  std::vector<std::string> warnings;

  void log_warnings() const;
};

/// Loads the settings, and looks through this process's environment for `HOLDFAST_` variables that nothing
/// reads. Throws `config_error`.
[[nodiscard]] reviewed_settings review_settings(const setting_sources& sources);

/// The same, and logs the warnings at once.
[[nodiscard]] settings load_and_warn(const setting_sources& sources);

}  // namespace holdfast::cli
