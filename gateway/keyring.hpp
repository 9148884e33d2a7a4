#pragma once

#include <map>
#include <optional>

#include "holdfast/config/integrations.hpp"
#include "holdfast/domain/commands/commands.hpp"

namespace holdfast {

struct key_holder {
  key_role role = key_role::admin;
  /// Null on a node without keys.
  principal_ptr who;
};

/// The keys that open the listeners. With none, every caller is an admin.
class keyring {
public:
  explicit keyring(const std::vector<access_key>& keys);

  [[nodiscard]] bool is_empty() const { return holders_.empty(); }

  /// `sha256` is empty for a caller that has shown no key. The result is null if the key opens nothing.
  [[nodiscard]] const key_holder* find(const std::string& sha256) const;

private:
  std::map<std::string, key_holder> holders_;
};

/// `holder` may be null.
[[nodiscard]] std::optional<problem> check_right(const key_holder* holder, access_right needed);

}  // namespace holdfast
