#pragma once

#include <memory>
#include <vector>

#include "holdfast/persistence/ledger_lookup.hpp"

namespace holdfast {

/// Spares nearly every new id a look-up: the index's filters, plus the keys that the index has yet to store.
class known_keys {
public:
  known_keys() = default;
  explicit known_keys(key_summary summary);

  /// False means that the ledger has certainly nothing under the key.
  [[nodiscard]] bool may_contain(digest key) const;

  void prefetch(digest key) const;

  /// Notes a key that was stored at or before `entry`.
  void add(digest key, position entry);

  void note_head(position head) { head_ = std::max(head_, head); }
  void on_indexed(position watermark, std::vector<std::shared_ptr<const key_filter>> filters);

  /// How many entries the indexer is behind.
  [[nodiscard]] position backlog() const { return head_ - watermark_; }

private:
  struct generation {
    key_filter keys;
    std::size_t room = 0;
    position last_entry = 0;
  };

  position watermark_ = 0;
  position head_ = 0;
  std::vector<std::shared_ptr<const key_filter>> filters_;
  /// Oldest first. Each goes once the index has stored all of it.
  std::vector<generation> recent_;
};

}  // namespace holdfast
