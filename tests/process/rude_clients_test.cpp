#include <list>

#include <catch2/catch.hpp>

#include "support/raw_socket.hpp"
#include "support/served_node.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;
using Catch::StartsWith;

/// Sends `bytes`, keeps its half open, and waits for the server to close.
std::string last_words(const endpoint& listener, const std::string& bytes) {
  const raw_socket link{listener};
  link.send(bytes);
  return link.read_to_end();
}

TEST_CASE_METHOD(served_node, "malformed or oversized RESP gets an error and a closed connection") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"*x\r\n", "-INVALID"},
      {"*-1\r\n", "-INVALID"},
      {"*1\r\n:5\r\n", "-INVALID"},
      {"*1\r\n*1\r\n*1\r\n", "-INVALID"},
      {"*1\r\n$-1\r\n", "-INVALID"},
      {"*1\r\n$2\r\nPING\r\n", "-INVALID"},
      {"PING \"open\r\n", "-INVALID"},
      {"POST / HTTP/1.1\r\nHost: shop\r\n\r\nHF.ADJUST po A 1\r\n",
       "-INVALID this port speaks the Redis protocol"},
      {"*2147483647\r\n", "-TOO_LARGE"},
      {"*1\r\n$9223372036854775807\r\n", "-TOO_LARGE"},
      {"*2\r\n$4\r\nECHO\r\n$3000000\r\n" + std::string(3'000'000, 'x'), "-TOO_LARGE"},
      {std::string(100'000, 'x'), "-TOO_LARGE"},
  };
  for (const auto& [bytes, reply] : cases) {
    CAPTURE(bytes.substr(0, 40));
    CHECK_THAT(last_words(resp, "*1\r\n$4\r\nPING\r\n" + bytes), StartsWith("+PONG\r\n" + reply));
  }
  CHECK(sql("SELECT count(*) FROM movements") == 0);
}

TEST_CASE_METHOD(served_node, "malformed or oversized HTTP gets an error and a closed connection") {
  const std::string start = "POST /v1/reservations HTTP/1.1\r\n";
  const std::string large(request_bytes_max + 1, ' ');
  CHECK_THAT(last_words(http, "\x16\x03\x01 hello\r\n\r\n"),
             StartsWith("HTTP/1.1 400") && Contains("malformed HTTP"));
  CHECK_THAT(last_words(http, start + "Content-Length: many\r\n\r\n"), StartsWith("HTTP/1.1 400"));
  CHECK_THAT(last_words(http, start + "X-Long: " + std::string(40'000, 'x')), StartsWith("HTTP/1.1 413"));
  CHECK_THAT(last_words(http, start + "Content-Length: 99999999999\r\n\r\n"), StartsWith("HTTP/1.1 413"));
  CHECK_THAT(last_words(http, fmt::format("{}Content-Length: {}\r\n\r\n{}", start, large.size(), large)),
             Contains("too_large"));
  CHECK_THAT(last_words(http, fmt::format("{}Transfer-Encoding: chunked\r\n\r\n{:x}\r\n{}", start,
                                          large.size(), large)),
             Contains("too_large"));
  CHECK(get("/healthz").status == 200);
}

TEST_CASE("a silent client is closed on") {
  const served_node shop{{"HOLDFAST_LIMITS_IDLE_MS=1000", "HOLDFAST_LIMITS_TRANSFER_MS=1000"}};
  std::list<raw_socket> links;
  links.emplace_back(shop.http);
  links.emplace_back(shop.resp);
  links.emplace_back(shop.http).send("POST /v1/reservations HTTP/1.1\r\nContent-Length: 5\r\n\r\n{");
  links.emplace_back(shop.resp).send("*2\r\n$4\r\nEC");
  CHECK(shop.say("PING") == "PONG");
  for (const raw_socket& link : links) CHECK(link.read_to_end().empty());
}

TEST_CASE("a client that never reads is closed on, while others are served") {
  served_node shop{{"HOLDFAST_LIMITS_TRANSFER_MS=1000"}};
  const bool is_http = GENERATE(false, true);
  std::string requests;
  while (requests.size() < 1'000'000) {
    requests += is_http ? "GET /nothing HTTP/1.1\r\n\r\n"
                        : "*2\r\n$4\r\nECHO\r\n$9000\r\n" + std::string(9'000, 'x') + "\r\n";
  }
  const raw_socket deaf{is_http ? shop.http : shop.resp};
  for (int megabytes = 0; deaf.send(requests); ++megabytes) {
    // The node's own backlog, and both sides' socket buffers.
    REQUIRE(megabytes < 100);
    REQUIRE(shop.say("PING") == "PONG");
  }
  CHECK(shop.get("/readyz").status == 200);
}

TEST_CASE("large requests that never end cannot use up the memory") {
  served_node shop{{"HOLDFAST_LIMITS_TRANSFER_MS=600000"}};
  const std::string unfinished = "*2\r\n$4\r\nECHO\r\n$2000000\r\n" + std::string(1'999'999, 'x');
  std::list<raw_socket> links;
  for (int count = 0; count < 100; ++count) links.emplace_back(shop.resp).send(unfinished);

  const auto first_refused = [&] { return std::ranges::find_if(links, &raw_socket::has_input); };
  wait_until([&] { return first_refused() != links.end(); }, "a request is refused");
  CHECK_THAT(first_refused()->read_to_end(), StartsWith("-BUSY too many large requests"));
  CHECK(shop.say("PING") == "PONG");
}

TEST_CASE("past the limit of connections, a client is told so") {
  const served_node shop{{"HOLDFAST_LIMITS_CONNECTIONS=2"}};
  std::list<raw_socket> links;
  links.emplace_back(shop.resp);
  links.emplace_back(shop.resp);
  CHECK_THAT(shop.say("PING"), StartsWith("-BUSY the limit of 2 connections"));
  links.clear();
  wait_until([&] { return shop.say("PING") == "PONG"; }, "there is room again");
}

}  // namespace
}  // namespace holdfast::testing
