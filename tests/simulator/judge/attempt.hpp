#pragma once

#include "simulator/ledger_feed.hpp"
#include "simulator/model/ruling.hpp"

namespace holdfast::testing {

/// A place in the history: the number of changes that came before.
using moment = std::size_t;

/// The true time, and how wrong a node's clock may have been so far.
struct clock_reading {
  instant now;
  millis lead{};
  millis lag{};

  [[nodiscard]] model::time_span since(instant start) const { return {start - lag, now + lead}; }
};

/// One sending of one command. Each count of a batch is an attempt of its own.
struct attempt {
  /// The caller's number for it.
  std::size_t call = 0;
  command request;
  request_options wishes;
  moment sent = 0;
  instant sent_at;
  /// Its answer is the count's effect alone.
  bool is_in_count_batch = false;

  [[nodiscard]] std::optional<channel_name> scope() const {
    return wishes.by ? wishes.by->channel : std::nullopt;
  }
};

// The reservation, stock call or definition that something is about, such as "the reservation o7". Commands
// on one subject are applied in order. A query of anything else, and a signal, have none.
[[nodiscard]] std::optional<std::string> subject_named_by(const command& request);
[[nodiscard]] std::optional<std::string> subject_named_by(const event& told);

}  // namespace holdfast::testing
