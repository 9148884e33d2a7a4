#include "holdfast/cli/patient_buyers.hpp"

#include <stdexcept>

#include <boost/json/serialize.hpp>
#include <fmt/core.h>

#include "holdfast/cli/http_client.hpp"

namespace holdfast::cli {

/// Serves one buyer after another, on a connection to each node.
class patient_buyers::caller {
public:
  caller(patient_buyers& all, std::size_t first_node) : all_(all), turn_(first_node) {
    for (const std::string& url : all.plan_.nodes) listeners_.emplace_back(url, attempt_timeout);
  }

  void run(const std::stop_token& stop) {
    for (std::int64_t buyer = 0; (buyer = ++all_.next_buyer_) <= all_.plan_.buyers;) {
      const std::string id = fmt::format("{}-{}", all_.plan_.sku, buyer);
      const auto began = std::chrono::steady_clock::now();
      const auto waited = [&] { return std::chrono::ceil<millis>(std::chrono::steady_clock::now() - began); };
      std::int64_t retries = 0;
      std::optional<bool> has_won;
      for (; !(has_won = try_to_buy(id)); ++retries, ++turn_) {
        if (stop.stop_requested()) return;
        if (waited() > patience) throw std::runtime_error{fmt::format("the order {} got no answer", id)};
        std::this_thread::sleep_for(retry_delay);
      }

      const std::scoped_lock lock{all_.mutex_};
      outcome& sum = all_.outcome_;
      *has_won ? void(sum.winners.insert(id)) : void(++sum.refused);
      sum.retries += retries;
      sum.longest_wait = std::max(sum.longest_wait, waited());
      ++all_.answered_;
      if (stop.stop_requested()) return;
    }
  }

private:
  static constexpr millis attempt_timeout{1'000};
  static constexpr millis retry_delay{10};
  static constexpr std::chrono::minutes patience{1};

  /// Absent if there was no clear answer.
  std::optional<bool> try_to_buy(const std::string& id) {
    namespace json = boost::json;
    const json::object order{{"id", id},
                             {"lines", json::array{json::object{{"sku", all_.plan_.sku}, {"quantity", 1}}}}};
    http_client::reply reply;
    try {
      reply = listeners_[turn_ % listeners_.size()].call("POST", "/v1/reservations", json::serialize(order));
    } catch (const std::runtime_error&) {
      return std::nullopt;
    }
    if (reply.status == 200 || reply.status == 201) return true;
    if (reply.status == 503) return std::nullopt;
    if (reply.body.at("code") == "sold_out") return false;
    throw std::runtime_error{fmt::format("the order {} was answered {}", id, json::serialize(reply.body))};
  }

  patient_buyers& all_;
  std::vector<http_client> listeners_;
  std::size_t turn_;
};

patient_buyers::patient_buyers(sale_plan plan) : plan_(std::move(plan)) {
  constexpr int callers = 12;
  callers_left_ = callers;
  for (std::size_t number = 0; number < callers; ++number) {
    threads_.emplace_back([this, number](const std::stop_token& stop) {
      try {
        caller{*this, number}.run(stop);
      } catch (const std::exception&) {
        const std::scoped_lock lock{mutex_};
        failure_ = std::current_exception();
        close_listeners();
      }
      --callers_left_;
    });
  }
}

patient_buyers::outcome patient_buyers::finish() {
  for (std::jthread& thread : threads_) thread.join();
  if (failure_) std::rethrow_exception(failure_);
  return std::move(outcome_);
}

}  // namespace holdfast::cli
