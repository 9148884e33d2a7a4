#pragma once

#include <map>

#include "holdfast/actors/outbox.hpp"

namespace holdfast {

/// Gathers what each node is doing with a SKU.
class surveys {
public:
  surveys(links& peers, outbox& answers) : peers_(peers), answers_(answers) {}

  [[nodiscard]] std::size_t size() const { return open_.size(); }

  /// Returns the serial with which to `finish` it, should a node not reply.
  std::uint64_t start(const caller& from, const read_activity& query, instant now,
                      const cluster_view& cluster);
  void on_told(const activity_told& reply);

  /// Answers with what has come so far.
  void finish(std::uint64_t serial);
  void finish_all();

private:
  struct survey {
    caller from;
    sku_activity result;
    std::map<node_number, node_activity> nodes;
    int replies_awaited = 0;
  };

  links& peers_;
  outbox& answers_;
  std::map<std::uint64_t, survey> open_;
  std::uint64_t last_serial_ = 0;
};

}  // namespace holdfast
