#include "holdfast/config/lists.hpp"

#include <algorithm>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/url/parse.hpp>

#include "holdfast/domain/journal/events.hpp"

namespace holdfast {
namespace {

/// Each has a thread, and a connection to the ledger.
constexpr std::size_t webhooks_max = 32;
constexpr std::size_t sha256_digits = 64;

/// One table of a list. No message shows a value that may be secret.
class entry_reader {
public:
  entry_reader(const toml_file& file, std::string_view list, const toml::table& table)
      : file_(file), section_(fmt::format("{}.", list)), table_(table) {}

  /// Reads `fields`, and refuses any name but theirs and `others`.
  void read(std::vector<setting_field> fields, std::initializer_list<std::string_view> others = {}) const {
    for (const auto& [key, node] : table_) {
      if (std::ranges::count(others, key.str()) == 0) file_.read_field(fields, section_, key, node);
    }
  }

  void require(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
      if (!table_.contains(name)) refuse(name, "is missing");
    }
  }

  [[noreturn]] void refuse(std::string_view name, std::string_view fault) const {
    const toml::node* given = table_.get(name);
    file_.fail(given != nullptr ? given->source() : table_.source(),
               fmt::format("{}{} {}", section_, name, fault));
  }

  /// The name must be there.
  [[nodiscard]] std::string text(std::string_view name) const {
    return file_.secret_at(fmt::format("{}{}", section_, name), *table_.get(name));
  }

  /// In lower case, from `sha256` or else from `key`.
  [[nodiscard]] std::string key_hash() const {
    if (!table_.contains("key")) {
      require({"sha256"});
      return boost::to_lower_copy(text("sha256"));
    }
    if (table_.contains("sha256")) refuse("key", "and keys.sha256 cannot both be given");
    if (!table_["key"].is_table())
      refuse("key", R"(must be { file = "PATH" } or { variable = "NAME" }; only its sha256 may stand here)");
    const std::string key = text("key");
    if (!std::ranges::all_of(key, [](char letter) { return letter > ' ' && letter <= '~'; }))
      refuse("key", "must be one word of ASCII: the key alone");
    return hash_of_key(key);
  }

  [[nodiscard]] signing_secret secret() const {
    const auto parsed = signing_secret::parse(text("secret"));
    if (!parsed) refuse("secret", "must be whsec_ followed by base64");
    return *parsed;
  }

  [[nodiscard]] signing_secret stripe_secret() const {
    const auto parsed = signing_secret::parse_stripe(text("secret"));
    if (!parsed) refuse("secret", "must be the endpoint's signing secret, which starts with whsec_");
    return *parsed;
  }

  /// Each must match one of `known`.
  [[nodiscard]] std::vector<std::string> types(const std::vector<std::string_view>& known) const {
    if (!table_.contains("types")) return {"*"};
    const toml::array* given = table_["types"].as_array();
    if (given == nullptr || !given->is_homogeneous<std::string>())
      refuse("types", "must be a list of at least one text; leave it out for all types");
    std::vector<std::string> patterns;
    for (const toml::node& each : *given) {
      const std::string& pattern = patterns.emplace_back(*each.as_string());
      if (std::ranges::none_of(known, [&](std::string_view type) { return is_type_match(pattern, type); }))
        refuse("types", fmt::format("has {:?}, which is none of {}", pattern, fmt::join(known, ", ")));
    }
    return patterns;
  }

  template <class Entry>
  void add(std::vector<Entry>& all, Entry entry) const {
    if (std::ranges::count(all, entry.name, &Entry::name) > 0)
      refuse("name", fmt::format("must be unique, but '{}' appears twice", entry.name));
    all.push_back(std::move(entry));
  }

private:
  const toml_file& file_;
  std::string section_;
  const toml::table& table_;
};

void read_key(const entry_reader& entry, settings& values) {
  std::string name;
  std::string role;
  std::string channel;
  entry.read({{"keys.name", &name},
              {.name = "keys.role",
               .target = &role,
               .choices = {key_role_names.texts.begin(), key_role_names.texts.end()}},
              {"keys.channel", &channel}},
             {"sha256", "key"});
  entry.require({"name", "role"});
  access_key key{name, key_role_names.parse(role).value(), entry.key_hash()};
  if (key.sha256.size() != sha256_digits ||
      key.sha256.find_first_not_of("0123456789abcdef") != std::string::npos)
    entry.refuse("sha256", "must be 64 hex digits: the hash of the key, not the key");
  if (key.sha256 == hash_of_key("")) entry.refuse("sha256", "is the hash of an empty key");
  if (std::ranges::count(values.keys, key.sha256, &access_key::sha256) > 0)
    entry.refuse("sha256", "is that of another key too");
  if (!channel.empty()) key.channel = channel;
  if (key.channel && key.role != key_role::seller) entry.refuse("channel", "is only for a seller");
  entry.add(values.keys, std::move(key));
}

void read_callback(const entry_reader& entry, settings& values) {
  callback_settings callback;
  std::string scheme;
  entry.read({{"callbacks.name", &callback.name},
              {.name = "callbacks.scheme", .target = &scheme, .choices = {"standard", "stripe"}}},
             {"secret", "types"});
  entry.require({"name", "secret"});
  const bool is_stripe = scheme == "stripe";
  if (is_stripe) callback.scheme = callback_scheme::stripe;
  callback.secret = is_stripe ? entry.stripe_secret() : entry.secret();
  const std::vector<std::string> patterns =
      is_stripe ? entry.types({"paid"}) : entry.types({"paid", "shipped"});
  const auto allows = [&](std::string_view type) {
    return std::ranges::any_of(patterns, [&](const std::string& each) { return is_type_match(each, type); });
  };
  callback.may_pay = allows("paid");
  callback.may_ship = allows("shipped");
  entry.add(values.callbacks, std::move(callback));
}

void read_webhook(const entry_reader& entry, settings& values) {
  webhook_settings hook;
  entry.read({{"webhooks.name", &hook.name},
              {"webhooks.ca", &hook.ca},
              {"webhooks.timeout_ms", &hook.timeout, 1, 600'000},
              {"webhooks.parallel", &hook.parallel, 1, 64},
              {.name = "webhooks.content_type",
               .target = &hook.content_type,
               .choices = {"application/json", "application/cloudevents+json"}}},
             {"url", "secret", "types"});
  entry.require({"url", "secret"});
  hook.url = entry.text("url");
  const auto url = boost::urls::parse_uri(hook.url);
  if (!url || (url->scheme() != "http" && url->scheme() != "https") || url->host().empty()) {
    entry.refuse("url",
                 "must start with http:// or https://, and have any special character percent-encoded");
  }
  if (values.webhooks.size() == webhooks_max)
    entry.refuse("url", fmt::format("is past the limit of {} webhooks", webhooks_max));
  if (!hook.ca.empty() && !exists(hook.ca)) entry.refuse("ca", "names no file");
  hook.secret = entry.secret();
  hook.types = entry.types(event_types());
  if (hook.name.empty()) {
    // A path may be a secret.
    hook.name =
        fmt::format("{}/{:.8}", std::string_view{url->encoded_host_and_port()}, hash_of_key(hook.url));
    const auto twins = std::ranges::count(values.webhooks, hook.url, &webhook_settings::url);
    if (twins > 0) hook.name += fmt::format("#{}", twins + 1);
  }
  entry.add(values.webhooks, std::move(hook));
}

}  // namespace

bool read_list(const toml_file& file, const toml::key& key, const toml::node& node, settings& values) {
  const auto read_entry = key == "keys"        ? read_key
                          : key == "callbacks" ? read_callback
                          : key == "webhooks"  ? read_webhook
                                               : nullptr;
  if (read_entry == nullptr) return false;
  const toml::array* entries = node.as_array();
  if (entries == nullptr || (!entries->empty() && !entries->is_array_of_tables())) {
    file.fail(key.source(),
              fmt::format("each of the {0} must start with [[{0}]], in double brackets", key.str()));
  }
  for (const toml::node& each : *entries) read_entry({file, key.str(), *each.as_table()}, values);
  return true;
}

}  // namespace holdfast
