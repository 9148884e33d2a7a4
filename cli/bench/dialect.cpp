#include "holdfast/cli/bench/dialect.hpp"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <fmt/format.h>

namespace holdfast::bench {
namespace {

[[noreturn]] void refuse_answer(std::string_view answer) {
  throw std::runtime_error{fmt::format("the node answered {:?}", answer)};
}

class resp_dialect final : public dialect {
public:
  explicit resp_dialect(std::string key) : key_(std::move(key)) {}

  void write(const workload& load, const task& work, std::string& bytes) override {
    const auto say = [&](std::initializer_list<std::string_view> words) {
      bytes.append("*").append(std::to_string(words.size())).append("\r\n");
      for (const std::string_view word : words)
        bytes.append("$").append(std::to_string(word.size())).append("\r\n").append(word).append("\r\n");
    };
    if (!key_.empty()) say({"AUTH", std::exchange(key_, {})});
    const std::string id = fmt::format("{:016x}", work.id);
    const std::string ttl = std::to_string(load.ttl().count());
    switch (work.now) {
      case step::receive: return say({"HF.ADJUST", id, load.sku_of(work), std::to_string(load.quantity)});
      case step::reserve: return say({"HF.RESERVE", id, "TTL", ttl, "LINES", load.sku_of(work), "1"});
      case step::put_in_cart: return say({"HF.RESERVE", id, "CART", "LINES", load.sku_of(work), "1"});
      case step::order: return say({"HF.ORDER", id});
      case step::pay: return say({"HF.PAY", id});
      case step::ship: return say({"HF.SHIP", id});
      case step::keep_in_cart:
        return say({"HF.RESERVE", id, "CART", "TTL", ttl, "LINES", load.sku_of(work), "1"});
      case step::wait:
        return say({"HF.RESERVE", id, "TTL", ttl, "WAIT", ttl, "LINES", load.sku_of(work), "1"});
      case step::read_page: throw std::runtime_error{"availability is read over HTTP only"};
    }
  }

  std::optional<result> read(std::string_view& bytes) override {
    const std::size_t end = bytes.find("\r\n");
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view line = bytes.substr(0, end);
    bytes.remove_prefix(end + 2);
    if (line == "+OK") return read(bytes);
    if (line == "+ordered" || line == "+cart" || line == "+paid" || line == "+shipped" ||
        line.starts_with(':'))
      return result::done;
    if (line == "+sold_out") return result::sold_out;
    if (line == "+waiting") return result::waiting;
    if (line.starts_with("-BUSY") || line.starts_with("-UNKNOWN_OUTCOME") ||
        line.starts_with("-RATE_LIMITED"))
      return result::try_again;
    refuse_answer(line);
  }

private:
  /// Until it has been sent.
  std::string key_;
};

class http_dialect final : public dialect {
public:
  explicit http_dialect(const std::string& key)
      : authorization_(key.empty() ? "" : "Authorization: Bearer " + key + "\r\n") {}

  void write(const workload& load, const task& work, std::string& bytes) override {
    const auto post = [&](std::string_view target, std::string_view body) {
      fmt::format_to(std::back_inserter(bytes),
                     "POST /v1/{} HTTP/1.1\r\nHost: localhost\r\nContent-Type: "
                     "application/json\r\n{}Content-Length: {}\r\n\r\n{}",
                     target, authorization_, body.size(), body);
    };
    const auto reserve = [&](std::string_view state, std::string_view more = "") {
      post("reservations",
           fmt::format(
               R"({{"id":"{:016x}","state":"{}","ttl_ms":{},{}"lines":[{{"sku":"{}","quantity":1}}]}})",
               work.id, state, load.ttl().count(), more, load.sku_of(work)));
    };
    const auto take = [&](std::string_view name) {
      post(fmt::format("reservations/{:016x}/{}", work.id, name), "");
    };
    switch (work.now) {
      case step::receive:
        return post("stock/adjustments", fmt::format(R"({{"id":"{:016x}","sku":"{}","delta":{}}})", work.id,
                                                     load.sku_of(work), load.quantity));
      case step::reserve: return reserve("ordered");
      case step::put_in_cart:
      case step::keep_in_cart: return reserve("cart");
      case step::order: return take("order");
      case step::pay: return take("pay");
      case step::ship: return take("ship");
      case step::wait: return reserve("ordered", fmt::format(R"("wait_ms":{},)", load.ttl().count()));
      case step::read_page: return write_page(load, work, bytes);
    }
  }

  std::optional<result> read(std::string_view& bytes) override {
    if (!parser_) parser_.emplace().eager(true);
    boost::system::error_code fault;
    if (!bytes.empty()) bytes.remove_prefix(parser_->put(boost::asio::buffer(bytes), fault));
    if (fault && fault != boost::beast::http::error::need_more) refuse_answer(fault.message());
    if (!parser_->is_done()) return std::nullopt;
    const auto answer = parser_->release();
    parser_.reset();
    if (answer.result_int() / 100 == 2) return result::done;
    if (answer.result_int() == 429 || answer.result_int() == 503) return result::try_again;
    if (answer.body().find(R"("code":"sold_out")") != std::string::npos) return result::sold_out;
    if (answer.body().find(R"("code":"waiting")") != std::string::npos) return result::waiting;
    refuse_answer(answer.body());
  }

private:
  void write_page(const workload& load, const task& work, std::string& bytes) const {
    bytes += "GET /v1/availability";
    for (std::int64_t at = 0; at < skus_per_page; ++at) {
      fmt::format_to(std::back_inserter(bytes), "{}sku={}{}", at == 0 ? '?' : '&', load.prefix,
                     (work.sku + at) % load.skus);
    }
    fmt::format_to(std::back_inserter(bytes), " HTTP/1.1\r\nHost: localhost\r\n{}\r\n", authorization_);
  }

  std::string authorization_;
  std::optional<boost::beast::http::response_parser<boost::beast::http::string_body>> parser_;
};

}  // namespace

std::unique_ptr<dialect> make_resp_dialect(std::string key) {
  return std::make_unique<resp_dialect>(std::move(key));
}

std::unique_ptr<dialect> make_http_dialect(const std::string& key) {
  return std::make_unique<http_dialect>(key);
}

}  // namespace holdfast::bench
