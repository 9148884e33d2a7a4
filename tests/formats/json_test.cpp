#include "holdfast/formats/json.hpp"

#include <boost/json/parse.hpp>
#include <catch2/catch.hpp>

namespace holdfast::testing {
namespace {

TEST_CASE("text stays text in JSON, as a value and as a key") {
  const std::string text =
      GENERATE(as<std::string>{}, "", "{", "[", ":", R"(a","b":"c\)", "\n\x01é", std::string(1'000, '"'));
  stock_report report{.sku = text};
  report.total.quotas = {{text, 1}, {"~", 2}};
  const boost::json::value read = boost::json::parse(to_json(report));
  CHECK(std::string_view{read.at("sku").as_string()} == text);
  CHECK(read.at("quotas").at(text).as_int64() == 1);
  CHECK(read.at("quotas").as_object().size() == 2);
}

TEST_CASE("a time is written with four digits of the year, and its milliseconds") {
  const std::string text = GENERATE("0000-01-01T00:00:00.000Z", "1969-12-31T23:59:59.999Z",
                                    "2028-02-29T07:08:09.010Z", "9999-12-31T23:59:59.999Z");
  CHECK(format_time(parse_time(text).value()) == text);
}

}  // namespace
}  // namespace holdfast::testing
