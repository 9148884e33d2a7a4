#pragma once

#include <map>
#include <vector>

#include "holdfast/actors/steady_time.hpp"
#include "holdfast/domain/commands/answers.hpp"

namespace holdfast {

/// Counts what becomes of buyers, only for the few SKUs that somebody is looking at. SKUs may be watched
/// together, and a request for several of them then counts once.
class watched_skus {
public:
  /// Starts counting, if it has not yet. `skus` are in order.
  [[nodiscard]] node_activity look_at(const std::vector<sku_name>& skus, steady_time now);

  /// With nobody watching, which is usual, there is nothing to note.
  [[nodiscard]] bool is_idle() const { return watches_.empty(); }

  void note_answer(const command& request, const answer& reply);
  /// A rate limit or a full queue has refused it. The request need not have been checked.
  void note_limited(const command& request);
  /// `hold` has just been stored, for the first time if `is_new`.
  void note_change(const reservation& hold, bool is_new, bool was_ordered);

private:
  struct watch {
    node_activity figures;
    steady_time looked_at;
    /// The last round that has visited it.
    std::uint64_t round = 0;
  };

  /// Calls `visit(figures, line, is_first)` for each line in each watch of its SKU.
  void for_each_watch(const auto& lines, auto visit);

  std::map<std::vector<sku_name>, watch> watches_;
  std::multimap<sku_name, watch*> by_sku_;
  std::uint64_t round_ = 0;
};

/// Whether it is, or once was, more than a cart or a waiter.
[[nodiscard]] inline bool has_been_ordered(const reservation& hold) {
  return hold.state == hold_state::ordered || hold.state == hold_state::paid ||
         hold.state == hold_state::shipped ||
         (hold.state == hold_state::expired && hold.lapsed_from == hold_state::ordered);
}

}  // namespace holdfast
