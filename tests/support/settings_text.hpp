#pragma once

#include "holdfast/cli/temporary_folder.hpp"
#include "holdfast/config/load.hpp"
#include "support/vocabulary.hpp"

namespace holdfast::testing {

inline settings load_text(const std::string& toml, setting_sources sources = {}) {
  const cli::temporary_folder folder;
  sources.file = folder.path() / "holdfast.toml";
  write_file(*sources.file, toml);
  return load_settings(sources);
}

}  // namespace holdfast::testing
