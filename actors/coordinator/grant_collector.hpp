#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/actors/coordinator/job_table.hpp"
#include "holdfast/messages/links.hpp"

namespace holdfast {

/// A coordinator's dealings with buckets and quota managers. What it has to say is sent by `flush`, in one
/// message per bucket or quota manager, however many jobs want it.
///
/// A job asks for all of its SKUs at once, except those that have lately been refused. It takes those first,
/// one at a time and in SKU order. Crossed orders therefore cannot starve each other, and an order that is
/// bound to fail holds nothing that others want.
class grant_collector {
public:
  grant_collector(links& peers, job_table& jobs) : peers_(peers), jobs_(jobs) {}

  /// Starts collecting for a job whose change is a `take`, giving back whatever it has.
  void begin(job& taker, steady_time now);

  /// Whether the writer has just called the same demand sold out. It has the last word on this one too, so
  /// the buckets need not be asked first.
  [[nodiscard]] bool is_hopeless(const job& taker) const;
  void note_sold_out(const job& taker);

  /// Begins again, through the quota managers, which know better than any bucket. If that keeps failing
  /// although the writer has the units, they are lost, and it raises an invalidation.
  void retry(job& taker, steady_time now);
  void retry_after_miss(job& taker, steady_time now);

  /// A job is done with every grant, or after a refusal with none.
  void on_taken(std::span<units_taken> news, steady_time now, const std::function<void(job&)>& on_done);
  void on_bucket_list(bucket_list list);
  void forget_all_buckets();

  /// Gives back the grants that are on the entry.
  void give_back(batch_entry& work);

  /// The writer has told the SKU's quota manager news. Further requests follow it through that mailbox, so
  /// that they cannot overtake it on the way to a bucket.
  void forget_buckets(const sku_name& sku);

  /// Tells every quota manager that grants may have been lost.
  void declare_lost();

  /// Gives back what jobs that are still collecting have of these SKUs, and asks for it again. `flush`
  /// replies once the other jobs' grants have been to the writer.
  void recall(const recall_grants& request);

  void flush();

  [[nodiscard]] bool has_demand_to_report() const { return has_demand_; }
  void report_demand(std::chrono::nanoseconds elapsed);

private:
  struct route {
    /// With none, requests go to the quota manager.
    std::vector<any_address> buckets;
    std::size_t turn = 0;
    bool was_refused = false;
    std::optional<demand> sold_out;
    std::int64_t requests_since_report = 0;
  };

  struct open_recall {
    node_number manager{};
    std::uint64_t serial = 0;
    /// Each job that had its grants, with the attempt that got them.
    std::vector<std::pair<job_id, std::uint32_t>> awaited;
  };

  void pass_on(credit freed);
  void pass_on(invalidation raised);
  void answer_recalls();
  void ask_next(job& taker, steady_time now);
  void ask(job& taker, std::uint32_t number);
  void note_refusal(const units_taken& taken);
  void send_news();
  void send_requests();
  void send_to_bucket(route& way, take_units batch);
  [[nodiscard]] bool on_reply(job& taker, take_reply& reply, holdfast::epoch granted_in, steady_time now);

  links& peers_;
  job_table& jobs_;
  /// Only of SKUs that have buckets, or have lately been refused.
  boost::unordered_flat_map<sku_name, route> routes_;
  std::vector<take_units> outgoing_;
  boost::unordered_flat_map<sku_name, std::size_t> place_in_outgoing_;
  stock_news news_;
  std::vector<open_recall> recalls_;
  bool has_demand_ = false;
};

}  // namespace holdfast
