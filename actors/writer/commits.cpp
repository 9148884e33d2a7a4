#include <algorithm>
#include <set>
#include <utility>

#include "holdfast/actors/writer/memory_reads.hpp"
#include "holdfast/actors/writer/writer.hpp"
#include "holdfast/domain/journal/posting.hpp"

namespace holdfast {
namespace {

/// In entries, and in the SKUs that they name.
constexpr std::size_t commit_size_max = 8'192;

constexpr std::size_t entries_per_prefetch = 16;
/// How long a commit that no other has followed may go without its mark. Publishers wait for that.
constexpr millis mark_delay{20};

constexpr millis overdue_check_interval{50};
constexpr millis load_failure_pause{100};

/// Whether goods have come or left since the count's time, so that the journal must say how many.
bool needs_journal(const change::count& count, const working_set& open) {
  const open_sku* sku = open.skus.find(count.call.sku);
  const warehouse_stock* local = sku != nullptr ? sku->find(count.call.warehouse) : nullptr;
  const std::optional<instant>& as_of = count.call.as_of;
  return local != nullptr && as_of && *as_of < local->moved_at && as_of >= local->counted_at;
}

/// Tells each entry where the journal now has its subject.
void note_positions(const ledger_commit& stored) {
  const journal_row* previous = nullptr;
  for (position at = stored.after; const journal_row& row : stored.rows) {
    ++at;
    if (row.begins_change(std::exchange(previous, &row))) row.origin->stored_at = at;
  }
}

}  // namespace

void writer::on_entries(entry_batch batch) {
  if (!term_ || !term_->coordinators.is_standing(batch.term)) {
    const coordinator_terms::holder ended{batch.coordinator, batch.term};
    if (!batch.entries.empty()) give_back(std::move(batch), commit_status::deposed);
    return give_back({ended.node, ended.term}, commit_status::deposed);
  }
  term_->coordinators.note_sweep(batch.term, batch.swept_until);
  if (!batch.entries.empty()) term_->entries.push({std::move(batch), steady_now()});
}

void writer::on_reads(read_batch batch) {
  if (term_) return term_->reads.push_back({std::move(batch), steady_now()});
  peers().send(router_on(batch.router), reads_answered{batch.serial});
}

void writer::commit() {
  standing& term = *term_;
  const bool may_write = !term.checkpoints.is_tail_too_long(term.head);
  const bool has_work = may_write && (term.entries.has_ready() || term.calls.has_reviews());
  if (!has_work && term.reads.empty() && !term.is_mark_due) return;

  const auto leaving = std::make_shared<flight>(flight{.began = steady_now()});
  working_set open{time_of_day(),
                   options().priorities,
                   term.books,
                   term.memory.fresh_epoch(),
                   term.coordinators.swept_until(),
                   term.closed};
  if (term.entries.has_ready()) open.skus.reserve(term.skus_last_opened);
  std::vector<batch_entry*> entries;
  while (may_write && entries.size() < commit_size_max && open.skus.all().size() < commit_size_max) {
    std::optional<queued_batch> next = term.entries.pop();
    if (!next) break;
    const std::size_t batches_before = leaving->batches.size();
    admit(std::move(*next), open, *leaving);
    if (leaving->batches.size() == batches_before) continue;
    for (indirect<batch_entry>& each : leaving->batches.back().entries) entries.push_back(&*each);
  }
  if (may_write) open_reviewed(open, leaving->began);
  post(open, entries);
  term.entries.on_posted(open);
  term.skus_last_opened = open.skus.all().size();

  // It never falls, though a clock may step back, so the journal can be searched by it.
  term.dated_until = std::max(term.dated_until, open.now);
  for (const journal_row& row : open.journal)
    term.dated_until = std::max(term.dated_until, row.happened_at.value_or(open.now));
  const bool has_new_rules = !open.effects.warehouses.empty();
  leaving->commit = {term.token,
                     term.head,
                     open.now,
                     open.swept_until,
                     term.dated_until,
                     std::move(open.journal),
                     std::move(open.signals),
                     std::move(open.effects),
                     std::exchange(term.is_mark_due, false),
                     term.closed};
  announce(open, *leaving);
  if (has_new_rules) review_all_queues();
  follow_queues(open, entries);
  // What is set aside for waiters follows new rules only in the next commit, so the reads wait for that.
  if (!has_new_rules || !term.memory.has_queues()) answer_reads(*leaving);

  const ledger_commit& made = leaving->commit;
  if (entries.empty() && leaving->reads.empty() && made.head() == made.after && !made.must_store_mark) {
    if (term.calls.has_reviews()) resume_after_mail();
    return;
  }
  flight_ = leaving;
  offload(
      sides().writing, [leaving](ledger& books) { return books.commit(leaving->commit); },
      [this](const fallible<commit_result>& result) { on_committed(result.value()); });
}

/// Puts a batch on the flight, but for the entries that have to wait for something.
void writer::admit(queued_batch next, working_set& open, flight& leaving) {
  const entry_batch heading{next.batch.coordinator, next.batch.term};
  queued_batch unloaded{heading, next.since};
  queued_batch counts{heading, next.since};
  entry_list& entries = next.batch.entries;
  auto end_of_ready = entries.begin();
  for (indirect<batch_entry>& each : entries) {
    if (const std::span rest{&each, std::to_address(entries.end())};
        (&each - entries.data()) % entries_per_prefetch == 0)
      term_->memory.prefetch(rest.first(std::min(rest.size(), entries_per_prefetch)));
    auto* count = next.has_settled_counts ? nullptr : std::get_if<change::count>(&each->action);
    if (count != nullptr) count->moved_since = 0;
    if (!term_->memory.open_for(*each, open, leaving.began)) {
      unloaded.batch.entries.push_back(std::move(each));
    } else if (count != nullptr && needs_journal(*count, open)) {
      counts.batch.entries.push_back(std::move(each));
    } else {
      std::swap(*end_of_ready++, each);
    }
  }
  entries.erase(end_of_ready, entries.end());
  if (!unloaded.batch.entries.empty()) term_->entries.park_until_loaded(std::move(unloaded));
  if (!counts.batch.entries.empty()) walk_journal_for(std::move(counts));
  if (!entries.empty()) leaving.batches.push_back(std::move(next.batch));
}

void writer::walk_journal_for(queued_batch counts) {
  std::vector<count_stock> calls;
  calls.reserve(counts.batch.entries.size());
  for (const indirect<batch_entry>& each : counts.batch.entries)
    calls.push_back(std::get<change::count>(each->action).call);
  offload(
      sides().upkeep,
      [head = term_->head, calls = std::move(calls)](ledger_upkeep& books) {
        return books.moves_since(head, calls);
      },
      in_this_term(
          [this, walk = term_->entries.park_counts(std::move(counts))](fallible<std::vector<units>> moved) {
            if (moved) return term_->entries.on_walked(walk, *moved);
            note_outage("cannot read what has moved since a count", moved.error());
            after(load_failure_pause, in_this_term([this, walk] {
                    if (auto batch = term_->entries.cancel_walk(walk))
                      give_back(std::move(*batch), std::nullopt);
                  }));
          }));
}

/// The buckets may sell freed units at once: whatever they grant is judged in a later commit than this one.
void writer::announce(const working_set& open, flight& leaving) {
  for (auto& [manager, news] : term_->memory.close(open, leaving.commit.head(), peers())) {
    for (const credit& each : news.credits) leaving.restocked.push_back(each.sku);
    for (const invalidation& each : news.invalidations) leaving.restocked.push_back(each.sku);
    peers().send(quota_manager_on(manager), std::move(news));
  }
  const auto has_early_payment = [](const entry_batch& batch) {
    return std::ranges::any_of(batch.entries, [](const indirect<batch_entry>& each) {
      return each->outcome == verdict::too_early &&
             std::get<change::take>(each->action).why == cause::late_pay;
    });
  };
  if (std::ranges::none_of(leaving.batches, has_early_payment)) return;
  for (const coordinator_terms::holder& each : term_->coordinators.standing())
    peers().send(coordinator_on(each.node), report_sweep{});
}

void writer::answer_reads(flight& leaving) {
  memory_reads reader{term_->memory, term_->books, {options().priorities, leaving.commit.at}, leaving.began};
  for (waiting_reads& each : std::exchange(term_->reads, {})) {
    if (std::optional<reads_answered> reply = reader.answer_all(each.batch)) {
      leaving.reads.emplace_back(each.batch.router, std::move(*reply));
    } else {
      term_->unloaded_reads.push_back(std::move(each));
    }
  }
}

void writer::on_committed(const commit_result& result) {
  const std::shared_ptr<flight> landed = std::exchange(flight_, nullptr);
  if (result.status != commit_status::durable) {
    if (result.status != commit_status::deposed) {
      figures().measured.note_failed_commit();
      pause_claims();
    }
    for (entry_batch& batch : landed->batches) give_back(std::move(batch), result.status, result.failure);
    for (const auto& [router, reply] : landed->reads)
      peers().send(router_on(router), reads_answered{reply.serial});
    return end_term();
  }

  standing& term = *term_;
  term.head = landed->commit.head();
  term.marked = result.confirmed.value_or(term.marked);
  note_positions(landed->commit);
  std::size_t entries = 0;
  std::set<node_number> told;
  for (entry_batch& batch : landed->batches) {
    entries += batch.entries.size();
    const bool is_first = told.insert(batch.coordinator).second;
    peers().send(coordinator_on(batch.coordinator),
                 verdicts{batch.term,
                          commit_status::durable,
                          {},
                          term.head,
                          std::move(batch.entries),
                          is_first ? landed->restocked : std::vector<sku_name>{}});
  }
  for (auto& [router, reply] : landed->reads) {
    reply.confirmed = term.head;
    peers().send(router_on(router), std::move(reply));
  }
  if (term.head == landed->commit.after) return;
  figures().measured.note_commit(entries, steady_now() - landed->began);
  if (term.marked == term.head) return;
  after(mark_delay, [this, head = term.head] {
    const bool is_followed = flight_ && flight_->commit.head() > head;
    if (term_ && term_->head == head && term_->marked < head && !is_followed) term_->is_mark_due = true;
  });
}

void writer::load() {
  if (!term_->entries.is_empty() || !term_->reads.empty() || !term_->unloaded_reads.empty())
    set_alarm(alarms_.waits, steady_now() + overdue_check_interval, [this] { check_waits(); });
  std::optional<stock_memory::load> next = term_->memory.begin_load(sides().waiters_per_load);
  if (!next) return;
  offload(
      sides().looking_up,
      [wanted = std::move(*next)](ledger_lookup& tables) mutable {
        wanted.stocks = tables.load_skus(wanted.skus);
        for (auto& [sku, queues] : wanted.queues) queues = tables.load_queues(sku, wanted.waiters_max);
        if (auto& more = wanted.more)
          more->places = tables.load_places(more->sku, more->after, wanted.waiters_max);
        wanted.taken = tables.load_allowances(wanted.allowances);
        return std::move(wanted);
      },
      in_this_term([this](fallible<stock_memory::load> loaded) { on_loaded(std::move(loaded)); }));
}

void writer::on_loaded(fallible<stock_memory::load> loaded) {
  const auto try_again = [this] {
    term_->entries.on_loaded();
    std::ranges::move(std::exchange(term_->unloaded_reads, {}), std::back_inserter(term_->reads));
    deal_skus();
  };
  if (!loaded) {
    note_outage("cannot load stock from the ledger", loaded.error());
    return after(load_failure_pause, in_this_term([this, try_again] {
                   term_->memory.cancel_load();
                   try_again();
                 }));
  }
  for (const auto& [sku, queues] : loaded->queues) term_->calls.review(sku);
  if (loaded->more) term_->calls.review(loaded->more->sku);
  for (const sku_name& sku : term_->memory.end_load(std::move(*loaded), steady_now())) {
    note_outage("a SKU is not sold",
                fmt::format("the rows of {:?} are damaged; run holdfast audit", sku.text()));
  }
  term_->is_upkeep_wanted = true;
  try_again();
}

/// Answers the quota managers whose SKUs are all in memory.
void writer::deal_skus() {
  if (!term_) return;
  const steady_time now = steady_now();
  std::erase_if(loads_, [&](const auto& pending) {
    const auto& [manager, request] = pending;
    std::vector<stock_memory::resident*> residents;
    residents.reserve(request.skus.size());
    for (const sku_name& sku : request.skus) residents.push_back(term_->memory.use(sku, now));
    if (std::ranges::count(residents, nullptr) > 0) return false;
    skus_loaded reply{request.serial, term_->token};
    for (stock_memory::resident* each : residents) {
      if (!each->can_sell()) continue;
      each->stock.epoch = term_->memory.fresh_epoch();
      each->dealt_to = manager;
      reply.found.push_back(each->stock);
    }
    peers().send(quota_manager_on(manager), std::move(reply));
    return true;
  });
}

/// An entry that is still untouched can be answered `busy`, which tells a caller more than `unknown_outcome`.
/// A router has by then read from the ledger instead.
void writer::check_waits() {
  if (!term_) return;
  const steady_time cutoff = steady_now() - options().limits.wait;
  for (entry_batch& batch : term_->entries.take_overdue(cutoff)) give_back(std::move(batch), std::nullopt);
  for (auto* waiting : {&term_->reads, &term_->unloaded_reads})
    std::erase_if(*waiting, [&](const waiting_reads& each) { return each.since <= cutoff; });
}

}  // namespace holdfast
