#include "holdfast/gateway/keyring.hpp"

namespace holdfast {
namespace {

bool has_right(key_role role, access_right needed) {
  if (role == key_role::admin) return true;
  switch (needed) {
    case access_right::none:
    case access_right::read: return true;
    case access_right::sell: return role == key_role::seller || role == key_role::shop;
    case access_right::fulfil: return role != key_role::reader;
    case access_right::keep_stock: return role == key_role::warehouse || role == key_role::shop;
    case access_right::administer: break;
  }
  return false;
}

}  // namespace

keyring::keyring(const std::vector<access_key>& keys) {
  for (const access_key& key : keys)
    holders_[key.sha256] = {key.role, std::make_shared<principal>(principal{key.name, key.channel})};
}

const key_holder* keyring::find(const std::string& sha256) const {
  static const key_holder anyone;
  if (holders_.empty()) return &anyone;
  const auto found = holders_.find(sha256);
  return found != holders_.end() ? &found->second : nullptr;
}

std::optional<problem> check_right(const key_holder* holder, access_right needed) {
  if (needed == access_right::none || (holder != nullptr && has_right(holder->role, needed)))
    return std::nullopt;
  if (holder == nullptr) return refusal(problem_code::unauthorized, "the access key is missing or unknown");
  return refusal(problem_code::forbidden, "the key '{}' has the role {}, which may not do this",
                 holder->who->name, key_role_names.text_of(holder->role));
}

}  // namespace holdfast
