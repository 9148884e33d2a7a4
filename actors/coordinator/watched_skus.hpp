#pragma once

#include <map>

#include "holdfast/actors/steady_time.hpp"
#include "holdfast/domain/commands/answers.hpp"

namespace holdfast {

/// Counts sales and refusals, only for the few SKUs that somebody is looking at.
class watched_skus {
public:
  /// Starts counting, if it has not yet.
  [[nodiscard]] node_activity look_at(const sku_name& sku, steady_time now) {
    std::erase_if(watched_, [&](const auto& entry) { return now - entry.second.looked_at > watched_for; });
    if (watched_.size() == watched_max && !watched_.contains(sku)) return {};
    watch& found = watched_[sku];
    found.looked_at = now;
    return found.figures;
  }

  void note(const command& request, const answer& reply) {
    const auto* wanted = watched_.empty() ? nullptr : std::get_if<reserve>(&request);
    if (wanted == nullptr) return;
    const auto* made = std::get_if<receipt>(&reply);
    for (const request_line* previous = nullptr; const request_line& line : wanted->lines) {
      const bool is_counted = previous != nullptr && previous->sku == line.sku;
      previous = &line;
      const auto found = watched_.find(line.sku);
      if (is_counted || found == watched_.end()) continue;
      if (made == nullptr) ++found->second.figures.refused;
      if (made != nullptr && made->created) ++found->second.figures.sold;
    }
  }

private:
  static constexpr std::size_t watched_max = 64;
  static constexpr std::chrono::minutes watched_for{1};

  struct watch {
    node_activity figures;
    steady_time looked_at;
  };

  std::map<sku_name, watch> watched_;
};

}  // namespace holdfast
