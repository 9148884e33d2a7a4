#include "holdfast/actors/writer/stock_memory.hpp"

#include <utility>

#include <boost/container/static_vector.hpp>

#include "holdfast/base/ensure.hpp"

namespace holdfast {
namespace {

constexpr std::size_t keys_per_load_max = 4'096;

template <class Value>
void prefetch_whole(const Value* value) {
  constexpr std::size_t cache_line = 64;
  for (std::size_t offset = 0; value != nullptr && offset < sizeof(Value); offset += cache_line)
    __builtin_prefetch(reinterpret_cast<const char*>(value) + offset);
}

/// Moves the first of `wanted` that are not `resident` into a list.
template <class Key>
std::vector<Key> take_some(std::set<Key>& wanted, const auto& is_resident) {
  std::vector<Key> some;
  while (!wanted.empty() && some.size() < keys_per_load_max) {
    auto next = wanted.extract(wanted.begin());
    if (!is_resident(next.value())) some.push_back(std::move(next.value()));
  }
  return some;
}

}  // namespace

stock_memory::stock_memory(term_token writer, const warehouse_book& warehouses,
                           std::span<const sku_name> queued_skus)
    : last_epoch_(static_cast<std::uint64_t>(writer)),
      warehouses_(warehouses),
      wanted_skus_(queued_skus.begin(), queued_skus.end()) {
  for (const sku_name& sku : queued_skus) queued_.try_emplace(sku);
}

// The writer's token is a hash, so counting on from it meets no epoch of another writer's.
epoch stock_memory::fresh_epoch() {
  const auto fresh = static_cast<epoch>(++last_epoch_);
  return fresh == epoch::none || fresh == epoch::any ? fresh_epoch() : fresh;
}

stock_memory::resident* stock_memory::use(const sku_name& sku, steady_time now) {
  const auto found = skus_.find(sku.text());
  if (found == skus_.end()) {
    wanted_skus_.insert(sku);
    return nullptr;
  }
  resident& kept = *found->second;
  kept.used_at = now;
  // The buckets learn of it when one of their grants is found void.
  if (std::exchange(kept.rules_version, warehouses_.version()) != warehouses_.version() &&
      warehouses_.attach(kept.stock)) {
    kept.stock.epoch = fresh_epoch();
    kept.dealt_to = node_number::none;
  }
  return &kept;
}

const stock_memory::resident* stock_memory::find(const sku_name& sku) const {
  const auto found = skus_.find(sku.text());
  return found != skus_.end() ? found->second.get() : nullptr;
}

std::vector<sku_name> stock_memory::names() const {
  std::vector<sku_name> all;
  for (const auto& [sku, each] : skus_) {
    if (each->can_sell()) all.push_back(each->stock.sku);
  }
  return all;
}

std::vector<sku_name> stock_memory::queued_skus() const {
  std::vector<sku_name> all;
  all.reserve(queued_.size());
  for (const auto& [sku, lengths] : queued_) all.push_back(sku);
  return all;
}

void stock_memory::note_queues(const resident& kept) {
  const queue_lengths current = kept.queues
                                    ? queue_lengths{static_cast<std::int64_t>(kept.queues->waiters.size()),
                                                    static_cast<std::int64_t>(kept.queues->preorder_count())}
                                    : queue_lengths{};
  const queue_lengths before = std::exchange(queued_[kept.stock.sku], current);
  queued_total_.waiters += current.waiters - before.waiters;
  queued_total_.preorders += current.preorders - before.preorders;
  if (!kept.queues) queued_.erase(kept.stock.sku);
}

bool stock_memory::open_one(const sku_name& sku, working_set& open, steady_time now) {
  if (open.skus.all().empty()) opened_.clear();
  if (open.skus.is_open(sku)) return true;
  resident* found = use(sku, now);
  if (found == nullptr) return false;
  if (found->is_damaged) {
    open.damaged.insert(sku);
  } else {
    open.open(found->stock, found->queues);
    opened_.push_back(found);
  }
  return true;
}

void stock_memory::prefetch(std::span<const indirect<batch_entry>> entries) const {
  boost::container::static_vector<const resident*, 64> found;
  for (const indirect<batch_entry>& each : entries) {
    for_each_sku(*each, [&](const sku_name& sku) {
      const resident* kept = found.size() < decltype(found)::static_capacity ? find(sku) : nullptr;
      if (kept != nullptr) found.push_back(kept);
    });
  }
  for (const resident* kept : found) {
    prefetch_whole(kept);
    prefetch_whole(kept->stock.warehouses.data());
  }
}

bool stock_memory::needs_unloaded_waiters(const batch_entry& each) const {
  if (const auto* hold = std::get_if<reservation>(&each.subject);
      hold != nullptr && hold->state == hold_state::waiting) {
    const wait_terms& terms = hold->details->wait.value();
    return partial_.contains(terms.sku) && terms.ticket > find(terms.sku)->queues->last_ticket;
  }
  // Whoever joins a queue needs the ticket after the last, and a stock call's answer tells what is sellable.
  const auto* take = std::get_if<change::take>(&each.action);
  const bool joins = take != nullptr && (take->wait > millis{} || take->draft.details->source.preorder);
  if (!joins && !change::may_void_grants(each.action) && !std::holds_alternative<change::report>(each.action))
    return false;
  bool is_partial = false;
  for_each_sku(each, [&](const sku_name& sku) { is_partial = is_partial || partial_.contains(sku); });
  return is_partial;
}

bool stock_memory::open_for(const batch_entry& each, working_set& open, steady_time now) {
  bool has_all = partial_.empty() || !needs_unloaded_waiters(each);
  for_each_sku(each, [&](const sku_name& sku) { has_all = open_one(sku, open, now) && has_all; });
  for (allowance_key& key : allowances_of(each, open.books.sales)) {
    const auto found = allowances_.find(key);
    if (found == allowances_.end()) {
      wanted_allowances_.insert(std::move(key));
      has_all = false;
      continue;
    }
    found->second.used_at = now;
    open.allowances.try_emplace(std::move(key), allowance{found->second.taken});
  }
  return has_all;
}

std::map<node_number, stock_news> stock_memory::close(const working_set& open, position head,
                                                      const links& peers) {
  std::map<node_number, stock_news> news;
  for (auto next = opened_.begin(); const open_sku& sku : open.skus.all()) {
    resident& kept = **next++;
    ensure(&kept.stock == &sku.stock(), "the working set was opened from this memory");
    const sku_name& name = kept.stock.sku;
    // Its quota manager may have loaded it from an earlier writer, or have missed the news.
    if (sku.void_epoch() != epoch::none)
      news[peers.manager_of(name).node].invalidations.push_back({name, sku.void_epoch()});
    if (kept.queues || (!queued_.empty() && queued_.contains(name))) note_queues(kept);
    if (sku.is_changed()) kept.changed_at = head;
    // The offers to waiters may change though nothing that is stored does.
    if (!sku.is_changed() && !kept.queues) continue;
    if (kept.dealt_to == node_number::none) continue;
    if (sku.is_epoch_raised()) {
      news[std::exchange(kept.dealt_to, node_number::none)].invalidations.push_back(
          {name, sku.first_epoch()});
    } else if (portions freed = sku.news_for_buckets(); !freed.empty()) {
      news[kept.dealt_to].credits.push_back({name, kept.stock.epoch, std::move(freed)});
    }
  }
  for (const auto& [key, used] : open.allowances) {
    if (!used.is_changed) continue;
    kept_allowance& kept = allowances_.at(key);
    kept.taken = used.taken;
    kept.changed_at = head;
  }
  return news;
}

std::optional<stock_memory::load> stock_memory::begin_load(std::size_t waiters_max) {
  if (is_loading_ || (wanted_skus_.empty() && wanted_allowances_.empty() && partial_.empty()))
    return std::nullopt;
  is_loading_ = true;
  load next{
      waiters_max, take_some(wanted_skus_, [&](const sku_name& sku) { return skus_.contains(sku.text()); }),
      take_some(wanted_allowances_, [&](const allowance_key& key) { return allowances_.contains(key); })};
  for (const sku_name& sku : next.skus) {
    if (queued_.contains(sku)) next.queues.try_emplace(sku);
  }
  if (!partial_.empty()) next.more = {*partial_.begin(), find(*partial_.begin())->queues->last_ticket};
  return next;
}

/// Whoever wanted anything else asks again, but nobody may ask for a SKU whose queue can be served.
void stock_memory::cancel_load() {
  is_loading_ = false;
  for (const auto& [sku, lengths] : queued_) {
    if (find(sku) == nullptr) wanted_skus_.insert(sku);
  }
}

stock_memory::resident& stock_memory::add(const sku_name& sku, steady_time now) {
  auto added = std::make_unique<resident>(resident{.stock = {sku, fresh_epoch()}, .used_at = now});
  const std::string_view key = added->stock.sku.text();
  const auto [place, is_new] = skus_.emplace(key, std::move(added));
  ensure(is_new, "only a load brings a SKU into memory");
  return *place->second;
}

std::vector<sku_name> stock_memory::end_load(load done, steady_time now) {
  is_loading_ = false;
  if (done.more) {
    sku_queues& queues = *find(done.more->sku)->queues;
    queues.restore_part(done.more->places, done.waiters_max);
    if (!queues.is_partial) partial_.erase(done.more->sku);
  }
  for (auto found = done.stocks.found.begin(); const sku_name& sku : done.skus) {
    sku_stock& stock = add(sku, now).stock;
    if (found == done.stocks.found.end() || found->sku != sku) continue;
    stock.pinned_buckets = found->pinned_buckets;
    stock.waiting = found->waiting;
    stock.warehouses = std::move(found++->warehouses);
  }
  for (kit& each : done.stocks.kits)
    skus_.at(each.name.text())->stock.components = std::move(each.components);
  for (auto& [sku, queues] : done.queues) {
    resident& kept = *skus_.at(sku.text());
    if (kept.can_sell() && queues && queues->fit(kept.stock)) kept.queues = std::move(queues);
    if (!kept.is_whole()) partial_.insert(sku);
  }
  for (const sku_name& sku : done.skus) {
    resident& kept = *skus_.at(sku.text());
    const auto has_queue = [](const warehouse_stock& local) { return local.queued > 0; };
    if (kept.queues || (kept.stock.waiting == 0 && std::ranges::none_of(kept.stock.warehouses, has_queue)))
      continue;
    kept.stock.warehouses.clear();
    done.stocks.damaged.push_back(sku);
  }
  for (const sku_name& sku : done.stocks.damaged) {
    skus_.at(sku.text())->is_damaged = true;
    damaged_.insert(sku);
  }
  for (std::size_t at = 0; at < done.allowances.size(); ++at)
    allowances_.emplace(std::move(done.allowances[at]), kept_allowance{done.taken.at(at), 0, now});
  return std::move(done.stocks.damaged);
}

bool stock_memory::evict(position checkpoint, steady_time idle_since, std::size_t skus_max) {
  const auto may_go = [&](const auto& kept) {
    return kept.changed_at <= checkpoint && kept.used_at <= idle_since;
  };
  for (const sku_name& sku : std::exchange(damaged_, {})) skus_.erase(sku.text());
  erase_if(allowances_, [&](const auto& entry) { return may_go(entry.second); });
  if (skus_.size() > skus_max) {
    // With room to spare, so that the next few loads need no such pass.
    std::size_t excess = skus_.size() - skus_max + skus_max / 16;
    erase_if(skus_, [&](const auto& entry) {
      const bool goes = excess > 0 && !entry.second->queues && may_go(*entry.second);
      excess -= goes ? 1 : 0;
      return goes;
    });
  }
  return !allowances_.empty() || skus_.size() > skus_max;
}

}  // namespace holdfast
