#include "simulator/planted_bugs.hpp"

#include "holdfast/messages/peers.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::testing {
namespace {

/// The caller gets a true receipt, of a reservation that is still unpaid.
void turn_payments_into_reads(std::vector<tagged_command>& items) {
  for (tagged_command& each : items) {
    if (const auto* payment = std::get_if<pay>(&each.request)) each.request = read_reservation{payment->id};
  }
}

/// The journal shows `refund_due` where a late payment found its units.
void refuse_late_payments(observed_commit& commit) {
  for (ledger_change& each : commit.changes) {
    auto* change = std::get_if<journal_change>(&each);
    if (change == nullptr || change->told.why != cause::late_pay) continue;
    change->told.why = cause::refund_due;
    change->movements.clear();
    auto& hold = std::get<reservation>(change->told.subject);
    hold.state = hold_state::refund_due;
    for (reservation_line& line : hold.lines) line.held = 0;
  }
}

void call_new_reservations_busy(answer& reply) {
  if (const auto* made = std::get_if<receipt>(&reply); made != nullptr && made->created)
    reply = problem{problem_code::busy};
}

void untie_keys_for_reads(std::vector<tagged_command>& items) {
  for (tagged_command& each : items) {
    if (each.wishes.by && is_any_of<read_reservation, list_reservations, list_holders>(each.request))
      each.wishes.by = std::make_shared<const principal>(principal{each.wishes.by->name});
  }
}

void reverse_submission(std::vector<tagged_command>& items) {
  std::ranges::reverse(items);
}

/// The writer takes an entry of an ended term, as if it came with a batch of the next.
struct accept_late_batches {
  void operator()(caf::message& content) {
    if (content.match_elements<verdicts>()) {
      std::erase_if(content.get_mutable_as<verdicts>(0).entries,
                    [](const batch_entry& each) { return each.ticket == 0; });
    }
    if (!content.match_elements<entry_batch>()) return;
    auto& batch = content.get_mutable_as<entry_batch>(0);
    if (late && late->coordinator == batch.coordinator && late->term != batch.term) {
      batch.entries.push_back(std::exchange(late, std::nullopt)->entries.front());
      batch.entries.back().ticket = 0;
      return;
    }
    for (const batch_entry& each : batch.entries) {
      if (std::holds_alternative<adjust>(each.action)) late = {batch.coordinator, batch.term, {}, {each}};
    }
  }

  std::optional<entry_batch> late;
};

/// A checkpoint adds to the levels, but forgets where it has got to.
void forget_checkpoints(sql::connection& ledger) {
  ledger.execute(
      "CREATE TRIGGER IF NOT EXISTS forget AFTER UPDATE ON checkpoint "
      "BEGIN UPDATE checkpoint SET position = old.position; END");
}

/// Every commit marks itself as confirmed.
void confirm_at_once(sql::connection& ledger) {
  ledger.execute(
      "CREATE TRIGGER IF NOT EXISTS confirm AFTER UPDATE OF head ON fence BEGIN UPDATE fence SET confirmed = "
      "head; END");
}

}  // namespace

std::span<const planted_bug> planted_bugs() {
  static const auto all = std::to_array<planted_bug>({
      {.name = "pay-does-nothing", .caught_as = "wrong answer", .alter_submission = turn_payments_into_reads},
      {.name = "wrong-refund-due", .caught_as = "wrong refund", .alter_commit = refuse_late_payments},
      {.name = "busy-after-a-change", .caught_as = "denied", .alter_answer = call_new_reservations_busy},
      {.name = "key-reads-other-channels",
       .caught_as = "wrong answer",
       .alter_submission = untie_keys_for_reads},
      {.name = "submission-reversed", .caught_as = "out of order", .alter_submission = reverse_submission},
      {.name = "late-batch", .caught_as = "unexplained", .alter_message = accept_late_batches{}},
      {.name = "checkpoint-applied-twice", .caught_as = "unbalanced", .alter_ledger = forget_checkpoints},
      {.name = "unconfirmed-event", .caught_as = "wrong answer", .alter_ledger = confirm_at_once},
  });
  return all;
}

}  // namespace holdfast::testing
