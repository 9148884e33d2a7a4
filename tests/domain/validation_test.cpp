#include "holdfast/domain/commands/validation.hpp"

#include <map>
#include <random>

#include <catch2/catch.hpp>

#include "holdfast/base/numbers.hpp"
#include "support/vocabulary.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;

std::string fault_of(command request) {
  const std::optional<problem> refused = normalise(request);
  return refused ? fmt::format("{}: {}", to_text(refused->code), refused->detail) : "none";
}

TEST_CASE("a name is 1 to 128 bytes of UTF-8 without control characters") {
  CHECK_FALSE(fault_in_name("保温杯 500ml/红 😀"));
  CHECK_FALSE(fault_in_name(std::string(128, 'x')));
  CHECK(fault_in_name("") == "must not be empty");
  CHECK(fault_in_name(std::string(129, 'x')) == "has 129 bytes; the limit is 128");
  CHECK(fault_in_name("a\nb") == "has the control character U+000A");
  CHECK(fault_in_name("a\x7f") == "has the control character U+007F");
  CHECK(fault_in_name("a\xc2\x85") == "has the control character U+0085");
  for (const char* broken : {"caf\xe9", "\xe4\xbf", "\xc0\xaf", "\xed\xa0\x80"})
    CHECK(fault_in_name(broken) == "is not UTF-8");
}

TEST_CASE("a refusal names the field") {
  CHECK_THAT(fault_of(reserve{"o", {{"A", 1}, {"B", 0}}}),
             Contains("invalid: lines[1].quantity must be from 1"));
  CHECK_THAT(fault_of(reserve{"o", {{"A", quantity_max}, {"A", 1}}}),
             Contains("the lines of 'A' sum to more"));
  CHECK_THAT(fault_of(reserve{"o"}), Contains("at least one line"));
  CHECK_THAT(fault_of(reserve{"o", {{"A", 1}}, hold_state::shipped}), Contains("state must be"));
  CHECK_THAT(fault_of(order{"o", ttl_max + 1ms}), Contains("ttl_ms"));
  CHECK_THAT(fault_of(order{"o", 0ms}), Contains("ttl_ms"));
  CHECK_THAT(fault_of(receive("A", 0)), Contains("delta must not be 0"));
  CHECK_THAT(fault_of(fresh({.sku = "A", .buckets = 65})), Contains("buckets"));
  CHECK_THAT(fault_of(fresh({.sku = "A", .quotas = {{kept("a", 1), kept("a", 2)}}})), Contains("two quotas"));
  CHECK_THAT(
      fault_of(put_sale{{.name = "s", .sku = "A", .opens_at = opening_time, .closes_at = opening_time}}),
      Contains("closes_at"));
}

TEST_CASE("the limit on lines counts them before they are summed") {
  reserve request{"o", std::vector<request_line>(lines_per_request_max, {"A", 1})};
  CHECK(fault_of(request) == "none");
  request.lines.push_back({"A", 1});
  CHECK_THAT(fault_of(request), Contains("too_large"));
}

TEST_CASE("lines are summed and grouped by SKU, however many there are") {
  std::mt19937 random{1};
  const std::vector<std::optional<warehouse_name>> warehouses{std::nullopt, "east", "west"};
  for (int round = 0; round < 1'000; ++round) {
    std::vector<request_line> lines(round % 40);
    std::vector<sku_name> first_seen;
    std::map<sku_name, std::map<std::optional<warehouse_name>, units>> sums;
    for (request_line& line : lines) {
      line = {std::to_string(random() % 8), units{1} + round, warehouses[random() % warehouses.size()]};
      if (!sums.contains(line.sku)) first_seen.push_back(line.sku);
      sums[line.sku][line.warehouse] += line.quantity;
    }
    std::vector<request_line> expected;
    for (const sku_name& sku : first_seen) {
      for (const auto& [warehouse, sum] : sums[sku]) expected.push_back({sku, sum, warehouse});
    }
    sum_lines(lines);
    REQUIRE(lines == expected);
  }
}

TEST_CASE("whole numbers are read exactly") {
  for (const char* three : {"3", "3.0", "3.000000000000000000000000", "0.3e1", "30E-1", "3e+0"}) {
    CHECK(parse_whole_number(three) == 3);
  }
  CHECK(parse_whole_number("-1e12") == -quantity_max);
  CHECK(parse_whole_number("0.0") == 0);
  for (const char* wrong : {"2.5", "3.00000000000000000001", "1e19", "1e99999", "9223372036854775808", "",
                            ".", "e3", "3e", "3 ", "1.2.0", "0x3", "nan", "1e-400"}) {
    CAPTURE(wrong);
    CHECK_FALSE(parse_whole_number(wrong));
  }
}

TEST_CASE("times are RFC 3339") {
  CHECK(format_time(opening_time + 15min + 7ms) == "2026-06-18T00:15:00.007Z");
  CHECK(parse_time("2026-06-18T08:00:00+08:00") == opening_time);
  CHECK(parse_time("2026-06-17t20:30:00.5-03:30") == opening_time + 500ms);
  CHECK(parse_time("2026-06-18T00:00:00.123456789z") == opening_time + 123ms);
  CHECK(format_time(parse_time("9999-12-31T23:59:59-05:00").value()) == "9999-12-31T23:59:59.999Z");
  CHECK(format_time(parse_time("0000-01-01T00:00:00+08:00").value()) == "0000-01-01T00:00:00.000Z");
  for (const char* wrong :
       {"2026-06-18T00:00:00", "2026-06-18", "2026-02-30T00:00:00Z", "2026-06-18T24:00:00Z",
        "2026-6-18T00:00:00Z", "2026-06-18T00:00:00+0800", "2026-06-18T00:00:00Z "}) {
    CAPTURE(wrong);
    CHECK_FALSE(parse_time(wrong));
  }
}

}  // namespace
}  // namespace holdfast::testing
