#include "holdfast/cli/setting_warnings.hpp"

#include <set>

#include <spdlog/spdlog.h>
#include <unistd.h>

namespace holdfast::cli {
namespace {

void note_unread_variables(const std::set<std::string>& read, std::vector<std::string>& warnings) {
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    const std::string name{assignment.substr(0, assignment.find('='))};
    if (!name.starts_with("HOLDFAST_")) continue;
    if (!read.contains(name)) {
      warnings.push_back(fmt::format("the variable {:?} is no setting, and is ignored", name));
    } else if (assignment.size() == name.size() + 1) {
      warnings.push_back(fmt::format("the variable {:?} is empty, and is ignored", name));
    }
  }
}

void note_short_secrets(const auto& signers, std::vector<std::string>& warnings) {
  for (const auto& each : signers) {
    if (!each.secret.is_short()) continue;
    warnings.push_back(
        fmt::format("the secret of {:?} has fewer than 24 bytes, and may be guessed", each.name));
  }
}

}  // namespace

void reviewed_settings::log_warnings() const {
  for (const std::string& warning : warnings) spdlog::warn("{}", warning);
}

reviewed_settings review_settings(const setting_sources& sources) {
  // The command line reads the first, and the commands that call a node the others.
  std::set<std::string> read{"HOLDFAST_CONFIG", "HOLDFAST_URL", "HOLDFAST_KEY", "HOLDFAST_KEY_FILE",
                             "HOLDFAST_CA"};
  setting_sources watched = sources;
  watched.variable = [&](const char* name) {
    read.emplace(name);
    return sources.variable ? sources.variable(name) : nullptr;
  };
  reviewed_settings reviewed{load_settings(watched)};
  note_unread_variables(read, reviewed.warnings);
  note_short_secrets(reviewed.values.webhooks, reviewed.warnings);
  note_short_secrets(reviewed.values.callbacks, reviewed.warnings);
  return reviewed;
}

settings load_and_warn(const setting_sources& sources) {
  reviewed_settings reviewed = review_settings(sources);
  reviewed.log_warnings();
  return std::move(reviewed.values);
}

}  // namespace holdfast::cli
