#include "holdfast/actors/coordinator/grant_collector.hpp"

#include <algorithm>
#include <map>

#include <boost/unordered/unordered_flat_set.hpp>

namespace holdfast {
namespace {

/// A few misses are ordinary: another job held the last units for a moment.
constexpr std::uint32_t misses_per_invalidation = 8;

std::vector<sku_request>& requests_of(job& taker) {
  return std::get<change::take>(taker.work->action).requests;
}

void mark_contended(job& taker, std::uint32_t number) {
  const std::vector<sku_request>& requests = requests_of(taker);
  std::vector<std::uint32_t>& contended = taker.taking.contended;
  const auto at =
      std::ranges::lower_bound(contended, requests[number].sku, {},
                               [&](std::uint32_t other) -> const sku_name& { return requests[other].sku; });
  if (at == contended.end() || *at != number) contended.insert(at, number);
}

}  // namespace

void grant_collector::begin(job& taker, steady_time now) {
  give_back(*taker.work);
  taker.at = stage::taking;
  ++taker.taking.attempt;
  taker.taking.contended_granted = 0;
  taker.taking.replies_awaited = 0;

  const std::vector<sku_request>& requests = requests_of(taker);
  for (std::uint32_t number = 0; requests.size() > 1 && number < requests.size(); ++number) {
    const auto way = routes_.find(requests[number].sku);
    if (way != routes_.end() && way->second.was_refused) mark_contended(taker, number);
  }
  ask_next(taker, now);
}

bool grant_collector::is_hopeless(const job& taker) const {
  const std::vector<sku_request>& requests = std::get<change::take>(taker.work->action).requests;
  const auto way = requests.size() == 1 ? routes_.find(requests.front().sku) : routes_.end();
  return way != routes_.end() && way->second.sold_out == requests.front().wanted;
}

void grant_collector::note_sold_out(const job& taker) {
  const std::vector<sku_request>& requests = std::get<change::take>(taker.work->action).requests;
  if (requests.size() != 1 || taker.taking.attempt == 0) return;
  if (const auto way = routes_.find(requests.front().sku); way != routes_.end())
    way->second.sold_out = requests.front().wanted;
}

void grant_collector::retry(job& taker, steady_time now) {
  for (const sku_request& part : requests_of(taker)) forget_buckets(part.sku);
  begin(taker, now);
}

void grant_collector::retry_after_miss(job& taker, steady_time now) {
  if (++taker.taking.misses % misses_per_invalidation == 0) {
    for (const sku_request& part : requests_of(taker)) {
      if (part.granted.epoch != epoch::none) pass_on(invalidation{part.sku, part.granted.epoch});
    }
  }
  retry(taker, now);
}

void grant_collector::ask_next(job& taker, steady_time now) {
  take_progress& progress = taker.taking;
  progress.asked_at = now;
  if (progress.contended_granted < progress.contended.size()) {
    return ask(taker, progress.contended[progress.contended_granted++]);
  }
  const std::vector<sku_request>& requests = requests_of(taker);
  for (std::uint32_t number = 0; number < requests.size(); ++number) {
    if (requests[number].granted.parts.empty()) ask(taker, number);
  }
}

void grant_collector::ask(job& taker, std::uint32_t number) {
  const sku_request& part = requests_of(taker)[number];
  const auto [place, is_new] = place_in_outgoing_.try_emplace(part.sku, outgoing_.size());
  if (is_new) outgoing_.push_back({part.sku, peers_.here()});
  outgoing_[place->second].requests.push_back(
      {{static_cast<std::uint64_t>(taker.id), taker.taking.attempt, number}, part.wanted});
  ++taker.taking.replies_awaited;
}

void grant_collector::on_taken(std::span<units_taken> news, steady_time now,
                               const std::function<void(job&)>& on_done) {
  for (units_taken& taken : news) {
    note_refusal(taken);
    for (take_reply& reply : taken.replies) {
      job* taker = jobs_.find(job_id{reply.ticket.job});
      if (taker == nullptr || taker->at != stage::taking || taker->taking.attempt != reply.ticket.attempt) {
        if (!reply.parts.empty()) pass_on(credit{taken.sku, taken.epoch, std::move(reply.parts)});
      } else if (on_reply(*taker, reply, taken.epoch, now)) {
        on_done(*taker);
      }
    }
  }
}

void grant_collector::note_refusal(const units_taken& taken) {
  if (!taken.replies.empty() && taken.replies.back().parts.empty()) {
    routes_[taken.sku].was_refused = true;
    // The next report clears such routes away.
    has_demand_ = true;
  } else if (const auto way = routes_.find(taken.sku); way != routes_.end()) {
    way->second.was_refused = false;
  }
}

bool grant_collector::on_reply(job& taker, take_reply& reply, holdfast::epoch granted_in, steady_time now) {
  std::vector<sku_request>& requests = requests_of(taker);
  if (reply.parts.empty()) {
    give_back(*taker.work);
    requests[reply.ticket.request].granted.epoch = granted_in;
    if (requests.size() > 1) mark_contended(taker, reply.ticket.request);
    return true;
  }
  requests[reply.ticket.request].granted = {granted_in, std::move(reply.parts)};
  if (--taker.taking.replies_awaited == 0) ask_next(taker, now);
  return taker.taking.replies_awaited == 0;
}

void grant_collector::on_bucket_list(bucket_list list) {
  if (list.buckets.empty()) {
    routes_.erase(list.sku);
  } else {
    routes_[list.sku].buckets = std::move(list.buckets);
  }
}

void grant_collector::forget_all_buckets() {
  for (auto& [sku, way] : routes_) way.buckets.clear();
}

void grant_collector::give_back(batch_entry& work) {
  auto* take = std::get_if<change::take>(&work.action);
  if (take == nullptr) return;
  for (sku_request& part : take->requests) {
    grant unused = std::exchange(part.granted, {});
    if (!unused.parts.empty()) pass_on(credit{part.sku, unused.epoch, std::move(unused.parts)});
  }
}

void grant_collector::pass_on(credit freed) {
  if (!news_.credits.empty() && news_.credits.back().sku == freed.sku &&
      news_.credits.back().epoch == freed.epoch) {
    for (const portion& part : freed.parts) merge(news_.credits.back().parts, part);
    return;
  }
  forget_buckets(freed.sku);
  news_.credits.push_back(std::move(freed));
}

void grant_collector::pass_on(invalidation raised) {
  forget_buckets(raised.sku);
  news_.invalidations.push_back(std::move(raised));
}

void grant_collector::forget_buckets(const sku_name& sku) {
  const auto way = routes_.find(sku);
  if (way == routes_.end()) return;
  way->second.buckets.clear();
  way->second.sold_out.reset();
}

void grant_collector::declare_lost() {
  for (const node_number manager : peers_.workers())
    peers_.send(quota_manager_on(manager), grants_lost{peers_.here()});
}

void grant_collector::recall(const recall_grants& request) {
  const boost::unordered_flat_set<sku_name> wanted{request.skus.begin(), request.skus.end()};
  open_recall& opened = recalls_.emplace_back(open_recall{request.manager, request.serial});
  jobs_.for_each([&](job& each) {
    if (each.at > stage::taking && each.taking.attempt > 0)
      opened.awaited.emplace_back(each.id, each.taking.attempt);
    if (each.at != stage::taking) return;
    for (std::uint32_t number = 0; sku_request & part : requests_of(each)) {
      if (!part.granted.parts.empty() && wanted.contains(part.sku)) {
        pass_on(credit{part.sku, part.granted.epoch, std::exchange(part.granted.parts, {})});
        ask(each, number);
      }
      ++number;
    }
  });
}

void grant_collector::answer_recalls() {
  const auto is_settled = [&](const std::pair<job_id, std::uint32_t>& awaited) {
    const job* taker = jobs_.find(awaited.first);
    return taker == nullptr || taker->at <= stage::taking || taker->taking.attempt != awaited.second;
  };
  for (open_recall& each : recalls_) {
    while (!each.awaited.empty() && is_settled(each.awaited.back())) each.awaited.pop_back();
    if (each.awaited.empty())
      peers_.send(quota_manager_on(each.manager), grants_recalled{each.serial, peers_.here()});
  }
  std::erase_if(recalls_, [](const open_recall& each) { return each.awaited.empty(); });
}

void grant_collector::flush() {
  if (!news_.credits.empty() || !news_.invalidations.empty()) send_news();
  if (!outgoing_.empty()) send_requests();
  answer_recalls();
}

void grant_collector::send_news() {
  std::map<node_number, stock_news> by_manager;
  for (credit& freed : news_.credits)
    by_manager[peers_.manager_of(freed.sku).node].credits.push_back(std::move(freed));
  for (invalidation& each : news_.invalidations)
    by_manager[peers_.manager_of(each.sku).node].invalidations.push_back(std::move(each));
  for (auto& [node, news] : by_manager) peers_.send(quota_manager_on(node), std::move(news));
  news_ = {};
}

void grant_collector::send_requests() {
  std::map<node_number, take_bundle> by_manager;
  for (take_units& batch : outgoing_) {
    const auto way = routes_.find(batch.sku);
    if (way != routes_.end()) {
      has_demand_ = true;
      way->second.requests_since_report += std::ssize(batch.requests);
    }
    if (way != routes_.end() && !way->second.buckets.empty()) {
      send_to_bucket(way->second, std::move(batch));
    } else {
      by_manager[peers_.manager_of(batch.sku).node].items.push_back(std::move(batch));
    }
  }
  for (auto& [node, bundle] : by_manager) peers_.send(quota_manager_on(node), std::move(bundle));
  outgoing_.clear();
  place_in_outgoing_.clear();
}

void grant_collector::send_to_bucket(route& way, take_units batch) {
  if (!peers_.send(bucket_at(way.buckets[way.turn++ % way.buckets.size()]), std::move(batch)))
    way.buckets.clear();
}

void grant_collector::report_demand(std::chrono::nanoseconds elapsed) {
  std::map<node_number, demand_report> by_manager;
  for (auto& [sku, way] : routes_) {
    if (way.requests_since_report == 0) continue;
    const std::int64_t rate = std::chrono::seconds{std::exchange(way.requests_since_report, 0)} / elapsed;
    by_manager[peers_.manager_of(sku).node].items.push_back({sku, rate});
  }
  for (auto& [node, report] : by_manager) peers_.send(quota_manager_on(node), std::move(report));

  // Such as SKUs that do not exist.
  erase_if(routes_, [](const auto& known) { return known.second.buckets.empty(); });
  has_demand_ = false;
}

}  // namespace holdfast
