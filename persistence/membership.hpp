#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "holdfast/domain/journal/digest.hpp"

namespace holdfast {

/// One run of one node. The ledger gives it out, and never twice.
enum class node_number : std::uint32_t { none = 0 };

/// What a node last told the ledger of itself.
struct member {
  node_number number = node_number::none;
  std::string name;
  /// Where its peers reach it. Empty if it takes no links.
  std::string address;
  instant beat_at;
  /// Whether it could serve partitions at once: its index has caught up, and it can write.
  bool is_able = false;
  std::int64_t buckets = 0;
  /// The nodes that it has a working link to.
  std::vector<node_number> hears;
  /// Whether a plan has ever given it partitions. The ledger keeps this.
  bool has_served = false;
};

/// A node that has left of its own accord, and has not come back.
struct departure {
  std::string name;
  instant at;
};

using partition_owners = std::array<node_number, partition_count>;

/// The node that owns it is the ledger's writer. A plan moves it only from a node that stops working.
inline constexpr std::uint32_t writer_partition = 0;

/// The cluster as the ledger had it at one moment.
struct cluster_view {
  instant now;
  /// In the order in which they joined.
  std::vector<member> members;
  /// Rises whenever `owners` changes.
  std::int64_t plan = 0;
  partition_owners owners{};
  std::vector<departure> departures;

  [[nodiscard]] bool is_alive(const member& each, millis lease) const { return now - each.beat_at < lease; }
  [[nodiscard]] std::int64_t partitions_of(node_number node) const;
};

/// The nodes that own partitions, in order.
[[nodiscard]] std::vector<node_number> workers_in(const partition_owners& owners);

/// Who should own each partition. It shares them evenly among live, able nodes that all hear each other, and
/// moves as few as it can. With no such node it changes nothing.
///
/// No promise rests on this choice: a wrong one costs only time, since the fence stops the old owner.
[[nodiscard]] partition_owners plan_partitions(const cluster_view& view, millis lease);

}  // namespace holdfast
