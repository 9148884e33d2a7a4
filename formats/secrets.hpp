#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace holdfast {

/// A new access key, with 256 random bits.
[[nodiscard]] std::string make_access_key();

/// SHA-256 in lower-case hex. A key is random, so a slow hash would add nothing.
[[nodiscard]] std::string hash_of_key(std::string_view key);

/// What signs messages by the Standard Webhooks specification, or as Stripe does.
class signing_secret {
public:
  /// Reads "whsec_" and base64. The prefix may be left out.
  [[nodiscard]] static std::optional<signing_secret> parse(std::string_view text);

  /// Stripe's looks the same, but is not decoded: all of its text is the key.
  [[nodiscard]] static std::optional<signing_secret> parse_stripe(std::string_view text);

  /// The specification asks for at least 24 bytes, but the other side may have chosen it.
  [[nodiscard]] bool is_short() const { return bytes_.size() < 24; }

  /// The header `webhook-signature`. `timestamp` is in seconds since 1970.
  [[nodiscard]] std::string sign(std::string_view id, std::int64_t timestamp, std::string_view body) const;

  /// Whether one of the header's signatures, which have spaces between them, is this secret's.
  [[nodiscard]] bool has_signed(std::string_view id, std::int64_t timestamp, std::string_view body,
                                std::string_view signatures) const;

  /// Whether one of `signatures`, which are in hex, is this secret's.
  [[nodiscard]] bool has_signed_as_stripe(std::int64_t timestamp, std::string_view body,
                                          const std::vector<std::string>& signatures) const;

private:
  std::string bytes_;
};

}  // namespace holdfast
