#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "holdfast/base/enum_names.hpp"
#include "holdfast/base/time.hpp"
#include "holdfast/config/endpoint.hpp"
#include "holdfast/domain/names.hpp"
#include "holdfast/formats/secrets.hpp"

namespace holdfast {

// The settings for the systems around a node: who may call it, and whom it tells.

enum class key_role : std::uint8_t { reader, seller, warehouse, admin, shop };

inline constexpr enum_names<key_role, 5> key_role_names{{"reader", "seller", "warehouse", "admin", "shop"}};

struct access_key {
  key_name name;
  key_role role = key_role::reader;
  /// Of the key's text, in lower-case hex.
  std::string sha256;
  /// Only for a seller.
  std::optional<channel_name> channel;
};

/// How a sender signs, and what it sends.
enum class callback_scheme : std::uint8_t { standard, stripe };

/// A sender of signed notices.
struct callback_settings {
  std::string name;
  signing_secret secret;
  bool may_pay = true;
  bool may_ship = true;
  callback_scheme scheme = callback_scheme::standard;
};

struct webhook_settings {
  /// What the ledger keeps its place under.
  std::string name;
  /// It may hold a password, so it is never shown.
  std::string url;
  signing_secret secret;
  /// Each is a type, or the start of some followed by a star.
  std::vector<std::string> types{"*"};
  /// A PEM file of the CAs to trust, instead of the system's.
  std::filesystem::path ca;
  millis timeout{15'000};
  /// How many events may be on their way, or waiting for another try, at once.
  std::int64_t parallel = 8;
  std::string content_type = "application/json";
};

struct redis_address {
  /// For a Redis Cluster, some of its nodes.
  std::vector<endpoint> seeds;
  std::string user;
  std::string password;
  std::int64_t database = 0;

  friend bool operator==(const redis_address&, const redis_address&) = default;
};

/// Reads redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or several with commas between them.
[[nodiscard]] std::optional<redis_address> parse_redis_address(std::string_view text);

/// PEM files.
struct tls_identity {
  std::filesystem::path certificate;
  std::filesystem::path key;

  [[nodiscard]] bool is_set() const { return !certificate.empty() || !key.empty(); }
};

}  // namespace holdfast
