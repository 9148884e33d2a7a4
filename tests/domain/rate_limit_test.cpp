#include <catch2/catch.hpp>

#include "holdfast/actors/router/admission.hpp"
#include "support/vocabulary.hpp"

namespace holdfast::testing {
namespace {

int spend_all(rate_limiter& tokens, const std::string& key, rate_limiter::duration now) {
  int count = 0;
  for (; tokens.wait_for(key, now) == 0ns; ++count) tokens.spend(key, now);
  return count;
}

TEST_CASE("a token bucket allows its burst, and then its rate") {
  rate_limiter tokens{{2, 5}, 100};
  CHECK(spend_all(tokens, "u1", 100s) == 5);
  CHECK(tokens.wait_for("u1", 100s) == 500ms);
  CHECK(spend_all(tokens, "u2", 100s) == 5);
  CHECK(spend_all(tokens, "u1", 101s) == 2);
  CHECK(spend_all(tokens, "u1", 1h) == 5);
}

TEST_CASE("without a burst, a limit allows one second's worth") {
  rate_limiter fast{{10}, 100};
  rate_limiter slow{{0.1}, 100};
  CHECK(spend_all(fast, "", 100s) == 10);
  CHECK(spend_all(slow, "", 100s) == 1);
}

TEST_CASE("a crowd of new customers neither grows the table nor frees one who keeps trying") {
  rate_limiter tokens{{1, 1}, 100};
  tokens.spend("greedy", 100s);
  for (int other = 0; other < 10'000; ++other) {
    tokens.spend(std::to_string(other), 100s);
    REQUIRE(tokens.wait_for("greedy", 100s) == 1s);
    REQUIRE(tokens.size() <= 100);
  }
}

TEST_CASE("a request that one limit refuses spends nothing of the others") {
  admission limits{{1, 1}, {1, 2}, {1, 3}};
  const auto refusal_of = [&](customer_id customer, channel_name channel) {
    return limits.admit(customer, channel, 100s).value_or(problem{}).detail;
  };
  CHECK(refusal_of("u1", "web").empty());
  CHECK_THAT(refusal_of("u1", "web"), Catch::Contains("this customer"));
  CHECK(refusal_of("u2", "web").empty());
  CHECK_THAT(refusal_of("u3", "web"), Catch::Contains("this channel"));
  CHECK(refusal_of("u3", "shop").empty());
  CHECK_THAT(refusal_of("u4", "shop"), Catch::Contains("this node"));
}

}  // namespace
}  // namespace holdfast::testing
