#include "holdfast/actors/desk/grant_collector.hpp"

#include <algorithm>
#include <map>

namespace holdfast {
namespace {

/// A few misses are ordinary: another job held the last units for a moment.
constexpr std::uint32_t misses_per_doubt = 8;

std::vector<claim>& claims_of(job& taker) {
  return std::get<posting::take>(taker.work.action).claims;
}

void mark_contended(job& taker, std::uint32_t number) {
  const std::vector<claim>& claims = claims_of(taker);
  std::vector<std::uint32_t>& contended = taker.taking.contended;
  const auto at =
      std::ranges::lower_bound(contended, claims[number].sku, {},
                               [&](std::uint32_t other) -> const sku_name& { return claims[other].sku; });
  if (at == contended.end() || *at != number) contended.insert(at, number);
}

}  // namespace

void grant_collector::begin(job& taker, steady_time now) {
  give_back(taker.work);
  taker.at = stage::taking;
  ++taker.taking.attempt;
  taker.taking.contended_granted = 0;
  taker.taking.replies_awaited = 0;

  const std::vector<claim>& claims = claims_of(taker);
  for (std::uint32_t number = 0; claims.size() > 1 && number < claims.size(); ++number) {
    const auto way = routes_.find(claims[number].sku);
    if (way != routes_.end() && way->second.was_refused) mark_contended(taker, number);
  }
  ask_next(taker, now);
}

void grant_collector::retry(job& taker, steady_time now) {
  for (const claim& part : claims_of(taker)) forget_buckets(part.sku);
  begin(taker, now);
}

void grant_collector::retry_after_miss(job& taker, steady_time now) {
  if (++taker.taking.misses % misses_per_doubt == 0) {
    for (const claim& part : claims_of(taker)) {
      if (part.granted.epoch != epoch::none) pass_on(doubt{part.sku, part.granted.epoch});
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
  const std::vector<claim>& claims = claims_of(taker);
  for (std::uint32_t number = 0; number < claims.size(); ++number) {
    if (claims[number].granted.parts.empty()) ask(taker, number);
  }
}

void grant_collector::ask(job& taker, std::uint32_t claim_number) {
  const claim& part = claims_of(taker)[claim_number];
  route& way = routes_[part.sku];
  if (way.outgoing.empty()) with_outgoing_.push_back(part.sku);
  way.outgoing.push_back(
      {{static_cast<std::uint64_t>(taker.id), taker.taking.attempt, claim_number}, part.wanted});
  ++taker.taking.replies_awaited;
}

std::vector<job*> grant_collector::on_taken(units_taken& taken, steady_time now) {
  if (const auto way = routes_.find(taken.sku); way != routes_.end() && !taken.replies.empty()) {
    way->second.was_refused = taken.replies.back().parts.empty();
  }
  std::vector<job*> done;
  done.reserve(taken.replies.size());
  for (take_reply& reply : taken.replies) {
    job* taker = jobs_.find(job_id{reply.ticket.job});
    if (taker == nullptr || taker->at != stage::taking || taker->taking.attempt != reply.ticket.attempt) {
      if (!reply.parts.empty()) pass_on(credit{taken.sku, taken.epoch, std::move(reply.parts)});
    } else if (on_reply(*taker, reply, taken.epoch, now)) {
      taker->at = stage::ready;
      done.push_back(taker);
    }
  }
  return done;
}

bool grant_collector::on_reply(job& taker, take_reply& reply, holdfast::epoch granted_in, steady_time now) {
  std::vector<claim>& claims = claims_of(taker);
  if (reply.parts.empty()) {
    give_back(taker.work);
    claims[reply.ticket.claim].granted.epoch = granted_in;
    if (claims.size() > 1) mark_contended(taker, reply.ticket.claim);
    return true;
  }
  claims[reply.ticket.claim].granted = {granted_in, std::move(reply.parts)};
  if (--taker.taking.replies_awaited == 0) ask_next(taker, now);
  return taker.taking.replies_awaited == 0;
}

void grant_collector::on_bucket_list(bucket_list list) {
  const auto way = routes_.find(list.sku);
  if (way == routes_.end()) return;
  // Ids fall evenly on the nodes, so their buckets empty evenly if each desk keeps to its own.
  const auto is_elsewhere = [&](any_address bucket) { return bucket.node != peers_.here(); };
  if (!std::ranges::all_of(list.buckets, is_elsewhere)) std::erase_if(list.buckets, is_elsewhere);
  if (list.buckets.empty() && way->second.outgoing.empty()) {
    routes_.erase(way);
  } else {
    way->second.buckets = std::move(list.buckets);
  }
}

void grant_collector::forget_all_buckets() {
  for (auto& [sku, way] : routes_) way.buckets.clear();
}

void grant_collector::give_back(slip& work) {
  auto* take = std::get_if<posting::take>(&work.action);
  if (take == nullptr) return;
  for (claim& part : take->claims) {
    grant unused = std::exchange(part.granted, {});
    if (!unused.parts.empty()) pass_on(credit{part.sku, unused.epoch, std::move(unused.parts)});
  }
}

// Requests follow news through the quota manager, so that they cannot overtake it on the way to a bucket.

void grant_collector::pass_on(credit freed) {
  if (!news_.credits.empty() && news_.credits.back().sku == freed.sku &&
      news_.credits.back().epoch == freed.epoch) {
    for (const portion& part : freed.parts) merge(news_.credits.back().parts, part);
    return;
  }
  forget_buckets(freed.sku);
  news_.credits.push_back(std::move(freed));
}

void grant_collector::pass_on(doubt raised) {
  forget_buckets(raised.sku);
  news_.doubts.push_back(std::move(raised));
}

void grant_collector::forget_buckets(const sku_name& sku) {
  if (const auto way = routes_.find(sku); way != routes_.end()) way->second.buckets.clear();
}

std::vector<portions> grant_collector::outstanding(const std::vector<count_grants::item>& skus) {
  boost::unordered_flat_map<sku_name, std::size_t> wanted;
  for (std::size_t at = 0; at < skus.size(); ++at) wanted.emplace(skus[at].sku, at);

  std::vector<portions> sums(skus.size());
  jobs_.for_each([&](job& each) {
    if (!std::holds_alternative<posting::take>(each.work.action)) return;
    for (const claim& part : claims_of(each)) {
      const auto found = wanted.find(part.sku);
      if (found == wanted.end() || skus[found->second].epoch != part.granted.epoch) continue;
      for (const portion& held : part.granted.parts) merge(sums[found->second], held);
    }
  });
  return sums;
}

void grant_collector::flush() {
  if (!news_.credits.empty() || !news_.doubts.empty()) send_news();
  for (const sku_name& sku : with_outgoing_) send_requests(sku, routes_.at(sku));
  with_outgoing_.clear();
}

void grant_collector::send_news() {
  std::map<node_number, stock_news> by_manager;
  for (credit& freed : news_.credits)
    by_manager[peers_.manager_of(freed.sku).node].credits.push_back(std::move(freed));
  for (doubt& each : news_.doubts)
    by_manager[peers_.manager_of(each.sku).node].doubts.push_back(std::move(each));
  for (auto& [node, news] : by_manager) {
    news.from = peers_.here();
    peers_.send(quota_manager_on(node), std::move(news));
  }
  news_ = {};
}

void grant_collector::send_requests(const sku_name& sku, route& way) {
  has_demand_ = true;
  way.requests_since_report += std::ssize(way.outgoing);
  take_units batch{sku, peers_.here(), std::exchange(way.outgoing, {})};
  if (way.buckets.empty()) {
    peers_.send(peers_.manager_of(sku), std::move(batch));
  } else if (!peers_.send(bucket_at(way.buckets[way.turn++ % way.buckets.size()]), std::move(batch))) {
    way.buckets.clear();
  }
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
  erase_if(routes_,
           [](const auto& known) { return known.second.buckets.empty() && known.second.outgoing.empty(); });
  has_demand_ = false;
}

}  // namespace holdfast
