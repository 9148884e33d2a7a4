#include <regex>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/json/parse.hpp>
#include <catch2/catch.hpp>

#include "holdfast/gateway/http/routes.hpp"
#include "support/raw_socket.hpp"
#include "support/served_node.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;

struct shop_with_mugs : served_node {
  explicit shop_with_mugs(std::vector<std::string> variables = {}) : served_node(std::move(variables)) {
    REQUIRE(
        post("/v1/stock/adjustments", R"({"id":"PO-1","sku":"MUG","delta":10,"reason":"opening"})").status ==
        200);
  }

  std::string post_raw(const std::string& headers, const std::string& body) const {
    return round_trip(http, fmt::format("POST /v1/reservations HTTP/1.1\r\nHost: localhost\r\nContent-Type: "
                                        "application/json\r\n{}Content-Length: {}\r\n\r\n{}",
                                        headers, body.size(), body));
  }
};

TEST_CASE_METHOD(shop_with_mugs, "a read of availability has room for a thousand long names") {
  std::string names = "?sku=MUG";
  for (int number = 1; number < 1'000; ++number) names += fmt::format("&sku={:050}", number);
  CHECK(text_at(get("/v1/availability" + names), "/items/0/sku") == "MUG");
}

TEST_CASE_METHOD(shop_with_mugs, "an order goes from cart to shipment over HTTP") {
  const std::string cart =
      R"({"id":"SO/1 #杯","lines":[{"sku":"MUG","quantity":2.0}],"state":"cart","channel":"web",
                               "customer":42,"ttl_ms":null})";
  const std::string path = "/v1/reservations/SO%2F1%20%23%E6%9D%AF";
  CHECK_THAT(post_raw("", cart), Contains("201 Created") && Contains("Location: " + path + "\r\n"));
  CHECK(outcome(post("/v1/reservations", cart)) == "200 cart");
  CHECK(parse_time(text_at(post(path + "/order", R"({"ttl_ms":600000})"), "/expires_at")));
  CHECK(outcome(post(path + "/ship")) == "409 wrong_state");
  CHECK(outcome(post(path + "/pay", "")) == "200 paid");
  CHECK(outcome(post(path + "/ship", R"({"at":"2026-06-18T08:00:00+08:00"})")) == "200 shipped");

  CHECK(get(path).body ==
        boost::json::parse(R"({"id":"SO/1 #杯","state":"shipped","channel":"web","customer":"42",
    "expires_at":null,"lines":[{"sku":"MUG","warehouse":"main","quantity":2,"held":0,"shipped":2,"returned":0,
    "preordered":0,"expected_at":null}],"kits":[],"warehouses":null,"one_warehouse":false,"preorder":false,
    "revision":null,"steps":0,"place":null,"waiting_for":null})"));
  const std::string figures =
      R"("on_hand":8,"available":8,"safety":0,"cart":0,"ordered":0,"paid":0,"shortfall":0,
                                 "shared":8,"sellable":8,"quotas":{},"unsellable":0,"incoming":0,"backordered":0)";
  CHECK(get("/v1/stock?sku=MUG").body ==
        boost::json::parse(fmt::format(
            R"({{"sku":"MUG",{0},"waiting":0,"warehouses":[{{"warehouse":"main",{0}}}]}})", figures)));

  const auto first_page = get("/v1/movements?sku=MUG&limit=4");
  CHECK(text_at(first_page, "/items/0/reason") == "opening");
  CHECK(text_at(first_page, "/items/1/target") == "cart");
  const auto last_page = get("/v1/movements?sku=MUG&after=" + text_at(first_page, "/next"));
  CHECK(text_at(last_page, "/items/0/target") == "outside");
  CHECK(text_at(last_page, "/next") == "null");
}

TEST_CASE_METHOD(shop_with_mugs, "stock is listed in pages, and narrowed by SKU, warehouse and channel") {
  post("/v1/stock/adjustments", R"({"id":1,"sku":"A B+C","warehouse":"east","delta":3})");
  post("/v1/stock/adjustments", R"({"id":1,"sku":"MUG","warehouse":"east","delta":5})");
  post("/v1/stock/policies",
       R"({"id":2,"sku":"MUG","safety":1,"quotas":{"web":{"units":4,"keep":3,"borrow":false}}})");

  CHECK(text_at(get("/v1/stock?limit=1"), "/next") == "A B+C");
  CHECK(text_at(get("/v1/stock?after=A+B%2BC"), "/items/0/sku") == "MUG");
  CHECK(get("/v1/stock?sku=MUG&sku=nothing&sku=MUG").body.at("items").as_array().size() == 1);
  CHECK(text_at(get("/v1/stock?sku=MUG"), "/sellable") == "11");
  CHECK(text_at(get("/v1/stock?sku=MUG&warehouse=main&channel=web"), "/sellable") == "4");
  CHECK(outcome(get("/v1/stock?sku=mug")) == "404 unknown_sku");
}

TEST_CASE_METHOD(shop_with_mugs, "a wrong body is refused with its cause, and changes nothing") {
  const auto line = [](const std::string& quantity) {
    return R"({"id":"o","lines":[{"sku":"MUG","quantity":)" + quantity + "}]}";
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"id":"o","lines":[)", "not JSON"},
      {line("1") + "x", "not JSON"},
      {"{\"id\":\"\xff\"}", "not JSON"},
      {"[]", "must be a JSON object"},
      {std::string(100'000, '['), "nested"},
      {R"({"id":"o","id":"p"})", "appears twice"},
      {R"({"id":"o","tll_ms":5})", "unknown field \"tll_ms\""},
      {R"({"id":"o"})", "lines is required"},
      {R"({"lines":[]})", "id is required"},
      {R"({"id":1.5,"lines":[]})", "id must be a string or an integer"},
      {R"({"id":"a\u0000b","lines":[]})", "control character"},
      {line("2.5"), "lines[0].quantity must be a whole number"},
      {line("1.00000000000000000001"), "lines[0].quantity must be a whole number"},
      {line("\"1\""), "lines[0].quantity must be a whole number"},
      {line("1e13"), "lines[0].quantity must be from 1"},
  };
  for (const auto& [body, cause] : cases) {
    const auto reply = post("/v1/reservations", body);
    CHECK(outcome(reply) == "400 invalid");
    CHECK_THAT(text_at(reply, "/detail"), Contains(cause));
  }
  CHECK(sql("SELECT count(*) FROM movements") == 1);
}

TEST_CASE_METHOD(shop_with_mugs, "an integer of any length stands for its digits") {
  const auto reply = post("/v1/reservations",
                          R"({"id":123456789012345678901234567890,"lines":[{"sku":"MUG","quantity":1}]})");
  CHECK(text_at(reply, "/id") == "123456789012345678901234567890");
}

TEST_CASE_METHOD(shop_with_mugs, "an Idempotency-Key stands in for the id, quoted or bare") {
  const std::string body = R"({"lines":[{"sku":"MUG","quantity":1}]})";
  CHECK_THAT(post_raw("Idempotency-Key: \"k\\\"1\"\r\n", body), Contains("201 Created"));
  CHECK_THAT(post_raw("idempotency-key: k\"1\r\n", body), Contains("200 OK"));
}

TEST_CASE_METHOD(shop_with_mugs, "wrong routes, methods and parameters are named") {
  CHECK(outcome(get("/v1/stocks")) == "404 not_found");
  CHECK(outcome(get("/v1/reservations/nobody")) == "404 unknown_reservation");
  CHECK(outcome(get("/v1/reservations/%FF")) == "400 invalid");
  CHECK(outcome(get("/v1/stock?%FF%0A=1")) == "400 invalid");
  CHECK(outcome(get("/v1/movements?limit=many")) == "400 invalid");
  CHECK(outcome(post("/v1/reservations/o/cancel?refund=true")) == "400 invalid");
  CHECK_THAT(round_trip(http, "DELETE /v1/stock HTTP/1.1\r\n\r\n"),
             Contains("405") && Contains("Allow: GET") && Contains("application/problem+json"));
  CHECK_THAT(round_trip(http, "HEAD /healthz HTTP/1.1\r\n\r\n"),
             Contains("200 OK") && Catch::EndsWith("\r\n\r\n"));
}

TEST_CASE_METHOD(shop_with_mugs, "the listener speaks the rest of HTTP/1.1") {
  const std::string body = R"({"id":"o","lines":[{"sku":"MUG","quantity":1}]})";
  const raw_socket link{http};
  link.send(
      "POST /v1/reservations HTTP/1.1\r\nContent-Type: application/json\r\nExpect: "
      "100-continue\r\nTransfer-Encoding: chunked\r\n\r\n");
  CHECK(link.read_until("\r\n\r\n") == "HTTP/1.1 100 Continue\r\n\r\n");
  link.send(fmt::format("{:x}\r\n{}\r\n0\r\n\r\n", body.size(), body) +
            "POST /v1/reservations/o/pay HTTP/1.0\r\n\r\n");
  CHECK_THAT(link.read_to_end(), Contains("201 Created") && Contains(R"("state":"paid")"));
}

TEST_CASE_METHOD(shop_with_mugs, "sales and the reconciler have their routes") {
  const auto made = call("PUT", "/v1/sales/launch",
                         R"({"sku":"MUG","opens_at":"2999-01-01T08:00:00+08:00","per_customer":2})");
  CHECK(text_at(made, "/opens_at") == "2999-01-01T00:00:00.000Z");
  CHECK(get("/v1/sales/launch").body == made.body);
  CHECK(say("HF.RESERVE o CUSTOMER u LINES MUG 1") == "sale_not_open");
  CHECK(call("DELETE", "/v1/sales/launch").status == 200);
  CHECK(outcome(call("DELETE", "/v1/sales/launch")) == "404 not_found");
  CHECK(outcome(call("PUT", "/v1/sales/launch", R"({"sku":"MGU"})")) == "404 unknown_sku");

  CHECK(say("HF.RESERVE o LINES MUG 1") == "ordered");
  const auto pass = post("/v1/reconciliation");
  CHECK(text_at(pass, "/checked") == "2");
  CHECK(text_at(pass, "/differences") == "[]");
  CHECK(get("/v1/reconciliation").body == pass.body);
  CHECK(text_at(get("/v1/cluster"), "/nodes/0") ==
        R"({"name":"holdfast","alive":true,"partitions":256,"buckets":1})");
}

TEST_CASE("a rate limit covers both listeners, and says when to come back") {
  const shop_with_mugs shop{{"HOLDFAST_LIMITS_CUSTOMER_RATE=0.001"}};
  CHECK(shop.say("HF.RESERVE o1 CUSTOMER u LINES MUG 1") == "ordered");
  CHECK_THAT(shop.say("HF.RESERVE o2 CUSTOMER u LINES MUG 1"), Catch::StartsWith("-RATE_LIMITED "));
  CHECK_THAT(shop.post_raw("", R"({"id":"o2","customer":"u","lines":[{"sku":"MUG","quantity":1}]})"),
             Contains("429") && Contains("Retry-After: "));
}

TEST_CASE_METHOD(served_node, "the OpenAPI document has exactly the routes that there are") {
  std::vector<std::string> described;
  const boost::json::value document = get("/openapi.json").body;
  for (const auto& path : document.at("paths").as_object()) {
    for (const auto& operation : path.value().as_object()) {
      if (operation.key() == "parameters") continue;
      described.push_back(boost::to_upper_copy(std::string{operation.key()}) + " " +
                          std::regex_replace(std::string{path.key()}, std::regex{R"(\{\w+\})"}, "{}"));
    }
  }
  CHECK_THAT(described, Catch::UnorderedEquals(http::list_routes()));
}

}  // namespace
}  // namespace holdfast::testing
