#include "holdfast/gateway/http/request_log.hpp"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

namespace holdfast::http {
namespace {

constexpr std::size_t label_bytes_max = 200;
constexpr int first_fault_status = 500;

/// Requests with an id have this rate to themselves, so that a flood of others does not crowd them out.
constexpr rate logged_requests{.per_second = 10, .burst = 100};
constexpr std::size_t logged_kinds_max = 8;

bool is_fit_to_echo(std::string_view id) {
  return id.size() <= label_bytes_max &&
         std::ranges::all_of(id, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

}  // namespace

void request_label::assign(std::string_view method, std::string_view target, const id_values& ids) {
  call_.assign(method.substr(0, label_bytes_max));
  // A query may name a customer.
  const std::string_view start = target.substr(0, label_bytes_max);
  if (!call_.empty()) call_.append(" ").append(start.substr(0, start.find('?')));
  for (std::size_t at = 0; at < ids.size(); ++at) {
    ids_[at].clear();
    if (ids[at] && is_fit_to_echo(*ids[at])) ids_[at] = *ids[at];
  }
}

void request_label::echo(std::string& headers) const {
  for (std::size_t at = 0; at < ids_.size(); ++at) {
    if (!ids_[at].empty()) headers.append(id_headers[at]).append(": ").append(ids_[at]).append("\r\n");
  }
}

bool request_label::has_id() const {
  return !std::ranges::all_of(ids_, [](const std::string& id) { return id.empty(); });
}

std::string request_label::to_text() const {
  std::string text = call_.empty() ? "a request that was not read" : fmt::format("{:?}", call_);
  for (std::size_t at = 0; at < ids_.size(); ++at) {
    if (!ids_[at].empty()) text += fmt::format(" {}={:?}", id_headers[at], ids_[at]);
  }
  return text;
}

request_log::request_log(millis slow) : slow_(slow), lines_(logged_requests, logged_kinds_max) {}

void request_log::note(const request_label& label, const response& reply, duration took) {
  if (reply.status < first_fault_status && (slow_ == millis::zero() || took < slow_)) return;
  const std::string kind = label.has_id() ? "with an id" : "without";
  const duration now = std::chrono::steady_clock::now().time_since_epoch();
  if (lines_.wait_for(kind, now) > duration::zero()) {
    ++left_out_;
    return;
  }
  lines_.spend(kind, now);
  if (left_out_ > 0) spdlog::warn("{} failed or slow requests were not logged", std::exchange(left_out_, 0));
  spdlog::warn("answered {}{}{} after {} ms to {}", reply.status, reply.refused ? " " : "",
               reply.refused ? to_text(*reply.refused) : std::string_view{},
               std::chrono::floor<millis>(took).count(), label.to_text());
}

}  // namespace holdfast::http
