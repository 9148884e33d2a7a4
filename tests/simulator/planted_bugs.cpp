#include "simulator/planted_bugs.hpp"

namespace holdfast::testing {
namespace {

/// The caller gets a true receipt, of a reservation that is still unpaid.
void turn_payments_into_reads(std::vector<tagged_command>& items) {
  for (tagged_command& each : items) {
    if (const auto* payment = std::get_if<pay>(&each.request)) each.request = read_reservation{payment->id};
  }
}

/// The journal shows `refund_due` where a late payment found its units.
void refuse_late_payments(ledger_commit& commit) {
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
  });
  return all;
}

}  // namespace holdfast::testing
