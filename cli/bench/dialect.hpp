#pragma once

#include <memory>

#include "holdfast/cli/bench/workload.hpp"

namespace holdfast::bench {

enum class result : std::uint8_t { done, sold_out, waiting, try_again };

/// One connection's way of putting tasks to a listener, and of reading the answers.
class dialect {
public:
  virtual ~dialect() = default;

  virtual void write(const workload& load, const task& work, std::string& bytes) = 0;

  /// Takes one answer off `bytes`, if it is all there. Throws `std::runtime_error` at one that a sound run
  /// cannot get.
  [[nodiscard]] virtual std::optional<result> read(std::string_view& bytes) = 0;
};

// `key` may be empty.
[[nodiscard]] std::unique_ptr<dialect> make_resp_dialect(std::string key);
[[nodiscard]] std::unique_ptr<dialect> make_http_dialect(const std::string& key);

}  // namespace holdfast::bench
