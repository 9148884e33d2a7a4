#include "holdfast/publisher/redis/stock_hashes.hpp"

#include "holdfast/domain/stock/report.hpp"

namespace holdfast::redis {
namespace {

/// Takes the new version, the one that it may replace though that is later, and the fields. It never deletes
/// a hash to write it again, since a slot that is migrating would refuse the write.
constexpr const char* store_script = R"lua(
local stored = redis.pcall('HGET', KEYS[1], 'version')
if type(stored) == 'string' and stored > ARGV[1] and stored ~= ARGV[2] then return stored end
if #ARGV == 2 or type(stored) == 'table' then redis.call('DEL', KEYS[1]) end
if #ARGV == 2 then return end
for at = 3, #ARGV, 1000 do
  redis.call('HSET', KEYS[1], 'version', ARGV[1], unpack(ARGV, at, math.min(at + 999, #ARGV)))
end
if redis.call('HLEN', KEYS[1]) == #ARGV / 2 then return end
local is_current = {version = true}
for at = 3, #ARGV, 2 do is_current[ARGV[at]] = true end
for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do
  if not is_current[field] then redis.call('HDEL', KEYS[1], field) end
end)lua";

/// A key of another type reads as empty.
constexpr const char* read_script = R"lua(
local fields = redis.pcall('HGETALL', KEYS[1])
return fields.err and fields.err:find('WRONGTYPE') and {} or fields)lua";

request script_on(const sku_name& sku, const char* script) {
  const std::string key = std::string{stock_key_prefix} + sku.text();
  return {key, {"EVAL", script, "1", key}};
}

/// For each channel that has a quota, or that a warehouse names.
std::map<channel_name, units> sellable_by_channel(const sku_stock& stock) {
  std::map<channel_name, units> sellable;
  for (const warehouse_stock& local : stock.warehouses) {
    for (const quota& each : local.quotas) sellable.emplace(each.channel, 0);
    if (!local.sells() || !local.rules->channels) continue;
    for (const channel_name& channel : *local.rules->channels) sellable.emplace(channel, 0);
  }
  for (const warehouse_stock& local : stock.warehouses) {
    if (!local.sells()) continue;
    // A chain may have thousands of stores, each for a channel of its own.
    if (local.rules->channels) {
      for (const channel_name& channel : *local.rules->channels)
        sellable.at(channel) += sellable_in(local, channel);
    } else {
      for (auto& [channel, sum] : sellable) sum += sellable_in(local, channel);
    }
  }
  return sellable;
}

void describe(sku_stock& stock, instant now, mirrored_sku& mirrored) {
  for (warehouse_stock& local : stock.warehouses) {
    end_quotas(local, now);
    for (const quota& each : local.quotas) {
      if (each.until)
        mirrored.changes_at = std::min(*each.until, mirrored.changes_at.value_or(instant::max()));
    }
  }
  const stock_figures total = brief_report_on(stock).total;
  const auto set = [&](std::string field, units value) {
    mirrored.fields.emplace(std::move(field), std::to_string(value));
  };
  set("on_hand", total.on_hand);
  set("available", total.available);
  set("safety", total.safety);
  set("cart", total.cart);
  set("ordered", total.ordered);
  set("paid", total.paid);
  set("shortfall", total.shortfall);
  set("shared", total.shared);
  set("sellable", total.sellable);
  set("unsellable", total.unsellable);
  set("incoming", total.incoming);
  set("backordered", total.backordered);
  set("waiting", stock.waiting);
  for (const auto& [channel, unsold] : total.quotas) set("quota:" + channel.text(), unsold);
  for (const auto& [channel, sellable] : sellable_by_channel(stock))
    set("sellable:" + channel.text(), sellable);
}

}  // namespace

std::vector<sku_name> stock_hashes::skus_after(const sku_name& after) {
  const sql::transaction snapshot{db_, sql::transaction::kind::snapshot};
  sql::journal source = sql::journal::confirmed_in(db_);
  return stocks_.skus_after(source, after, skus_per_pipeline);
}

std::vector<mirrored_sku> stock_hashes::read_ledger(std::span<const sku_name> skus) {
  const sql::transaction snapshot{db_, sql::transaction::kind::snapshot};
  sql::journal source = sql::journal::confirmed_in(db_);
  const instant now = ledger_.clock->now();
  const std::string version = fmt::format("{:016}.{:014}", source.end(), now.time_since_epoch().count());
  std::vector<sku_stock> stocks = stocks_.read(source, skus).found;
  std::vector<mirrored_sku> all;
  for (auto next = stocks.begin(); const sku_name& sku : skus) {
    mirrored_sku& mirrored = all.emplace_back(mirrored_sku{sku, version});
    if (next != stocks.end() && next->sku == sku) describe(*next++, now, mirrored);
  }
  return all;
}

std::vector<hash_fields> stock_hashes::read_redis(std::span<const sku_name> skus) {
  std::vector<request> requests;
  for (const sku_name& sku : skus) requests.push_back(script_on(sku, read_script));
  std::vector<hash_fields> all;
  for (const reply& hash : server_.run(requests)) {
    hash_fields& fields = all.emplace_back();
    for (std::size_t at = 1; at < hash.elements.size(); at += 2)
      fields.emplace(hash.elements[at - 1].text.value_or(""), hash.elements[at].text.value_or(""));
  }
  return all;
}

std::vector<mirrored_sku> stock_hashes::refresh(std::span<const sku_name> skus) {
  std::vector<mirrored_sku> read = read_ledger(skus);
  // A later version is a faster writer's, or is from before the ledger was restored. Either way, what is read
  // from now on is at least as true.
  const std::map<sku_name, std::string> later = store(read);
  std::vector<sku_name> contested;
  contested.reserve(later.size());
  for (const auto& [sku, version] : later) contested.push_back(sku);
  if (!contested.empty()) store(read_ledger(contested), later);
  return read;
}

std::map<sku_name, std::string> stock_hashes::store(const std::vector<mirrored_sku>& skus,
                                                    const std::map<sku_name, std::string>& replaceable) {
  std::vector<request> requests;
  for (const mirrored_sku& each : skus) {
    words& command = requests.emplace_back(script_on(each.sku, store_script)).command;
    command.insert(command.end(),
                   {each.version, replaceable.contains(each.sku) ? replaceable.at(each.sku) : ""});
    for (const auto& [field, value] : each.fields) command.insert(command.end(), {field, value});
  }
  std::map<sku_name, std::string> later;
  for (auto sent = skus.begin(); const reply& answered : server_.run(requests)) {
    if (answered.text) later.emplace(sent->sku, *answered.text);
    ++sent;
  }
  return later;
}

}  // namespace holdfast::redis
