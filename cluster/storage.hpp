#pragma once

#include <functional>
#include <memory>

#include "holdfast/config/settings.hpp"
#include "holdfast/persistence/data_folder.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast {

/// A node's data folder, and its connections to the ledger that the settings name.
struct storage {
  /// Creates or migrates the ledger if need be. Throws `storage_error` naming the cause.
  storage(const settings& options, const std::string& node_name);

  data_folder folder;
  /// The last to close, which for SQLite folds the log into the file.
  std::unique_ptr<sql::connection> writing;
  std::unique_ptr<sql::connection> looking_up;
  std::unique_ptr<sql::connection> indexing;
  std::unique_ptr<sql::connection> searching;
  std::unique_ptr<sql::connection> upkeep;
  std::unique_ptr<sql::connection> beating;

  /// Makes one more, from any thread.
  std::function<std::unique_ptr<sql::connection>()> connect_reader;
};

}  // namespace holdfast
