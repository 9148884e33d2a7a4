#include <map>
#include <set>

#include <boost/container/small_vector.hpp>
#include <catch2/catch.hpp>

#include "holdfast/base/time.hpp"
#include "holdfast/cluster/tagged/reader.hpp"
#include "holdfast/cluster/tagged/writer.hpp"
#include "support/sample_values.hpp"

namespace holdfast::testing {
namespace {

std::string encoded(const auto& value) {
  tagged::writer out;
  out.put(1, value);
  return std::move(out).finish();
}

template <class Value>
Value decoded(const std::string& bytes) {
  Value value{};
  tagged::reader{bytes}.get_by_position(value);
  return value;
}

template <class Received>
Received sent_as(const auto& sent) {
  return decoded<Received>(encoded(sent));
}

namespace older {

enum class carrier : std::uint8_t { post, van };

struct parcel {
  sku_name sku;
  std::int64_t quantity = 0;
};

struct consignment {
  std::vector<parcel> parcels;
  carrier by = carrier::post;
  std::variant<std::monostate, std::string> note;
};

}  // namespace older

namespace newer {

enum class carrier : std::uint8_t { post, van, drone };

struct parcel {
  sku_name sku;
  std::int64_t quantity = 0;
  bool is_insured = true;
  std::optional<std::int64_t> grams = 500;
};

struct consignment {
  std::vector<parcel> parcels;
  carrier by = carrier::post;
  std::variant<std::monostate, std::string, instant> note;
  /// A default in braces would crash GCC 12 inside Boost.PFR.
  std::vector<warehouse_name> stops = std::vector<warehouse_name>(1, default_warehouse);
};

}  // namespace newer

enum class serial_number : std::int64_t { none };
enum class small_number : std::uint8_t {};

struct every_kind {
  tl::expected<std::vector<std::int32_t>, std::string> result;
  serial_number serial{};
  small_number small{};
  std::uint64_t hash = 0;
  std::chrono::nanoseconds took{};
  instant at;
  std::bitset<70> bits;
  std::optional<std::vector<std::optional<std::string>>> nested;
  boost::container::small_vector<std::pair<sku_name, bool>, 1> pairs;
  std::map<sku_name, std::variant<std::monostate, std::int64_t, std::array<std::int16_t, 2>>> map;
  std::set<std::uint32_t> set;

  friend bool operator==(const every_kind&, const every_kind&) = default;
};

TEST_CASE("every kind of value survives the tagged encoding") {
  sample_values samples;
  for (int round = 0; round < 500; ++round) {
    const auto sent = samples.make<every_kind>();
    REQUIRE((sent_as<every_kind>(sent) == sent));
  }
  using pointer = std::shared_ptr<const older::parcel>;
  CHECK(sent_as<pointer>(std::make_shared<const older::parcel>(older::parcel{"MUG", 2}))->quantity == 2);
  CHECK(sent_as<pointer>(pointer{}) == nullptr);

  struct acknowledgement {
    tl::expected<void, newer::carrier> outcome;
  };
  CHECK(sent_as<acknowledgement>(acknowledgement{}).outcome.has_value());
  CHECK(sent_as<acknowledgement>(acknowledgement{tl::make_unexpected(newer::carrier::van)}).outcome.error() ==
        newer::carrier::van);
}

TEST_CASE("a nested message may have any length") {
  using nested = std::vector<std::optional<std::string>>;
  for (const std::size_t around : {10, 128, 256, 16'384, 2'097'152}) {
    for (std::size_t length = around - 10; length < around + 2; ++length) {
      const nested sent{std::string(length, 'x'), "after"};
      REQUIRE((sent_as<nested>(sent) == sent));
    }
  }
}

TEST_CASE("the tagged encoding never changes") {
  using namespace std::string_literals;
  CHECK(encoded(older::consignment{{{"MUG", -2}}, older::carrier::van, "hi"}) ==
        "\x0a\x13"
        "\x0a\x09\x0a\x07\x0a\x03MUG\x10\x03"
        "\x10\x01"
        "\x1a\x04\x12\x02hi"s);
}

TEST_CASE("an older release skips the fields that it does not know") {
  const auto received = sent_as<older::consignment>(
      newer::consignment{{{"MUG", 2, false, 300}, {"CUP", 3}}, newer::carrier::van, "fragile", {"east"}});
  REQUIRE(received.parcels.size() == 2);
  CHECK(received.parcels[1].sku == "CUP");
  CHECK(received.parcels[1].quantity == 3);
  CHECK(received.by == older::carrier::van);
  CHECK(std::get<std::string>(received.note) == "fragile");
}

TEST_CASE("a newer release gives the missing fields their defaults") {
  const auto received = sent_as<newer::consignment>(older::consignment{{{"MUG", 2}}});
  CHECK(received.parcels.at(0).quantity == 2);
  CHECK(received.parcels.at(0).is_insured);
  CHECK(received.parcels.at(0).grams == 500);
  CHECK(received.stops == std::vector<warehouse_name>{"main"});
}

TEST_CASE("a field that is at its default does not travel") {
  using namespace std::string_literals;
  CHECK(encoded(newer::parcel{.sku = "MUG", .grams = 1}) == "\x0a\x09\x0a\x03MUG\x22\x02\x08\x02"s);
}

TEST_CASE("a nested field is compared with the default that its owner gives it") {
  struct crate {
    older::parcel filling = older::parcel{"FOAM", 7};
  };
  CHECK(sent_as<crate>(crate{{"FOAM", 0}}).filling.quantity == 0);
  CHECK(sent_as<crate>(crate{}).filling.quantity == 7);
}

TEST_CASE("a field that is empty or false does not become its default") {
  const auto received = sent_as<newer::consignment>(
      newer::consignment{.parcels = {{"MUG", 2, false, std::nullopt}}, .stops = {}});
  CHECK_FALSE(received.parcels.at(0).is_insured);
  CHECK_FALSE(received.parcels.at(0).grams);
  CHECK(received.stops.empty());
}

TEST_CASE("an older release reports a value that it does not know") {
  CHECK_THROWS_AS(sent_as<older::consignment>(newer::consignment{.note = instant{}}), tagged::unknown_value);
  CHECK_THROWS_AS(sent_as<older::consignment>(newer::consignment{.by = newer::carrier::drone}),
                  tagged::unknown_value);
  CHECK_THROWS_AS(sent_as<std::bitset<9>>(std::bitset<16>{1U << 9U}), tagged::unknown_value);
}

TEST_CASE("a value of the wrong type is malformed") {
  CHECK_THROWS_AS(sent_as<std::string>(1), tagged::malformed);
  CHECK_THROWS_AS(sent_as<std::int64_t>(std::string{"1"}), tagged::malformed);
  CHECK_THROWS_AS(sent_as<std::uint8_t>(256U), tagged::malformed);
  CHECK_THROWS_AS(sent_as<bool>(2U), tagged::malformed);
  CHECK_THROWS_AS(decoded<int>(encoded(1) + encoded(2)), tagged::malformed);
}

}  // namespace
}  // namespace holdfast::testing
