#include <catch2/catch.hpp>

#include "support/raw_socket.hpp"
#include "support/served_node.hpp"

namespace holdfast::testing {
namespace {

using Catch::StartsWith;

TEST_CASE_METHOD(served_node, "a pipeline is answered in order, each command seeing the one before") {
  CHECK(round_trip(resp,
                   "HF.ADJUST po A 3 WAREHOUSE east\r\n"
                   "hf.reserve o1 cart channel web customer u warehouse east ttl 600000 lines A 1 A 1\r\n"
                   "PING\r\n\r\n"
                   "HF.SELLABLE A CHANNEL web\n"
                   "HF.RESERVE \"o 2\" LINES A 2\r\n"
                   "HF.ORDER o1\r\nHF.PAY o1\r\nHF.CANCEL o1\r\nHF.SHIP o1\r\nHF.CANCEL o1 REFUND\r\n"
                   "QUIT\r\nPING\r\n") ==
        ":3\r\n+cart\r\n+PONG\r\n:1\r\n+sold_out\r\n+ordered\r\n+paid\r\n+wrong_state\r\n+shipped\r\n+"
        "shipped\r\n+OK\r\n");
}

TEST_CASE_METHOD(served_node, "bulk replies begin and end at their place in a pipeline") {
  CHECK(round_trip(resp,
                   "HF.ADJUST po A 2\r\nHF.RESERVE o1 LINES A 1\r\nCLIENT BULK-REPLIES ON\r\n"
                   "HF.RESERVE o2 LINES A 9\r\nHF.PAY o1\r\nHF.SELLABLE A\r\nCLIENT BULK-REPLIES maybe\r\n"
                   "HF.PAY o1\r\nclient bulk-replies off\r\nHF.PAY o1\r\n") ==
        ":2\r\n+ordered\r\n+OK\r\n$8\r\nsold_out\r\n$4\r\npaid\r\n:1\r\n"
        "-INVALID CLIENT BULK-REPLIES takes ON or OFF\r\n$4\r\npaid\r\n+OK\r\n+paid\r\n");
}

TEST_CASE_METHOD(served_node, "a write-off does not overtake a receipt that has to be looked up") {
  REQUIRE(say("HF.ADJUST first A 5") == "5");
  CHECK(round_trip(resp, "HF.ADJUST first A 5\r\nHF.ADJUST second A -2\r\n") == ":5\r\n:3\r\n");
}

TEST_CASE_METHOD(served_node, "a command may arrive a byte at a time") {
  const raw_socket link{resp};
  for (const char byte : std::string_view{"*4\r\n$9\r\nHF.ADJUST\r\n$2\r\npo\r\n$3\r\n杯\r\n$1\r\n7\r\n"}) {
    link.send({&byte, 1});
    static_cast<void>(say("PING"));
  }
  CHECK(link.read_until("\r\n") == ":7\r\n");
}

TEST_CASE_METHOD(served_node, "a wrong command gets an error, and the connection lives on") {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"HF.RESERVE", "o", "A", "1"}, "-INVALID expected LINES"},
      {{"HF.RESERVE", "o", "LINES", "A"}, "-INVALID a quantity is missing"},
      {{"HF.RESERVE", "o", "LINES", "A", "1.5"}, "-INVALID a quantity must be a whole number"},
      {{"HF.RESERVE", "o", "TTL", "1", "TTL", "2", "LINES", "A", "1"}, "-INVALID"},
      {{"HF.RESERVE", "o\r\n+paid", "LINES", "A", "1"}, "-INVALID id has the control character"},
      {{"HF.RESERVE", "o", "LINES", "A", "1"}, "-UNKNOWN_SKU there is no SKU 'A'"},
      {{"HF.PAY", "o"}, "-UNKNOWN_RESERVATION"},
      {{"HF.PAY", "o", "now"}, "-INVALID did not expect \"now\""},
      {{"HF.ADJUST", "po", "A", "-1"}, "-NOT_ON_HAND"},
      {{"GET\r\n+OK\xff", "key"}, R"(-ERR unknown command "GET\r\n+OK\xff")"},
      {{"HELLO", "4"}, "-NOPROTO"},
      {{"CLIENT", "SETINFO", "LIB-NAME", "test"}, "OK"},
      {{"ECHO", "a\r\nb"}, "a\r\nb"},
  };
  cli::resp_client link{resp};
  for (const auto& [words, reply] : cases) link.send(words);
  for (const auto& [words, reply] : cases) CHECK_THAT(link.receive(), StartsWith(reply));
}

TEST_CASE_METHOD(served_node, "an order may have 5000 lines and no more") {
  cli::resp_client link{resp};
  std::vector<std::string> order{"HF.RESERVE", "o", "LINES"};
  for (std::size_t line = 0; line < lines_per_request_max; ++line) {
    link.send({"HF.ADJUST", "po", std::to_string(line), "1"});
    order.insert(order.end(), {std::to_string(line), "1"});
  }
  for (std::size_t line = 0; line < lines_per_request_max; ++line) REQUIRE(link.receive() == "1");
  link.send(order);
  CHECK(link.receive() == "ordered");
  CHECK(sql("SELECT sum(ordered) FROM stock_levels") == 5'000);

  order.insert(order.end(), {"0", "1"});
  link.send(order);
  CHECK_THAT(link.receive(), StartsWith("-TOO_LARGE"));
}

TEST_CASE("a bulk loader is slowed down, not refused") {
  const served_node shop{{"HOLDFAST_LIMITS_QUEUE=64", "HOLDFAST_LIMITS_WAIT_MS=1"}};
  cli::resp_client stocker{shop.resp};
  std::vector<std::string> order{"HF.RESERVE", "", "LINES"};
  for (int line = 0; line < 40; ++line) {
    stocker.send({"HF.ADJUST", "po", std::to_string(line), "10000"});
    order.insert(order.end(), {std::to_string(line), "1"});
  }
  for (int line = 0; line < 40; ++line) REQUIRE(stocker.receive() == "10000");

  std::vector<cli::resp_client> links;
  for (int number = 0; number < 64; ++number) {
    cli::resp_client& link = links.emplace_back(shop.resp);
    for (int count = 0; count < 16; ++count) {
      order[1] = fmt::format("{}-{}", number, count);
      link.send(order);
    }
    link.flush();
  }
  for (cli::resp_client& link : links) {
    for (int count = 0; count < 16; ++count) REQUIRE(link.receive() == "ordered");
  }
}

}  // namespace
}  // namespace holdfast::testing
