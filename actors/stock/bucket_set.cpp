#include "holdfast/actors/stock/bucket_set.hpp"

#include <algorithm>

namespace holdfast {
namespace {

constexpr std::chrono::seconds opening_wait{2};

node_number site_of(const allocator_host& host, std::size_t bucket) {
  return host.sites()[bucket % host.sites().size()];
}

}  // namespace

bool bucket_set::is_awaiting(steady_time now) const {
  return awaited_ > 0 && now - asked_at_ < opening_wait;
}

std::vector<any_address> bucket_set::for_coordinator(node_number coordinator, node_number manager) const {
  const node_number site =
      std::ranges::count(in_use_, coordinator, &any_address::node) > 0 ? coordinator : manager;
  std::vector<any_address> usable = in_use_;
  std::erase_if(usable, [&](any_address bucket) { return bucket.node != site; });
  return usable;
}

bool bucket_set::arrange(allocator_host& host, const sku_name& sku, std::size_t count) {
  const std::vector<any_address> before = std::exchange(in_use_, {});
  std::vector<any_address> open = std::exchange(spare_, {});
  open.insert(open.begin(), before.begin(), before.end());
  const bool may_ask = !is_awaiting(host.now());
  if (may_ask) {
    awaited_ = 0;
    asked_at_ = host.now();
  }

  const node_number here = host.network().here();
  for (std::size_t at = 0; at < count; ++at) {
    const node_number site = site_of(host, at);
    if (const auto found = std::ranges::find(open, site, &any_address::node); found != open.end()) {
      in_use_.push_back(*found);
      open.erase(found);
    } else if (site == here) {
      in_use_.push_back(host.start_bucket(sku));
    } else if (may_ask) {
      host.network().send(quota_manager_on(site), open_bucket{sku, here});
      ++awaited_;
    }
  }
  for (const any_address unused : open) host.retire_bucket(unused);
  return in_use_ != before;
}

bool bucket_set::should_arrange(const allocator_host& host, std::size_t count) const {
  if (is_awaiting(host.now())) return false;
  for (std::size_t at = 0; at < in_use_.size(); ++at) {
    if (in_use_[at].node != site_of(host, at)) return true;
  }
  return in_use_.size() != count;
}

void bucket_set::on_opened(any_address bucket) {
  spare_.push_back(bucket);
  if (awaited_ > 0) --awaited_;
}

bool bucket_set::on_lost(any_address bucket) {
  std::erase(spare_, bucket);
  return std::erase(in_use_, bucket) > 0;
}

bool bucket_set::has_any_on(node_number node) const {
  const auto is_there = [&](any_address bucket) { return bucket.node == node; };
  return std::ranges::any_of(in_use_, is_there) || std::ranges::any_of(spare_, is_there);
}

void bucket_set::retire_all(allocator_host& host) {
  for (std::vector<any_address>* buckets : {&in_use_, &spare_}) {
    for (const any_address bucket : std::exchange(*buckets, {})) host.retire_bucket(bucket);
  }
}

}  // namespace holdfast
