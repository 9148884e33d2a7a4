#pragma once

#include <memory>

#include "holdfast/config/settings.hpp"

namespace holdfast::cli {

/// A node with its listeners open. Destroying it finishes what is in flight.
class server {
public:
  explicit server(const settings& options);
  server(const server&) = delete;
  server& operator=(const server&) = delete;
  ~server();

  [[nodiscard]] endpoint http() const;
  [[nodiscard]] endpoint resp() const;

  /// Takes up new keys and certificates. Throws `std::runtime_error` naming the cause.
  void reload(const settings& options);

private:
  struct parts;
  std::unique_ptr<parts> parts_;
};

}  // namespace holdfast::cli
