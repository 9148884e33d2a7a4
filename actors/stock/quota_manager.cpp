#include <algorithm>
#include <map>
#include <set>

#include "holdfast/actors/node_actor.hpp"
#include "holdfast/actors/spawn.hpp"
#include "holdfast/actors/stock/snapshot.hpp"

namespace holdfast {
namespace {

constexpr std::chrono::seconds housekeeping_interval{1};
constexpr std::size_t skus_per_load_max = 4'096;
constexpr millis load_retry_delay{50};

/// A catalogue that fell idle all at once leaves in parts, so that selling goes on meanwhile.
constexpr std::size_t idle_skus_per_interval_max = 5'000;

struct load_request {
  std::uint64_t serial = 0;
  node_number writer = node_number::none;
  std::vector<sku_name> skus;
};

/// Owns the SKUs that are in memory: it loads them from the writer, many at a time, gives each an
/// allocator and buckets, and lets them go when they are idle or move to another node. It also hosts buckets
/// for the quota managers of other nodes.
class quota_manager : public node_actor<quota_manager_actor>, private allocator_host {
public:
  using node_actor::node_actor;

  const char* name() const override { return "quota manager"; }

  behavior_type make_behavior() override {
    find_sites();
    return {
        [this](take_units& batch) { allocator_for(batch.sku).on_take(batch, now()); },
        [this](take_bundle& bundle) { on_takes(bundle.items); },
        [this](call_for_units& call) { allocator_for(call.undecided.sku).on_call_for_units(call); },
        [this](const gathered& reply) { tell(reply.sku, &allocator::on_gathered, reply); },
        [this](const bucket_lost& news) { tell(news.sku, &allocator::on_bucket_lost, news.bucket); },
        [this](const stock_news& news) { on_news(news); },
        [this](const grants_lost& news) { forget_dealings_with(news.coordinator); },
        [this](const skus_loaded& reply) { on_loaded(reply); },
        [this](const demand_report& report) { on_demand(report); },
        [this](const open_bucket& request) { open_guest(request); },
        [this](const bucket_opened& news) { on_bucket_opened(news); },
        [this](const close_bucket& request) { close_guest(request); },
        [this](const ask_activity& question) { tell_buckets(question); },
        [this](plan_changed /*news*/) {
          follow_plan();
          if (loading_ && loading_->writer != peers().writer().node) ask_writer();
        },
        [this](const peer_lost& news) { on_peer_lost(news.peer); },
        [this](const take_snapshot& request) {
          snapshot_.on_request(request);
          schedule_housekeeping();
        },
        [this](const grants_recalled& reply) { snapshot_.on_recalled(reply); },
        [this](unsold_read& reply) { snapshot_.on_read(reply); },
        [](const continuation& next) { next.resume(); },
    };
  }

  /// The buckets go with their manager. Its successor raises each SKU's epoch before it deals again.
  void on_exit() override {
    // No timer may be set any more.
    is_housekeeping_due_ = true;
    for (auto& [sku, each] : allocators_) each->retire();
    dismiss_retired();
    while (!guests_.empty()) dismiss_guests(guests_.begin()->first);
  }

private:
  links& network() const override { return peers(); }
  const settings& rules() const override { return options(); }
  steady_time now() const override { return steady_now(); }
  const std::vector<node_number>& sites() const override { return sites_; }
  any_address start_bucket(const sku_name& sku) override { return start_bucket_for(peers().here(), sku); }

  void retire_bucket(any_address bucket) override {
    retired_.push_back(bucket);
    schedule_housekeeping();
  }

  any_address start_bucket_for(node_number manager, const sku_name& sku) {
    const any_address where{peers().here(), peers().fresh_number()};
    peers().bind(where, caf::actor_cast<caf::strong_actor_ptr>(
                            spawn_bucket(system(), shared_context(), sku, where, manager)));
    return where;
  }

  void open_guest(const open_bucket& request) {
    const any_address guest = start_bucket_for(request.manager, request.sku);
    guests_[request.manager].insert(guest.actor);
    peers().send(quota_manager_on(request.manager), bucket_opened{request.sku, guest});
  }

  void close_guest(const close_bucket& request) {
    if (guests_[request.manager].erase(request.bucket.actor) > 0)
      peers().send(bucket_at(request.bucket), dismiss{});
  }

  void dismiss_guests(node_number manager) {
    for (const std::uint64_t guest : guests_[manager])
      peers().send(bucket_at({peers().here(), guest}), dismiss{});
    guests_.erase(manager);
  }

  void on_bucket_opened(const bucket_opened& news) {
    if (!allocators_.contains(news.sku)) retire_bucket(news.bucket);
    tell(news.sku, &allocator::on_bucket_opened, news.bucket);
  }

  void tell_buckets(const ask_activity& question) {
    activity_told reply{question.serial};
    if (const auto found = allocators_.find(question.sku); found != allocators_.end()) {
      for (const any_address bucket : found->second->buckets())
        reply.items.push_back({bucket.node, {.buckets = 1}});
    }
    peers().send(router_on(question.router), std::move(reply));
  }

  /// The nodes after this one come first, so that SKUs with few buckets do not all use the same nodes.
  void find_sites() {
    sites_ = peers().workers();
    std::erase_if(sites_,
                  [&](node_number each) { return each == peers().here() || !peers().can_reach(each); });
    std::rotate(sites_.begin(), std::ranges::upper_bound(sites_, peers().here()), sites_.end());
    sites_.insert(sites_.begin(), peers().here());
  }

  /// A coordinator that follows another plan may bring a SKU back here, so this is done at each housekeeping
  /// too.
  void follow_plan() {
    find_sites();
    if (peers().workers() == std::vector{peers().here()}) return;
    forget_if([&](const sku_name& sku, const allocator& /*each*/) {
      return peers().manager_of(sku).node != peers().here();
    });
  }

  void on_peer_lost(node_number peer) {
    find_sites();
    dismiss_guests(peer);
    forget_dealings_with(peer);
    if (loading_ && loading_->writer == peer) ask_writer();
  }

  /// The writer's credits count as dealings.
  void forget_dealings_with(node_number node) {
    const bool is_writer = node == loaded_from_ && node != peers().here();
    forget_if([&](const sku_name& /*sku*/, const allocator& each) {
      return is_writer || each.has_dealt_with(node);
    });
  }

  /// The next request then loads the SKU under a new epoch. An allocator that is loading is about to have
  /// one.
  void forget_if(const auto& is_unwanted) {
    erase_if(allocators_, [&](const auto& entry) {
      if (!is_unwanted(entry.first, *entry.second)) return false;
      entry.second->retire();
      return !entry.second->is_loading();
    });
    snapshot_.go_on();
  }

  allocator& allocator_for(const sku_name& sku) {
    schedule_housekeeping();
    std::unique_ptr<allocator>& found = allocators_[sku];
    if (!found) {
      found = std::make_unique<allocator>(static_cast<allocator_host&>(*this), sku,
                                          std::ssize(allocators_) <= options().buckets.eager_skus);
    }
    return *found;
  }

  void on_takes(std::vector<take_units>& batches) {
    const steady_time arrived_at = now();
    bundle_replies([&] {
      for (take_units& batch : batches) allocator_for(batch.sku).on_take(batch, arrived_at);
    });
  }

  /// `work` must not advance the snapshot, whose recalls have to travel behind these grants.
  void bundle_replies(const auto& work) {
    bundles_.emplace();
    work();
    for (auto bundles = std::exchange(bundles_, std::nullopt); auto& [coordinator, bundle] : *bundles)
      peers().send(coordinator_on(coordinator), std::move(bundle));
  }

  void grant_to(node_number coordinator, units_taken taken) override {
    if (bundles_) return (*bundles_)[coordinator].items.push_back(std::move(taken));
    peers().send(coordinator_on(coordinator), std::move(taken));
  }

  /// News of a SKU that is not in memory can be dropped: loading it will read the result.
  void tell(const sku_name& sku, auto handler, const auto& news) {
    if (const auto found = allocators_.find(sku); found != allocators_.end()) (*found->second.*handler)(news);
    snapshot_.go_on();
  }

  void on_news(const stock_news& news) {
    for (const credit& freed : news.credits) tell(freed.sku, &allocator::on_credit, freed);
    for (const invalidation& each : news.invalidations)
      tell(each.sku, &allocator::on_invalidation, each.epoch);
  }

  /// Ids fall evenly on the coordinators, so each one's figure stands for all.
  void on_demand(const demand_report& report) {
    for (const demand_report::item& item : report.items)
      tell(item.sku, &allocator::on_demand, item.requests_per_second * std::ssize(sites_));
  }

  void load(const sku_name& sku) override {
    to_load_.push_back(sku);
    if (std::exchange(is_loading_, true)) return;
    // Behind the mail that is waiting, which may name more SKUs.
    send(this, continuation{[this] { load_next(); }});
  }

  void load_next() {
    is_loading_ = !to_load_.empty();
    if (!is_loading_) return;
    const auto end = to_load_.begin() + std::min<std::ptrdiff_t>(std::ssize(to_load_), skus_per_load_max);
    loading_ = {.skus = {std::move_iterator{to_load_.begin()}, std::move_iterator{end}}};
    to_load_.erase(to_load_.begin(), end);
    ask_writer();
  }

  void ask_writer() {
    const auto writer = peers().writer();
    loading_->serial = peers().fresh_number();
    loading_->writer = writer.node;
    if (peers().send(writer, load_skus{peers().here(), loading_->serial, loading_->skus})) return;
    after(load_retry_delay, [this, serial = loading_->serial] {
      if (loading_ && loading_->serial == serial) ask_writer();
    });
  }

  void on_loaded(const skus_loaded& reply) {
    if (!loading_ || loading_->serial != reply.serial) return;
    loaded_from_ = loading_->writer;
    // No epoch outlives the term of its writer.
    if (std::exchange(writer_term_, reply.term) != reply.term)
      forget_if([](const sku_name& /*sku*/, const allocator& each) { return !each.is_loading(); });
    bundle_replies([&] {
      for (auto found = reply.found.begin(); const sku_name& sku : loading_->skus) {
        if (found != reply.found.end() && found->sku == sku) {
          allocators_.at(sku)->on_loaded(*found++);
        } else {
          allocators_.at(sku)->refuse_waiting();
          forget(sku);
        }
      }
    });
    loading_.reset();
    load_next();
  }

  void forget(const sku_name& sku) {
    const auto found = allocators_.find(sku);
    found->second->retire();
    allocators_.erase(found);
  }

  void schedule_housekeeping() {
    if (std::exchange(is_housekeeping_due_, true)) return;
    after(housekeeping_interval, [this] { keep_house(); });
  }

  void keep_house() {
    is_housekeeping_due_ = false;
    dismiss_retired();
    follow_plan();
    const steady_time idle_since = steady_now() - options().buckets.idle;
    bool is_any_idle = false;
    for (auto& [sku, each] : allocators_) {
      if (!each->is_at_rest()) each->keep_house();
      is_any_idle = is_any_idle || each->last_used() <= idle_since;
    }
    snapshot_.keep_house();
    if (is_any_idle || std::ssize(allocators_) > options().buckets.resident_skus) forget_idle(idle_since);
    if (!allocators_.empty() || snapshot_.is_under_way()) schedule_housekeeping();
  }

  /// A retired bucket stays until the next housekeeping, to pass on what was already on its way to it.
  void dismiss_retired() {
    for (const any_address bucket : std::exchange(retired_, {})) {
      if (bucket.node == peers().here()) {
        peers().send(bucket_at(bucket), dismiss{});
      } else {
        peers().send(quota_manager_on(bucket.node), close_bucket{peers().here(), bucket});
      }
    }
  }

  void forget_idle(steady_time idle_since) {
    const auto excess = std::max<std::int64_t>(std::ssize(allocators_) - options().buckets.resident_skus, 0);
    std::vector<std::pair<steady_time, const sku_name*>> candidates;
    std::size_t idle = 0;
    for (const auto& [sku, each] : allocators_) {
      const bool is_idle = each->last_used() <= idle_since;
      if (!each->is_dealt() || (!is_idle && excess == 0)) continue;
      candidates.emplace_back(each->last_used(), &sku);
      idle += is_idle ? 1 : 0;
    }
    const std::size_t count = std::min(
        candidates.size(), std::max<std::size_t>(excess, std::min(idle, idle_skus_per_interval_max)));
    std::ranges::nth_element(candidates, candidates.begin() + static_cast<std::ptrdiff_t>(count), {},
                             [](const auto& each) { return each.first; });
    for (std::size_t at = 0; at < count; ++at) forget(*candidates[at].second);
  }

  allocator_map allocators_;
  snapshot snapshot_{*this, allocators_, figures()};
  std::vector<node_number> sites_;
  /// The buckets here that belong to each other node.
  std::map<node_number, std::set<std::uint64_t>> guests_;
  std::optional<std::map<node_number, taken_bundle>> bundles_;
  std::vector<sku_name> to_load_;
  /// One request is with the writer at a time.
  std::optional<load_request> loading_;
  node_number loaded_from_ = node_number::none;
  term_token writer_term_ = term_token::none;
  std::vector<any_address> retired_;
  bool is_loading_ = false;

  bool is_housekeeping_due_ = false;
};

}  // namespace

quota_manager_actor spawn_quota_manager(caf::actor_system& system, context_ptr shared) {
  return system.spawn<quota_manager>(std::move(shared));
}

}  // namespace holdfast
