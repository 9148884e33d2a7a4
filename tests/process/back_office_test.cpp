#include <boost/json/parse.hpp>
#include <catch2/catch.hpp>

#include "support/served_node.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;

struct one_week : served_node {
  one_week() {
    const std::vector<std::pair<const char*, const char*>> calls{
        {"stock/adjustments", R"({"id":"po","sku":"MUG","delta":10,"reason":"first delivery"})"},
        {"reservations", R"({"id":"o1","state":"paid","customer":"u","lines":[{"sku":"MUG","quantity":3}]})"},
        {"reservations/o1/edit", R"({"id":"e","lines":[{"sku":"MUG","quantity":4}]})"},
        {"reservations/o1/ship", R"({"id":"s","lines":[{"sku":"MUG","quantity":2}]})"},
        {"reservations/o1/return", R"({"id":"r","lines":[{"sku":"MUG","quantity":1}]})"},
        {"reservations", R"({"id":"o2","state":"cart","lines":[{"sku":"MUG","quantity":1}]})"},
        {"reservations/o2/extend", R"({"ttl_ms":86400000})"},
        {"stock/transfers", R"({"id":"t","sku":"MUG","from":"main","to":"west","quantity":1})"},
        {"stock/counts", R"({"id":"c","sku":"MUG","on_hand":2})"}};
    for (const auto& [route, body] : calls)
      REQUIRE(post(std::string{"/v1/"} + route, body).status / 100 == 2);
  }

  std::string explain(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"explain", "--url", url()});
    return run_program(arguments).output;
  }
};

TEST_CASE_METHOD(one_week, "the back office reads reservations, policies and shortfalls") {
  CHECK(text_at(get("/v1/reservations?customer=u"), "/items/0/lines/0/returned") == "1");
  CHECK(text_at(get("/v1/reservations?sku=MUG&state=cart&state=ordered"), "/items/0/id") == "o2");
  CHECK(outcome(get("/v1/reservations?state=open")) == "400 invalid");
  CHECK(text_at(get("/v1/stock/shortfalls"), "/items/0/reservations") == R"(["o2"])");
  CHECK(text_at(post("/v1/stock/counts",
                     R"({"id":"old","sku":"MUG","on_hand":9,"as_of":"2020-01-01T00:00:00Z"})"),
                "/ignored") == "true");
  post("/v1/stock/policies", R"({"id":"p","sku":"MUG","warehouse":"west","quotas":{"web":{"units":0}}})");
  CHECK(text_at(post("/v1/stock/quota-moves",
                     R"({"id":"q","sku":"MUG","warehouse":"west","to":"web","quantity":1})"),
                "/quotas/web") == "1");
  CHECK(text_at(get("/v1/stock/policies?sku=MUG"), "/warehouses/1/quotas/web/units") == "1");
  CHECK(outcome(post("/v1/reservations/o1/ship", R"({"lines":[{"sku":"MUG","quantity":1}]})")) ==
        "400 invalid");
}

TEST_CASE_METHOD(one_week, "explain shows running balances, and who holds what") {
  CHECK_THAT(explain({"MUG"}),
             Contains("first delivery") && Contains("shortfall 1") && Contains("transfer") && Contains("o2"));
  const boost::json::value story = boost::json::parse(explain({"MUG", "--json"}));
  std::vector<std::int64_t> on_hand;
  for (const auto& row : story.at("movements").as_array())
    on_hand.push_back(row.at("balance").at("on_hand").as_int64());
  CHECK(on_hand == std::vector<std::int64_t>{10, 10, 10, 8, 9, 9, 8, 9, 3});
  CHECK(story.at("holders").as_array().size() == 2);

  CHECK_THAT(explain({"MUG", "--limit", "1"}),
             Contains("(earlier)") && Contains("(older ones") && !Contains("holdfast:"));
  const boost::json::value recent = boost::json::parse(explain({"MUG", "--json", "--limit", "2"}));
  CHECK(recent.at("opening").at("on_hand") == 8);
  CHECK(boost::json::parse(explain({"MUG", "--json", "--since", "2999-01-01"})).at("opening").at("on_hand") ==
        3);
  CHECK_THAT(explain({"MUG", "--since", "yesterday"}), Contains("--since"));

  CHECK_THAT(explain({"--reservation", "o1"}), Contains("edit") && Contains("return") && Contains("paid"));
  CHECK(boost::json::parse(explain({"--reservation", "o1", "--json"})).at_pointer("/movements/3/held") == 2);
  CHECK_THAT(explain({"CUP"}), Contains("there is no SKU 'CUP'"));
}

TEST_CASE_METHOD(one_week, "a node starts from a backup alone, and knows a cursor from the lost future") {
  const cli::temporary_folder safe;
  const std::filesystem::path copy = safe.path() / "copy.db";
  REQUIRE(run_program({"backup", copy, "--data", data()}).status == 0);
  CHECK_THAT(run_program({"backup", copy, "--data", data()}).output, Contains("exists already"));
  const boost::json::value before = get("/v1/stock").body;
  const std::string kept = text_at(get("/v1/movements?limit=2"), "/next");

  for (const char* id : {"a", "b"})
    REQUIRE_FALSE(say(fmt::format("HF.ADJUST {} MUG 5", id)).starts_with('-'));
  const std::string lost = text_at(get("/v1/movements?limit=10"), "/next");
  stop();
  std::filesystem::remove_all(data());
  std::filesystem::create_directory(data());
  std::filesystem::copy(copy, std::filesystem::path{data()} / "ledger.db");
  start();

  CHECK(get("/v1/stock").body == before);
  CHECK(outcome(post("/v1/reservations/o1/ship", R"({"id":"s","lines":[{"sku":"MUG","quantity":2}]})")) ==
        "200 paid");
  CHECK(outcome(get("/v1/movements?after=" + lost)) == "410 cursor_lost");
  for (const char* id : {"x", "y"})
    REQUIRE_FALSE(say(fmt::format("HF.ADJUST {} MUG 5", id)).starts_with('-'));
  CHECK(outcome(get("/v1/movements?after=" + lost)) == "410 cursor_lost");
  CHECK(get("/v1/movements?after=" + kept).status == 200);
}

}  // namespace
}  // namespace holdfast::testing
