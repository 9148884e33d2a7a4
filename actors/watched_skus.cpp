#include "holdfast/actors/watched_skus.hpp"

#include <span>
#include <utility>

namespace holdfast {
namespace {

constexpr std::size_t watches_max = 64;
constexpr std::size_t watched_channels_max = 256;
constexpr std::chrono::minutes watched_for{1};

std::span<const request_line> demand_of(const command& request) {
  if (const auto* wanted = std::get_if<reserve>(&request)) return wanted->lines;
  if (const auto* cart = std::get_if<put_cart>(&request)) return cart->lines;
  return {};
}

}  // namespace

node_activity watched_skus::look_at(const std::vector<sku_name>& skus, steady_time now) {
  const auto is_forgotten = [&](const watch& each) { return now - each.looked_at > watched_for; };
  if (std::ranges::any_of(watches_, [&](const auto& entry) { return is_forgotten(entry.second); })) {
    std::erase_if(by_sku_, [&](const auto& entry) { return is_forgotten(*entry.second); });
    std::erase_if(watches_, [&](const auto& entry) { return is_forgotten(entry.second); });
  }
  if (watches_.size() == watches_max && !watches_.contains(skus)) return {};
  const auto [found, is_new] = watches_.try_emplace(skus);
  if (is_new) {
    for (const sku_name& sku : skus) by_sku_.emplace(sku, &found->second);
  }
  found->second.looked_at = now;
  return found->second.figures;
}

void watched_skus::for_each_watch(const auto& lines, auto visit) {
  ++round_;
  for (const auto& line : lines) {
    for (auto [each, end] = by_sku_.equal_range(line.sku); each != end; ++each)
      visit(each->second->figures, line, std::exchange(each->second->round, round_) != round_);
  }
}

void watched_skus::note_answer(const command& request, const answer& reply) {
  const auto* made = std::get_if<receipt>(&reply);
  const auto* refused = std::get_if<problem>(&reply);
  const bool is_reserve = std::holds_alternative<reserve>(request);
  for_each_watch(demand_of(request),
                 [&](node_activity& figures, const request_line& /*line*/, bool is_first) {
                   if (!is_first) return;
                   if (is_reserve && made == nullptr) ++figures.refused;
                   if (is_reserve && made != nullptr && made->created) ++figures.sold;
                   if (refused != nullptr && refused->code != problem_code::waiting)
                     ++figures.outcomes.refused;
                 });
}

void watched_skus::note_limited(const command& request) {
  for_each_watch(demand_of(request), [](node_activity& figures, const request_line& /*line*/, bool is_first) {
    if (is_first) ++figures.outcomes.limited;
  });
}

void watched_skus::note_change(const reservation& hold, bool is_new, bool was_ordered) {
  if (is_new && hold.state == hold_state::waiting) {
    for_each_watch(std::span{&hold.details->wait.value(), 1},
                   [](node_activity& figures, const wait_terms& /*terms*/, bool /*is_first*/) {
                     ++figures.outcomes.waitlisted;
                   });
  }
  const bool is_cart = is_new && hold.state == hold_state::cart;
  if (!is_cart && (was_ordered || !has_been_ordered(hold))) return;
  const channel_name channel = hold.channel.value_or("");
  for_each_watch(hold.lines, [&](node_activity& figures, const reservation_line& line, bool is_first) {
    buyer_outcomes& counted = figures.outcomes;
    if (is_first) ++(is_cart ? counted.carts : counted.orders);
    if (!is_cart && (counted.channels.size() < watched_channels_max || counted.channels.contains(channel)))
      counted.channels[channel] += line.held;
  });
}

}  // namespace holdfast
