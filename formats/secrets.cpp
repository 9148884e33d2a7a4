#include "holdfast/formats/secrets.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <vector>

#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "holdfast/formats/base64.hpp"

namespace holdfast {
namespace {

using digest_bytes = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

constexpr std::string_view secret_prefix = "whsec_";

const unsigned char* as_bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string in_hex(const digest_bytes& bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

digest_bytes hmac_of(std::string_view key, std::string_view content) {
  digest_bytes code{};
  if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), as_bytes(content), content.size(),
           code.data(), nullptr) == nullptr) {
    throw std::runtime_error{"cannot compute a signature"};
  }
  return code;
}

/// Its time does not tell how much of a signature is right.
bool is_among(const std::string& expected, const std::vector<std::string>& given) {
  return std::ranges::any_of(given, [&](const std::string& each) {
    return each.size() == expected.size() && CRYPTO_memcmp(each.data(), expected.data(), each.size()) == 0;
  });
}

}  // namespace

std::string make_access_key() {
  digest_bytes random{};
  if (RAND_priv_bytes(random.data(), random.size()) != 1)
    throw std::runtime_error{"there are no random bytes"};
  return "hf_" + in_hex(random);
}

std::string hash_of_key(std::string_view key) {
  digest_bytes hash{};
  SHA256(as_bytes(key), key.size(), hash.data());
  return in_hex(hash);
}

std::optional<signing_secret> signing_secret::parse(std::string_view text) {
  std::optional<std::string> bytes =
      parse_base64(text.substr(text.starts_with(secret_prefix) ? secret_prefix.size() : 0));
  if (!bytes || bytes->empty()) return std::nullopt;
  signing_secret secret;
  secret.bytes_ = std::move(*bytes);
  return secret;
}

std::optional<signing_secret> signing_secret::parse_stripe(std::string_view text) {
  if (!text.starts_with(secret_prefix) || text == secret_prefix ||
      text.find_first_of(" \t\r\n") != std::string_view::npos) {
    return std::nullopt;
  }
  signing_secret secret;
  secret.bytes_ = text;
  return secret;
}

std::string signing_secret::sign(std::string_view id, std::int64_t timestamp, std::string_view body) const {
  const digest_bytes code = hmac_of(bytes_, fmt::format("{}.{}.{}", id, timestamp, body));
  return "v1," + to_base64({reinterpret_cast<const char*>(code.data()), code.size()});
}

bool signing_secret::has_signed(std::string_view id, std::int64_t timestamp, std::string_view body,
                                std::string_view signatures) const {
  std::vector<std::string> given;
  boost::split(given, signatures, [](char letter) { return letter == ' '; });
  return is_among(sign(id, timestamp, body), given);
}

bool signing_secret::has_signed_as_stripe(std::int64_t timestamp, std::string_view body,
                                          const std::vector<std::string>& signatures) const {
  return is_among(in_hex(hmac_of(bytes_, fmt::format("{}.{}", timestamp, body))), signatures);
}

}  // namespace holdfast
