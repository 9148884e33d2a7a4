#include "holdfast/cluster/wire_format.hpp"

#include <random>

#include <boost/mp11/algorithm.hpp>
#include <boost/pfr/core.hpp>
#include <catch2/catch.hpp>

#include "holdfast/cluster/wire_messages.hpp"
#include "support/vocabulary.hpp"

namespace holdfast::testing {
namespace {

/// Gives every field of a message a seeded value, however deep it lies.
struct filler {
  void fill(std::string& text) {
    // One draw a statement: compilers differ on the order of operands.
    text = std::to_string(random() % 100);
    text.insert(0, random() % 4, '\0');
  }

  void fill(millis& duration) { duration = millis{random() % 100'000}; }
  void fill(instant& moment) { moment = random() % 2 == 0 ? instant::max() : opening_time; }
  void fill(bool& flag) { flag = random() % 2 == 0; }

  void fill(principal_ptr& by) {
    std::optional<principal> someone;
    fill(someone);
    if (someone) by = std::make_shared<principal>(*someone);
  }

  template <class Tag>
  void fill(name<Tag>& value) {
    value = std::to_string(random() % 100);
  }

  template <class Key, class Value>
  void fill(std::map<Key, Value>& entries) {
    fill(entries["key"]);
  }

  template <class Value>
  void fill(std::optional<Value>& value) {
    if (random() % 4 > 0) fill(value.emplace());
  }

  template <class... Values>
  void fill(std::variant<Values...>& value) {
    boost::mp11::mp_with_index<sizeof...(Values)>(
        random() % sizeof...(Values), [&](auto index) { this->fill(value.template emplace<index>()); });
  }

  template <class Value>
  void fill(Value& value) {
    if constexpr (std::integral<Value> || std::is_enum_v<Value>) {
      const std::uint64_t shift = random() % 64;
      value = static_cast<Value>(random() >> shift);
    } else if constexpr (requires { value.emplace_back(); }) {
      for (auto left = random() % 3; left > 0; --left) fill(value.emplace_back());
    } else {
      boost::pfr::for_each_field(value, [&](auto& field) { this->fill(field); });
    }
  }

  std::mt19937_64 random{1};
};

std::vector<std::string> frames_of_every_kind(int rounds) {
  filler values;
  std::vector<std::string> frames;
  for (; rounds > 0; --rounds) {
    boost::mp11::mp_for_each<wire_messages>([&](auto message) {
      values.fill(message);
      frames.push_back(to_frame({frames.size(), caf::make_message(std::move(message))}));
    });
  }
  return frames;
}

TEST_CASE("every message that crosses nodes arrives as it was sent") {
  for (const std::string& frame : frames_of_every_kind(200))
    REQUIRE(to_frame(from_frame(frame).value()) == frame);
}

TEST_CASE("a frame that is cut short, or too long, is no message") {
  for (const std::string& frame : frames_of_every_kind(3)) {
    for (std::size_t length = 0; length < frame.size(); ++length)
      REQUIRE_FALSE(from_frame(frame.substr(0, length)));
    REQUIRE_FALSE(from_frame(frame + '\0'));
  }
}

TEST_CASE("a change to what crosses nodes needs a new version of the protocol") {
  REQUIRE(protocol_newest == 1);
  CHECK(checksum_of(fmt::to_string(fmt::join(frames_of_every_kind(200), ""))) == 0x329177c08b30b41c);
}

}  // namespace
}  // namespace holdfast::testing
