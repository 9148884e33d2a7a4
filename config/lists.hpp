#pragma once

#include "holdfast/config/toml_file.hpp"

namespace holdfast {

/// Reads `[[keys]]`, `[[callbacks]]` or `[[webhooks]]`. Returns false if `key` is none of these.
[[nodiscard]] bool read_list(const toml_file& file, const toml::key& key, const toml::node& node,
                             settings& values);

}  // namespace holdfast
