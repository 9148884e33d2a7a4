#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/actors/steady_time.hpp"
#include "holdfast/messages/links.hpp"
#include "holdfast/persistence/ledger_lookup.hpp"

namespace holdfast {

/// The stock and the allowances that the writer works on: the checkpoint, plus every commit since.
///
/// Only what the checkpoint already shows may leave, so whatever is not here can be loaded from the tables
/// alone. Asking for something that is not here puts it on the list for the next load.
class stock_memory {
public:
  struct resident {
    /// Without warehouses, the name is a kit's or unknown.
    sku_stock stock;
    sku_queues_ptr queues;
    /// Of the warehouses' definitions, when the stock was last given them.
    std::uint64_t rules_version = 0;
    bool is_damaged = false;
    /// The node whose quota manager has the present epoch, if any has.
    node_number dealt_to = node_number::none;
    position changed_at = 0;
    steady_time used_at;

    [[nodiscard]] bool can_sell() const { return !stock.warehouses.empty(); }
    [[nodiscard]] bool is_whole() const { return !queues || !queues->is_partial; }
  };

  /// The next part of a wait-list.
  struct more_waiters {
    sku_name sku;
    queue_ticket after = queue_ticket::none;
    std::vector<queue_place> places;
  };

  struct load {
    std::size_t waiters_max = 0;
    std::vector<sku_name> skus;
    std::vector<allowance_key> allowances;
    /// Of those among the SKUs that have any.
    std::map<sku_name, sku_queues_ptr> queues;
    std::optional<more_waiters> more;
    stock_reading stocks;
    std::vector<units> taken;
  };

  struct queue_lengths {
    std::int64_t waiters = 0;
    std::int64_t preorders = 0;
  };

  /// The SKUs that have queues are loaded at once, and stay for as long as they do.
  stock_memory(term_token writer, const warehouse_book& warehouses, std::span<const sku_name> queued_skus);

  [[nodiscard]] epoch fresh_epoch();

  /// Null if the SKU has to be loaded first. A change to a warehouse reaches each of its SKUs here, and ends
  /// its epoch.
  [[nodiscard]] resident* use(const sku_name& sku, steady_time now);
  [[nodiscard]] const resident* find(const sku_name& sku) const;
  [[nodiscard]] std::vector<sku_name> names() const;

  [[nodiscard]] std::vector<sku_name> queued_skus() const;
  [[nodiscard]] bool has_queues() const { return !queued_.empty(); }
  [[nodiscard]] queue_lengths queued() const { return queued_total_; }

  /// Starts fetching what opening the entries will read. One by one, each would wait for the main memory.
  void prefetch(std::span<const indirect<batch_entry>> entries) const;

  /// Returns false if it has to be loaded first.
  bool open_one(const sku_name& sku, working_set& open, steady_time now);

  /// Puts all that an entry needs into the working set. Returns false if some of it has to be loaded first.
  [[nodiscard]] bool open_for(const batch_entry& each, working_set& open, steady_time now);

  /// Takes back a working set whose commit ends at `head`. Returns the news for each quota manager.
  [[nodiscard]] std::map<node_number, stock_news> close(const working_set& open, position head,
                                                        const links& peers);

  /// What to load next, if anything. There is one load at a time.
  [[nodiscard]] std::optional<load> begin_load(std::size_t waiters_max);
  /// Returns the SKUs whose rows are damaged.
  [[nodiscard]] std::vector<sku_name> end_load(load done, steady_time now);
  void cancel_load();

  /// Lets go of what is clean and has been idle since `idle_since`: allowances, and SKUs past `skus_max`.
  /// Damaged SKUs go too, so that a repair takes effect. Returns whether any of those are left.
  bool evict(position checkpoint, steady_time idle_since, std::size_t skus_max);

private:
  struct kept_allowance {
    units taken = 0;
    position changed_at = 0;
    steady_time used_at;
  };

  resident& add(const sku_name& sku, steady_time now);

  void note_queues(const resident& kept);
  [[nodiscard]] bool needs_unloaded_waiters(const batch_entry& each) const;

  std::uint64_t last_epoch_;
  const warehouse_book& warehouses_;
  std::map<sku_name, queue_lengths> queued_;
  queue_lengths queued_total_;
  /// The keys are the residents' own names.
  boost::unordered_flat_map<std::string_view, std::unique_ptr<resident>> skus_;
  boost::unordered_flat_map<allowance_key, kept_allowance> allowances_;
  std::set<sku_name> damaged_;
  /// Those whose wait-list is still being loaded.
  std::set<sku_name> partial_;
  /// In the order of the working set's SKUs.
  std::vector<resident*> opened_;

  std::set<sku_name> wanted_skus_;
  std::set<allowance_key> wanted_allowances_;
  bool is_loading_ = false;
};

}  // namespace holdfast
