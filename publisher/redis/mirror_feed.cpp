#include "holdfast/publisher/redis/mirror_feed.hpp"

#include <algorithm>
#include <set>

#include "holdfast/domain/commands/validation.hpp"
#include "holdfast/persistence/sql/journal.hpp"
#include "holdfast/publisher/redis/stock_hashes.hpp"

namespace holdfast::redis {
namespace {

constexpr position entries_per_step_max = 65'536;

/// Copies the SKUs that the journal names. Whenever Redis may have lost something, it also copies all SKUs
/// again, a page in each step, and then removes the hashes of any that the ledger does not have. A
/// warehouse's definition may change any SKU, so it has all of them copied too.
class mirror_feed final : public subscriber {
public:
  mirror_feed(const redis_address& where, const ledger_access& ledger, sql::connection& db, position reached)
      : server_(where), db_(db), clock_(*ledger.clock), hashes_(server_, db, ledger), reached_(reached) {}

  bool step() override {
    try {
      if (probes_.is_due()) probe();
      if (follows_.is_due()) follow_journal();
      // A pass that is under way ends first, or a stream of definitions would keep it from the last SKUs.
      if (!refilled_to_ && std::exchange(is_refill_due_, false)) refilled_to_ = "";
      refilled_to_ ? refill() : remove_strays();
    } catch (const storage_error&) {
      probes_.make_due();
      throw;
    }
    const bool is_refilling = refilled_to_ || is_refill_due_;
    if (!is_refilling) reached_ = followed_to_;
    return is_refilling || !unscanned_.empty();
  }

  position reached() const override { return reached_; }

private:
  /// A marker on each primary shows when it has been emptied under a connection that stays.
  void probe() {
    const std::vector<std::string> markers = server_.key_on_each_primary("holdfast:mirror:");
    std::vector<request> requests;
    requests.reserve(markers.size());
    for (const std::string& marker : markers) requests.push_back({marker, {"SETNX", marker, "1"}});
    if (std::ranges::count(server_.run(requests), 1, &reply::number) > 0) generation_.reset();
    if (generation_ == server_.generation()) return;
    followed_to_ = sql::journal::confirmed_in(db_).end();
    generation_ = server_.generation();
    refilled_to_ = "";
    unscanned_ = markers;
    scan_cursor_ = "0";
  }

  void follow_journal() {
    position last = followed_to_;
    std::set<sku_name> changed;
    sql::journal::confirmed_in(db_).for_each_page(followed_to_, [&](const journal_page& page) {
      for (const journal_entry& entry : page.entries()) {
        if (!entry.sku.empty()) changed.emplace(entry.sku);
      }
      const commit_effects effects = page.effects();
      for (const stock_settings& each : effects.stocks) changed.insert(each.sku);
      for (const wait_total& each : effects.waits) changed.insert(each.sku);
      is_refill_due_ = is_refill_due_ || !effects.warehouses.empty();
      last = page.last();
      return last - followed_to_ < entries_per_step_max;
    });
    std::vector<sku_name> skus{changed.begin(), changed.end()};
    const instant now = clock_.now();
    const auto first_open =
        std::ranges::find_if(quota_ends_, [&](const auto& end) { return end.first > now; });
    for (auto ended = quota_ends_.begin(); ended != first_open; ++ended) skus.push_back(ended->second);
    for (std::size_t at = 0; at < skus.size(); at += skus_per_pipeline)
      copy(std::span{skus}.subspan(at, std::min(skus_per_pipeline, skus.size() - at)));
    while (!quota_ends_.empty() && quota_ends_.begin()->first <= now) quota_ends_.erase(quota_ends_.begin());
    followed_to_ = last;
  }

  void refill() {
    const std::vector<sku_name> skus = hashes_.skus_after(*refilled_to_);
    copy(skus);
    refilled_to_ = skus.size() == skus_per_pipeline ? std::optional{skus.back()} : std::nullopt;
  }

  void remove_strays() {
    if (unscanned_.empty()) return;
    const reply page =
        server_.run({unscanned_.back(),
                     {"SCAN", scan_cursor_, "MATCH", fmt::format("{}*", stock_key_prefix), "COUNT", "1000"}});
    if (page.elements.size() != 2) throw storage_error{"Redis gave no proper answer to SCAN"};
    std::vector<sku_name> skus;
    for (const reply& key : page.elements[1].elements) {
      const std::string sku = key.text.value_or("").erase(0, stock_key_prefix.size());
      if (!fault_in_name(sku)) skus.emplace_back(sku);
    }
    std::vector<sku_name> strays;
    for (const mirrored_sku& each : hashes_.read_ledger(skus)) {
      if (each.fields.empty()) strays.push_back(each.sku);
    }
    copy(strays);
    scan_cursor_ = page.elements[0].text.value_or("0");
    if (scan_cursor_ == "0") unscanned_.pop_back();
  }

  void copy(std::span<const sku_name> skus) {
    for (const mirrored_sku& each : hashes_.refresh(skus)) {
      if (each.changes_at) quota_ends_.emplace(*each.changes_at, each.sku);
    }
  }

  client server_;
  sql::connection& db_;
  const wall_clock& clock_;
  stock_hashes hashes_;
  pacer probes_{millis{500}};
  pacer follows_{subscriber_poll_interval};

  position reached_;
  position followed_to_ = 0;
  std::set<std::pair<instant, sku_name>> quota_ends_;

  /// Of the servers that are being filled, or have been.
  std::optional<std::int64_t> generation_;
  std::optional<sku_name> refilled_to_;
  bool is_refill_due_ = false;
  /// A key of each primary that may have strays.
  std::vector<std::string> unscanned_;
  std::string scan_cursor_;
};

}  // namespace

std::unique_ptr<subscriber> open_mirror_feed(const redis_address& where, const ledger_access& ledger,
                                             sql::connection& db, position reached) {
  return std::make_unique<mirror_feed>(where, ledger, db, reached);
}

}  // namespace holdfast::redis
