#include "holdfast/gateway/listener_meters.hpp"

#include <algorithm>

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

namespace holdfast {
namespace {

constexpr enum_names<call_kind, 6> call_names{{"reserve", "step", "stock", "read", "events", "unread"}};
constexpr std::array<double, 12> latency_bounds{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025,
                                                0.05,   0.1,   0.25,   0.5,   1,    5};

}  // namespace

listener_meters::listener_meters(std::shared_ptr<prometheus::Registry> registry, std::string listener)
    : registry_(std::move(registry)), listener_(std::move(listener)) {
  // A rate would miss a burst with which its series first appears.
  count(call_kind::reserve, std::nullopt, 0);
  for (const problem_code code : {problem_code::sold_out, problem_code::waiting, problem_code::rate_limited,
                                  problem_code::busy, problem_code::unknown_outcome})
    count(call_kind::reserve, code, 0);
}

void listener_meters::note_answer(call_kind kind, const answer& reply, std::chrono::nanoseconds took) {
  const auto* refused = std::get_if<problem>(&reply);
  const answer_sort sort{kind, refused != nullptr ? std::optional{refused->code} : std::nullopt, took};
  if (sort != alike_) flush();
  alike_ = sort;
  ++alike_count_;
}

void listener_meters::flush() {
  const auto& [kind, refused, took] = alike_;
  const double requests = std::exchange(alike_count_, 0);
  if (requests == 0) return;
  count(kind, refused, requests);
  // A long poll is slow on purpose.
  if (kind == call_kind::events) return;
  prometheus::Histogram*& latency = latencies_.at(static_cast<std::size_t>(kind));
  if (latency == nullptr) {
    latency = &prometheus::BuildHistogram()
                   .Name("holdfast_request_seconds")
                   .Help("Time from a request's hand-over to the node until its answer.")
                   .Register(*registry_)
                   .Add({{"door", listener_}, {"call", std::string{call_names.text_of(kind)}}},
                        std::vector<double>{latency_bounds.begin(), latency_bounds.end()});
  }
  const double seconds = std::chrono::duration<double>{took}.count();
  std::vector<double> increments(latency_bounds.size() + 1);
  increments[std::ranges::lower_bound(latency_bounds, seconds) - latency_bounds.begin()] = requests;
  latency->ObserveMultiple(increments, requests * seconds);
}

void listener_meters::count(call_kind kind, std::optional<problem_code> refused, double requests) {
  prometheus::Counter*& counter = requests_[{kind, refused}];
  if (counter == nullptr) {
    counter = &prometheus::BuildCounter()
                   .Name("holdfast_requests_total")
                   .Help("Requests, by their outcome: ok, or the code of the refusal.")
                   .Register(*registry_)
                   .Add({{"door", listener_},
                         {"call", std::string{call_names.text_of(kind)}},
                         {"outcome", std::string{refused ? holdfast::to_text(*refused) : "ok"}}});
  }
  counter->Increment(requests);
}

std::string listener_meters::to_text() const {
  return prometheus::TextSerializer{}.Serialize(registry_->Collect());
}

}  // namespace holdfast
