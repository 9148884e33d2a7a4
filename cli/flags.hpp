#pragma once

#include <optional>
#include <string>

#include <CLI/CLI.hpp>

#include "holdfast/config/settings.hpp"

// The flags that several subcommands have.

namespace holdfast::cli {

inline void add_node_flag(CLI::App& subcommand, std::string& url) {
  url = "http://" + to_text(settings{}.http);
  subcommand.add_option("--url", url, "The node's HTTP listener")
      ->envname("HOLDFAST_URL")
      ->capture_default_str();
  subcommand.footer(
      "The access key, if the node needs one, is taken from HOLDFAST_KEY or HOLDFAST_KEY_FILE.");
}

inline void add_archive_flag(CLI::App& subcommand, std::string& folder, const std::string& meaning) {
  subcommand.add_option("--archive", folder, meaning)
      ->check(CLI::ExistingDirectory.description(""))
      ->type_name("FOLDER");
}

/// For one end of a period, where a date can stand for its first moment in UTC.
inline CLI::Option* add_time_flag(CLI::App& subcommand, const std::string& flag, std::optional<instant>& time,
                                  const std::string& meaning) {
  const auto assign = [flag, &time](const std::string& text) {
    time = parse_time(text.find(':') == std::string::npos ? text + "T00:00:00Z" : text);
    if (!time)
      throw CLI::ValidationError{flag, "give a date, as 2026-06-18, or a time, as 2026-06-18T08:00:00+08:00"};
  };
  return subcommand.add_option_function<std::string>(flag, assign, meaning + ", or this date in UTC")
      ->type_name("TIME");
}

}  // namespace holdfast::cli
