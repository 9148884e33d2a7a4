#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "holdfast/cli/http_client.hpp"

namespace holdfast::sheets {

/// Paces the tries of one request, for a bounded time.
class retry_pace {
public:
  /// Waits a little longer each time. Throws with `trouble` once the time is up.
  void pause(std::string_view trouble);

private:
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::chrono::milliseconds pause_{10};
};

/// One connection to a node, for requests that are safe to send again.
class patient_client {
public:
  /// Unless the node `is_known` to be there, a first request that gets no answer fails at once: the address
  /// is more likely wrong than the node restarting.
  explicit patient_client(std::string url, bool is_known = false)
      : node_(std::move(url)), is_known_(is_known) {}

  /// The body of a success. Throws with the node's words otherwise.
  [[nodiscard]] boost::json::value ask(const std::string& method, const std::string& target,
                                       const std::string& body = {});

  /// The first answer that does not ask for another try, whatever its status.
  [[nodiscard]] cli::http_client::reply insist(const std::string& method, const std::string& target,
                                               const std::string& body = {});

private:
  cli::http_client node_;
  bool is_known_;
};

/// Of a success. Throws with the node's words otherwise.
[[nodiscard]] boost::json::value body_of(cli::http_client::reply answered);

/// The text of a field, or nothing if it is absent or null.
[[nodiscard]] std::string_view text_field(const boost::json::value& item, std::string_view field);

}  // namespace holdfast::sheets
