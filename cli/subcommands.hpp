#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "holdfast/config/load.hpp"

namespace holdfast::cli {

// Each returns the program's exit status, or throws what is to be told to the user.

/// It reads `sources` again at each SIGHUP.
[[nodiscard]] int run_serve(const setting_sources& sources);

/// With `is_settings_only`, it leaves out this machine's addresses, the data folder and the ledger.
[[nodiscard]] int run_check_config(const setting_sources& sources, bool is_settings_only);

struct key_options {
  std::string name = "shop";
  std::string role = "seller";
  std::optional<std::string> channel;
  bool as_json = false;
};

[[nodiscard]] int run_key(const key_options& options);

struct stock_options {
  std::string url;
  std::vector<std::string> skus;
  std::vector<std::string> warehouses;
  std::optional<std::string> channel;
  bool as_json = false;
};

[[nodiscard]] int run_stock(const stock_options& options);

struct explain_options {
  std::string url;
  std::optional<std::string> sku;
  std::optional<std::string> reservation;
  std::optional<instant> since;
  std::optional<std::int64_t> limit;
  bool as_json = false;

  /// The most movements of a SKU to show, and the most holders and waiters.
  [[nodiscard]] std::int64_t rows() const { return limit.value_or(since ? 10'000 : 50); }
};

[[nodiscard]] int run_explain(const explain_options& options);

[[nodiscard]] int run_backup(const settings& options, const std::filesystem::path& copy);

/// `archive` is the folder of the history that has left the ledger, or empty.
[[nodiscard]] int run_audit(const settings& options, const std::filesystem::path& archive = {});

struct archive_options {
  std::string url;
  std::optional<instant> before;
  std::string folder;
};

[[nodiscard]] int run_archive(const archive_options& options);

[[nodiscard]] int run_migrate(const std::filesystem::path& data, const postgres_url& to);

struct demo_options {
  std::int64_t buyers = 50'000;
  std::int64_t units = 500;
  std::int64_t connections = 32;
  bool keeps_selling = false;
};

[[nodiscard]] int run_demo(const demo_options& options);

struct drill_options {
  std::optional<postgres_url> ledger;
  std::int64_t buyers = 6'000;
  std::int64_t units = 4'000;
};

[[nodiscard]] int run_drill(const drill_options& options);

/// With commas between the thousands, whatever the locale.
[[nodiscard]] inline std::string grouped(std::int64_t number) {
  return fmt::format("{}", fmt::group_digits(number));
}

}  // namespace holdfast::cli
