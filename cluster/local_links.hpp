#pragma once

#include <atomic>
#include <shared_mutex>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/messages/links.hpp"

namespace holdfast {

/// The links of a cluster of one node, which owns every partition.
class local_links : public links {
public:
  node_number here() const override { return {}; }
  node_number owner_of(std::uint32_t /*partition*/) const override { return {}; }
  std::uint64_t fresh_number() override { return next_number_++; }

  void bind(any_address where, caf::strong_actor_ptr actor) override;
  void unbind(any_address where) override;
  void close() override;
  bool is_closed() const override { return is_closed_; }
  bool deliver(any_address to, caf::message content) override;

  /// Null if nobody is there.
  [[nodiscard]] caf::strong_actor_ptr actor_at(any_address where) const;

private:
  mutable std::shared_mutex mutex_;
  boost::unordered_flat_map<std::uint64_t, caf::strong_actor_ptr> actors_;
  std::atomic<std::uint64_t> next_number_{first_bucket};
  std::atomic<bool> is_closed_{false};
};

}  // namespace holdfast
