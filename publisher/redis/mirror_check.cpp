#include "holdfast/publisher/redis/mirror_check.hpp"

#include "holdfast/publisher/pause.hpp"
#include "holdfast/publisher/redis/stock_hashes.hpp"

namespace holdfast::redis {
namespace {

/// The mirror may lag by this much.
constexpr millis grace{1'000};

/// Any more are left for the next pass.
constexpr std::size_t suspects_max = 5'000;

struct sighting {
  hash_fields in_ledger;
  /// With its version.
  hash_fields in_redis;

  friend bool operator==(const sighting&, const sighting&) = default;
};

std::optional<std::string> find_mismatch(sighting seen) {
  if (seen.in_redis.empty()) return "Redis has no hash for it";
  seen.in_redis.erase("version");
  for (const auto& [field, value] : seen.in_ledger) {
    const auto mirrored = seen.in_redis.extract(field);
    if (!mirrored || mirrored.mapped() != value) {
      return fmt::format("{:?} is {} in the ledger, but {:?} in Redis", field, value,
                         mirrored ? mirrored.mapped().substr(0, 64) : "");
    }
  }
  return seen.in_redis.empty() ? std::nullopt
                               : std::optional<std::string>{"Redis has fields that the ledger has not"};
}

/// A SKU that differs is looked at again after the grace. It counts only if neither side has changed, so
/// traffic raises no false alarm, whichever node feeds the mirror.
class mirror_check final : public stock_mirror {
public:
  mirror_check(redis_address where, const ledger_access& ledger, std::stop_token stop)
      : where_(std::move(where)), ledger_(ledger), stop_(std::move(stop)) {}

  reconciliation check(bool should_repair) override {
    client server{where_};
    const std::unique_ptr<sql::connection> db = ledger_.connect();
    stock_hashes hashes{server, *db, ledger_};

    reconciliation found;
    std::vector<sku_name> suspects;
    std::vector<sighting> first_looks;
    for (std::vector<sku_name> skus = hashes.skus_after(""); !skus.empty();
         skus = hashes.skus_after(skus.back())) {
      found.checked += std::ssize(skus);
      std::vector<sighting> seen = look_at(hashes, skus);
      for (std::size_t at = 0; at < skus.size() && suspects.size() < suspects_max; ++at) {
        if (!find_mismatch(seen[at])) continue;
        suspects.push_back(skus[at]);
        first_looks.push_back(std::move(seen[at]));
      }
    }
    if (suspects.empty()) return found;

    pause_for(grace, stop_);
    const std::vector<sighting> second_looks = look_at(hashes, suspects);
    std::vector<sku_name> stale;
    for (std::size_t at = 0; at < suspects.size(); ++at) {
      if (second_looks[at] != first_looks[at]) continue;
      stale.push_back(suspects[at]);
      found.differences.push_back({.kind = difference_kind::stale_mirror,
                                   .sku = suspects[at],
                                   .detail = find_mismatch(second_looks[at]).value(),
                                   .repaired = should_repair});
    }
    if (should_repair) hashes.refresh(stale);
    return found;
  }

private:
  [[nodiscard]] std::vector<sighting> look_at(stock_hashes& hashes, std::span<const sku_name> skus) const {
    if (stop_.stop_requested()) throw storage_error{"the node is stopping"};
    std::vector<mirrored_sku> in_ledger = hashes.read_ledger(skus);
    std::vector<hash_fields> in_redis = hashes.read_redis(skus);
    std::vector<sighting> seen;
    seen.reserve(skus.size());
    for (std::size_t at = 0; at < skus.size(); ++at)
      seen.push_back({std::move(in_ledger[at].fields), std::move(in_redis[at])});
    return seen;
  }

  redis_address where_;
  const ledger_access& ledger_;
  std::stop_token stop_;
};

}  // namespace

std::unique_ptr<stock_mirror> make_mirror_check(const redis_address& where, const ledger_access& ledger,
                                                std::stop_token stop) {
  return std::make_unique<mirror_check>(where, ledger, std::move(stop));
}

}  // namespace holdfast::redis
