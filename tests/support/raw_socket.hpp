#pragma once

#include <string>
#include <string_view>

#include "holdfast/config/endpoint.hpp"

namespace holdfast::testing {

/// A loopback connection for saying what no proper client would.
class raw_socket {
public:
  explicit raw_socket(const endpoint& where);
  raw_socket(const raw_socket&) = delete;
  raw_socket& operator=(const raw_socket&) = delete;
  ~raw_socket();

  /// Returns false once the server has closed the connection.
  bool send(std::string_view bytes) const;
  void close_sending_half() const;
  [[nodiscard]] bool has_input() const;

  /// Reads until `marker` has come, or the connection ends.
  [[nodiscard]] std::string read_until(std::string_view marker) const;
  [[nodiscard]] std::string read_to_end() const { return read_until({}); }

private:
  int descriptor_;
};

/// Sends `bytes` and nothing more, and returns all that comes back.
std::string round_trip(const endpoint& where, std::string_view bytes);

}  // namespace holdfast::testing
