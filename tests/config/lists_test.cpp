#include <catch2/catch.hpp>

#include "support/settings_text.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;

std::string key_entry(const std::string& name, const std::string& more = "role = 'seller'") {
  return fmt::format("[[keys]]\nname = '{}'\nsha256 = '{}'\n{}\n", name, hash_of_key(name), more);
}

std::string webhook_entry(const std::string& url, const std::string& more = "") {
  return fmt::format("[[webhooks]]\nurl = '{}'\nsecret = 'whsec_c2VjcmV0'\n{}\n", url, more);
}

TEST_CASE("a wrong key in the settings is named, with its line") {
  CHECK(load_text(key_entry("a", "role = 'seller'\nchannel = 'web'")).keys.at(0).channel == "web");
  CHECK_THROWS_WITH(load_text(key_entry("a", "role = 'boss'")), Contains("line 4: keys.role must be one of"));
  CHECK_THROWS_WITH(load_text(key_entry("a", "")), Contains("line 1: keys.role is missing"));
  CHECK_THROWS_WITH(load_text(key_entry("a", "roel = 'admin'")),
                    Contains("line 4: there is no setting 'keys.roel'"));
  CHECK_THROWS_WITH(load_text(key_entry("a", "role = 'admin'\nchannel = 'web'")),
                    Contains("only for a seller"));
  CHECK_THROWS_WITH(load_text(key_entry("a") + key_entry("a")),
                    Contains("line 7") && Contains("another key"));
  CHECK_THROWS_WITH(load_text("[keys]\nname = 'a'"), Contains("[[keys]]"));
  CHECK_THROWS_WITH(load_text("[[keys]]\nname = 'a'\nrole = 'admin'\nsha256 = 'hf_hunter2'"),
                    Contains("not the key") && !Contains("hunter2"));
}

TEST_CASE("a webhook's name does not give its URL away") {
  const std::string entry = webhook_entry("https://me:hunter2@shop.test:8/hunter3");
  const settings loaded = load_text(entry + entry);
  CHECK_THAT(loaded.webhooks.at(0).name, Catch::StartsWith("shop.test:8/") && !Contains("hunter"));
  CHECK(loaded.webhooks.at(1).name == loaded.webhooks.at(0).name + "#2");
}

TEST_CASE("a webhook that could never be served is refused") {
  CHECK_THROWS_WITH(load_text(webhook_entry("file:///hunter2")),
                    Contains("line 2: webhooks.url") && !Contains("hunter2"));
  CHECK_THROWS_WITH(load_text(webhook_entry("http://a", "types = ['paid']")),
                    Contains("holdfast.reservation.paid"));
  CHECK_THROWS_WITH(load_text(webhook_entry("http://a", "types = []")), Contains("at least one"));
  CHECK_THROWS_WITH(load_text("[[webhooks]]\nurl = 'http://a'\nsecret = 'hunter2!'"),
                    Contains("base64") && !Contains("hunter2"));
}

TEST_CASE("a callback's scheme decides what its secret and types may be") {
  const std::string stripe = "[[callbacks]]\nname = 'a'\nscheme = 'stripe'\n";
  CHECK(load_text(stripe + "secret = 'whsec_x'").callbacks.at(0).scheme == callback_scheme::stripe);
  CHECK_THROWS_WITH(load_text(stripe + "secret = 'sk_hunter2'"),
                    Contains("signing secret") && !Contains("hunter2"));
  CHECK_THROWS_WITH(load_text(stripe + "secret = 'whsec_x'\ntypes = ['shipped']"), Contains("none of paid"));
  CHECK_THROWS_WITH(load_text("[[callbacks]]\nscheme = 'paypal'"),
                    Contains("standard") && Contains("stripe"));
}

TEST_CASE("the address of Redis") {
  CHECK(parse_redis_address("redis://cache") == redis_address{{{"cache", 6379}}});
  CHECK(parse_redis_address("redis://shop:p%40ss@[::1]:7000/3, redis://b:7001") ==
        redis_address{{{"::1", 7000}, {"b", 7001}}, "shop", "p@ss", 3});
  CHECK(parse_redis_address("redis://:pass@a/") == redis_address{{{"a", 6379}}, "", "pass"});
  for (const char* wrong :
       {"cache:6379", "redis://", "redis://a:70000", "redis://a/x", "redis://:hunter2#@a"}) {
    CHECK_THROWS_WITH(load_settings({.flags = {{"redis", wrong}}}),
                      Contains("--redis must be") && !Contains("hunter2"));
  }
}

}  // namespace
}  // namespace holdfast::testing
