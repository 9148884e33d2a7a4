#include "holdfast/formats/base64.hpp"

#include <algorithm>

#include <openssl/evp.h>

namespace holdfast {

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  return text;
}

std::optional<std::string> parse_base64(std::string_view text) {
  std::string padded{text.substr(0, text.find_last_not_of('=') + 1)};
  if (padded.size() % 4 == 1 || padded.find_first_of("= \t\r\n") != std::string::npos) return std::nullopt;

  // OpenSSL wants the padding, and counts it as zero bytes.
  const std::size_t length = padded.size() * 3 / 4;
  padded.resize((padded.size() + 3) / 4 * 4, '=');
  std::string bytes(padded.size(), '\0');
  if (EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(padded.data()),
                      static_cast<int>(padded.size())) < 0) {
    return std::nullopt;
  }
  bytes.resize(length);
  return bytes;
}

}  // namespace holdfast
