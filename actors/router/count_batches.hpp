#pragma once

#include "holdfast/actors/outbox.hpp"

namespace holdfast {

/// Turns a batch, which must not be empty, into its counts. Their answers go to an actor that answers `from`
/// when it has them all, and then ends.
[[nodiscard]] inline submission split_batch(caf::actor_system& system, count_batch batch, const caller& from,
                                            const principal_ptr& by, instant now) {
  count_results results{now};
  results.items.resize(batch.counts.size());
  submission counts{spawn_sink(system, [from, results = std::move(results),
                                        awaited = batch.counts.size()](answer_batch& answers) mutable {
    for (tagged_answer& each : answers.items) {
      auto* refused = std::get_if<problem>(&each.reply);
      if (refused != nullptr) results.items.at(each.tag) = std::move(*refused);
      if (refused == nullptr) results.items.at(each.tag) = std::get<stock_report>(each.reply).counted.value();
    }
    awaited -= answers.items.size();
    if (awaited == 0) caf::anon_send(from.at.sink, answer_batch{{{from.tag, std::move(results)}}});
  })};
  for (count_stock& call : batch.counts) {
    counts.items.push_back(
        {counts.items.size(), std::move(call), {.is_patient = true, .is_brief = true, .by = by}});
  }
  return counts;
}

}  // namespace holdfast
