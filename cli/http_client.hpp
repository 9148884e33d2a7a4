#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

namespace holdfast::cli {

struct client_login {
  std::string key;
  /// A PEM file of the CA that signed the listener's certificate, if the system does not know it.
  std::string ca;

  /// `HOLDFAST_KEY` or `HOLDFAST_KEY_FILE`, and `HOLDFAST_CA`. A flag would show the key to every user of the
  /// machine.
  [[nodiscard]] static client_login from_environment();
};

/// A blocking client of a node's HTTP listener, on one connection.
class http_client {
public:
  struct reply {
    long status = 0;
    boost::json::value body;
  };

  explicit http_client(std::string base_url, std::chrono::milliseconds timeout = std::chrono::seconds{30},
                       client_login login = client_login::from_environment());

  /// Throws `std::runtime_error` if no answer in JSON comes back.
  [[nodiscard]] reply call(const std::string& method, const std::string& target,
                           const std::string& body = {});

  /// Also throws, with the node's own words, unless the answer is a success.
  boost::json::value require(const std::string& method, const std::string& target,
                             const std::string& body = {});

private:
  struct closer {
    void operator()(void* handle) const;
  };

  std::string base_url_;
  std::chrono::milliseconds timeout_;
  client_login login_;
  std::unique_ptr<void, closer> handle_;
};

[[nodiscard]] std::string percent_encoded(std::string_view text);

}  // namespace holdfast::cli
