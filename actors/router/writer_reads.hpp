#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "holdfast/actors/outbox.hpp"
#include "holdfast/actors/steady_time.hpp"

namespace holdfast {

/// A router's queries that are with the writer. It answers those of stock from its memory, and for the others
/// says how far the journal is confirmed. Whatever it does not answer, for whatever reason, is read from the
/// ledger.
class writer_reads {
public:
  using fall_back =
      std::function<void(const caller&, const tagged_command&, std::optional<position> confirmed)>;

  writer_reads(links& peers, fall_back read_from_ledger)
      : peers_(peers), read_from_ledger_(std::move(read_from_ledger)) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  void ask(const answer_sink& reply_to, std::vector<tagged_command> queries, steady_time now);
  void on_answered(reads_answered& reply);

  /// Stops waiting for the queries that were sent at `cutoff` or earlier.
  void give_up(steady_time cutoff);
  void on_peer_lost(node_number peer);

private:
  struct asked {
    answer_sink reply_to;
    std::shared_ptr<const std::vector<tagged_command>> queries;
    node_number writer{};
    steady_time since;
  };

  void give_up_if(const std::function<bool(const asked&)>& is_hopeless);

  links& peers_;
  fall_back read_from_ledger_;
  std::map<std::uint64_t, asked> asked_;
  std::uint64_t last_serial_ = 0;
  std::size_t size_ = 0;
};

}  // namespace holdfast
