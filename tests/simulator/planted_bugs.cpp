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
  for (journal_change& change : commit.changes) {
    if (change.told.why != cause::late_pay) continue;
    change.told.why = cause::refund_due;
    change.movements.clear();
    auto& hold = std::get<reservation>(change.told.subject);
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
                    [](const indirect<batch_entry>& each) { return each->ticket == 0; });
    }
    if (!content.match_elements<entry_batch>()) return;
    auto& batch = content.get_mutable_as<entry_batch>(0);
    if (late && late->coordinator == batch.coordinator && late->term != batch.term) {
      batch.entries.push_back(std::exchange(late, std::nullopt)->entries.front());
      batch.entries.back()->ticket = 0;
      return;
    }
    for (const indirect<batch_entry>& each : batch.entries) {
      if (std::holds_alternative<adjust>(each->action)) late = {batch.coordinator, batch.term, {}, {each}};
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

/// The nodes are told that a quarantine sells. The mark on its id lets the journal be put right again.
void open_quarantines(std::vector<tagged_command>& items) {
  for (tagged_command& each : items) {
    auto* call = std::get_if<put_warehouse>(&each.request);
    if (call == nullptr || call->rules.sells || !call->id) continue;
    call->rules.sells = true;
    call->id = call->id->text() + '!';
  }
}

void show_quarantines_closed(observed_commit& commit) {
  for (journal_change& change : commit.changes) {
    auto* made = std::get_if<definition_change>(&change.told.subject);
    if (made == nullptr || !made->id.text().ends_with('!')) continue;
    std::get<warehouse_definition>(made->subject).sells = false;
    made->id = made->id.text().substr(0, made->id.text().size() - 1);
  }
}

/// The nodes expect one unit more of each delivery than the journal shows.
void overstate_deliveries(std::vector<tagged_command>& items) {
  for (tagged_command& each : items) {
    if (auto* call = std::get_if<set_delivery>(&each.request)) ++call->quantity;
  }
}

void show_deliveries_as_sent(observed_commit& commit) {
  for (journal_change& change : commit.changes) {
    if (auto* call = std::get_if<set_delivery>(&change.told.subject)) --call->quantity;
  }
}

/// The journal shows two waiters of one commit in the other order than the list has them.
void swap_waiters(observed_commit& commit) {
  const auto have_joined = [](const journal_change& one, const journal_change& other) {
    return one.told.why == cause::wait && other.told.why == cause::wait;
  };
  const auto first = std::ranges::adjacent_find(commit.changes, have_joined);
  if (first != commit.changes.end()) std::iter_swap(first, first + 1);
}

/// A node goes on taking a kit apart by its first definition.
struct cache_kits {
  void operator()(std::vector<tagged_command>& items) {
    for (tagged_command& each : items) {
      if (const auto* call = std::get_if<put_kit>(&each.request))
        heard[call->rules.name].push_back(call->rules);
      auto* wanted = std::get_if<reserve>(&each.request);
      if (wanted == nullptr || heard[wanted->lines.back().sku].size() < 2) continue;
      const request_line line = wanted->lines.back();
      wanted->lines.pop_back();
      for (const component& part : heard.at(line.sku).front().components)
        wanted->lines.push_back({part.sku, part.quantity * line.quantity, line.warehouse});
    }
  }

  std::map<sku_name, std::vector<kit>> heard;
};

/// The nodes drop waiters from the list, and the journal does not show it.
void hide_ends_of_waits(observed_commit& commit) {
  std::erase_if(commit.changes, [](const journal_change& change) {
    return change.told.why == cause::expire &&
           std::get<reservation>(change.told.subject).lapsed_from == hold_state::waiting;
  });
}

void forget_archived_ids(sql::connection& database) {
  database.execute("UPDATE thin_pages SET prints = x''");
}

void drop_last_changed_sku(answer& reply) {
  if (auto* page = std::get_if<availability_page>(&reply); page != nullptr && page->items.size() > 1)
    page->items.pop_back();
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
      {.name = "quarantine-sells",
       .caught_as = "barred",
       .hides_answers = true,
       .alter_submission = open_quarantines,
       .alter_commit = show_quarantines_closed},
      {.name = "delivery-overstated",
       .caught_as = "overpromised",
       .hides_answers = true,
       .alter_submission = overstate_deliveries,
       .alter_commit = show_deliveries_as_sent},
      {.name = "waiters-swapped",
       .caught_as = "out of turn",
       .hides_answers = true,
       .alter_commit = swap_waiters},
      {.name = "stale-kit",
       .caught_as = "not all or nothing",
       .hides_answers = true,
       .alter_submission = cache_kits{}},
      {.name = "waiter-forgotten",
       .caught_as = "passed",
       .hides_answers = true,
       .alter_commit = hide_ends_of_waits},
      {.name = "feed-drops-changes", .caught_as = "stale", .alter_answer = drop_last_changed_sku},
      {.name = "archived-id-forgotten",
       .caught_as = "not refused",
       .hides_answers = true,
       .alter_ledger = forget_archived_ids},
  });
  return all;
}

}  // namespace holdfast::testing
