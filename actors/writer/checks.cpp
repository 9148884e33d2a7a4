#include <algorithm>
#include <utility>

#include "holdfast/actors/writer/writer.hpp"

namespace holdfast {
namespace {

/// Whatever was loaded or used this lately stays, since a parked entry may be waiting for it.
constexpr millis recent_use{1'000};

constexpr std::size_t skus_per_check = 1'024;

std::vector<difference> compare_with_ledger(ledger_upkeep& books, position head,
                                            std::vector<sku_stock> kept) {
  std::ranges::sort(kept, {}, &sku_stock::sku);
  std::vector<sku_name> skus(kept.size());
  std::ranges::transform(kept, skus.begin(), &sku_stock::sku);
  const stock_reading stored = books.stock_at(head, skus);

  std::vector<difference> found;
  for (auto next = stored.found.begin(); const sku_stock& in_writer : kept) {
    if (next == stored.found.end() || next->sku != in_writer.sku) {
      found.push_back({.kind = difference_kind::unbalanced_level,
                       .sku = in_writer.sku,
                       .detail = "its rows in the ledger are damaged or gone"});
    } else if (std::optional<difference> differs = compare_writer(*next++, in_writer)) {
      found.push_back(std::move(*differs));
    }
  }
  return found;
}

}  // namespace

void writer::keep_up() {
  checkpoint();
  if (!term_->is_upkeep_wanted && term_->checkpoints.reached() == term_->head) return;
  set_alarm(alarms_.upkeep, steady_now() + checkpoint_schedule::tick, [this] {
    if (!term_) return;
    term_->checkpoints.on_tick(term_->head, steady_now());
    term_->is_upkeep_wanted = term_->memory.evict(term_->checkpoints.reached(), steady_now() - recent_use,
                                                  options().buckets.resident_skus);
  });
}

void writer::checkpoint() {
  if (!term_->checkpoints.begin(term_->head)) return;
  offload(
      sides().upkeep, [head = term_->head](ledger_upkeep& books) { return books.checkpoint(head); },
      in_this_term([this](const fallible<position>& reached) {
        if (!reached) {
          note_outage("cannot store a checkpoint", reached.error());
          std::erase_if(term_->checks, [&](const memory_check& each) {
            if (each.after <= term_->checkpoints.reached()) return false;
            fail_check(each.request, reached.error());
            return true;
          });
          return term_->checkpoints.on_failed();
        }
        term_->checkpoints.on_done(*reached);
        // So that the reconciler does not take a long checkpoint for silence.
        for (const memory_check& each : term_->checks)
          peers().send(reconciler_on(each.request.reconciler), writer_checked{each.request.pass});
      }));
}

void writer::note_outage(std::string_view what, const std::string& cause) {
  if (std::exchange(outage_, cause) != cause) spdlog::error("{}: {}", what, cause);
}

void writer::fail_check(const check_writer& request, const std::string& cause) {
  peers().send(reconciler_on(request.reconciler), writer_checked{request.pass, cause});
}

void writer::on_check(const check_writer& request) {
  if (!term_) return fail_check(request, "the ledger has no writer");
  term_->checkpoints.want(term_->head);
  term_->checks.push_back({request, term_->head, term_->memory.names()});
}

/// No commit may be in flight, so that the memory is as of the head.
void writer::check_memory() {
  if (term_->checks.empty()) return;
  memory_check& check = term_->checks.front();
  if (check.is_reading || term_->checkpoints.reached() < check.after) return;
  check.is_reading = true;
  std::vector<sku_stock> kept;
  for (; !check.remaining.empty() && kept.size() < skus_per_check; check.remaining.pop_back()) {
    if (const stock_memory::resident* each = term_->memory.find(check.remaining.back());
        each && each->can_sell())
      kept.push_back(each->stock);
  }
  offload(
      sides().upkeep,
      [head = term_->head, kept = std::move(kept)](ledger_upkeep& books) mutable {
        return compare_with_ledger(books, head, std::move(kept));
      },
      in_this_term([this](fallible<std::vector<holdfast::difference>> found) {
        memory_check& current = term_->checks.front();
        current.is_reading = false;
        writer_checked page{.pass = current.request.pass, .is_last = !found || current.remaining.empty()};
        found ? void(page.differences = std::move(*found)) : void(page.failure = found.error());
        const node_number reconciler = current.request.reconciler;
        if (page.is_last) term_->checks.pop_front();
        peers().send(reconciler_on(reconciler), std::move(page));
      }));
}

void writer::tell_unsold(const read_unsold& request) {
  unsold_read reply{request.serial};
  for (const sku_name& sku : request.skus) {
    if (const stock_memory::resident* each = term_ ? term_->memory.find(sku) : nullptr)
      reply.found.push_back(each->stock);
  }
  peers().send(quota_manager_on(request.manager), std::move(reply));
}

}  // namespace holdfast
