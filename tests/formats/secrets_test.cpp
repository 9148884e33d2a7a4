#include "holdfast/formats/secrets.hpp"

#include <catch2/catch.hpp>

namespace holdfast::testing {
namespace {

TEST_CASE("signatures agree with the example of Standard Webhooks") {
  const signing_secret secret = signing_secret::parse("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw").value();
  const std::string id = "msg_p5jXN8AQM9LWM0D4loKWxJek";
  const std::string body = R"({"test": 2432232314})";
  const std::string expected = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=";
  CHECK(secret.sign(id, 1'614'265'330, body) == expected);
  CHECK(secret.has_signed(id, 1'614'265'330, body, "v1,b2xk " + expected + " v1a,b3RoZXI="));
  CHECK_FALSE(secret.has_signed(id, 1'614'265'331, body, expected));
  CHECK_FALSE(secret.has_signed(id, 1'614'265'330, body + " ", expected));
  CHECK_FALSE(secret.has_signed(id, 1'614'265'330, body, ""));
}

TEST_CASE("a secret reads the same without its prefix or padding") {
  const auto signature = [](const char* text) {
    return signing_secret::parse(text).value().sign("a", 1, "b");
  };
  CHECK(signature("whsec_c2VjcmV0cw==") == signature("c2VjcmV0cw"));
  for (const char* wrong : {"", "whsec_", "whsec_==", "whsec_a=b", "whsec_c2Vj cmV0", "whsec_%%%%"})
    CHECK_FALSE(signing_secret::parse(wrong));
}

}  // namespace
}  // namespace holdfast::testing
