#pragma once

#include <map>
#include <vector>

#include "holdfast/messages/writer_messages.hpp"

namespace holdfast {

/// The writer's fence for coordinators: which term has each partition, and how far it has swept them.
class coordinator_terms {
public:
  struct holder {
    node_number node{};
    term_token term = term_token::none;
  };

  /// Until they are claimed, all partitions are as far swept as the ledger says.
  coordinator_terms(term_token writer, instant swept_until);

  /// Starts a term for `node`, and ends every term that had any of `partitions`. Those are added to `ended`.
  [[nodiscard]] partitions_claimed grant(node_number node, const partition_set& partitions,
                                         std::vector<holder>& ended);

  [[nodiscard]] bool is_standing(term_token term) const;
  void note_sweep(term_token term, instant swept_until);

  /// Every hold that was due before this has been expired, in every partition.
  [[nodiscard]] instant swept_until() const;

  [[nodiscard]] std::vector<holder> standing() const;

private:
  struct term_state {
    node_number node{};
    /// Those that nobody has claimed since. An ended term is kept for as long as it has any.
    partition_set partitions;
    instant swept_until;
    bool is_standing = false;
  };

  std::uint64_t last_token_;
  std::map<term_token, term_state> terms_;
};

}  // namespace holdfast
