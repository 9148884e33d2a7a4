#pragma once

#include <atomic>
#include <shared_mutex>

#include <boost/unordered/unordered_flat_map.hpp>
#include <caf/all.hpp>

namespace holdfast {

/// The actors of one node, by number. Safe to use from any thread.
class address_book {
public:
  void bind(std::uint64_t number, caf::strong_actor_ptr actor);
  void unbind(std::uint64_t number);

  /// Kills every actor that is bound, or comes to be.
  void close();
  [[nodiscard]] bool is_closed() const { return is_closed_; }

  /// Returns false if nobody is there.
  bool deliver(std::uint64_t number, caf::message content) const;

  /// Null if nobody is there.
  [[nodiscard]] caf::strong_actor_ptr actor_at(std::uint64_t number) const;

private:
  mutable std::shared_mutex mutex_;
  boost::unordered_flat_map<std::uint64_t, caf::strong_actor_ptr> actors_;
  std::atomic<bool> is_closed_{false};
};

}  // namespace holdfast
