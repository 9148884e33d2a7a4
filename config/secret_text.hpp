#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

namespace holdfast {

// Text that may be secret, from a file or a variable. No fault quotes the text, nor the name of a file, since
// a secret is easily put where that name belongs.

/// As `std::getenv`.
using variable_lookup = std::function<const char*(const char*)>;

/// The fault is in words that follow a setting's name.
using text_or_fault = tl::expected<std::string, std::string>;

/// Without a byte order mark. The file may be a pipe.
[[nodiscard]] text_or_fault read_text(const std::filesystem::path& file);

/// The one line of `text`, without the white space around it.
[[nodiscard]] text_or_fault only_line(std::string_view text);

struct variable_text {
  /// The variable that was set.
  std::string origin;
  std::string text;
  /// Where relative paths in the text start.
  std::filesystem::path folder;
};

/// The variable `name`, or the file that `name`_FILE names. An empty variable counts as absent. Throws
/// `config_error`.
[[nodiscard]] std::optional<variable_text> variable_or_file(const variable_lookup& variable,
                                                            const std::string& name);

/// The same, for a secret of one line.
[[nodiscard]] std::optional<variable_text> secret_variable(const variable_lookup& variable,
                                                           const std::string& name);

/// Empty if it is not set.
[[nodiscard]] std::string value_of(const variable_lookup& variable, const std::string& name);

}  // namespace holdfast
