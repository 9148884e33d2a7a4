#include "holdfast/cluster/wire_format.hpp"

#include <random>

#include <boost/crc.hpp>
#include <boost/mp11/algorithm.hpp>
#include <catch2/catch.hpp>

#include "holdfast/cluster/tagged/writer.hpp"
#include "holdfast/cluster/wire_messages.hpp"
#include "support/sample_values.hpp"

namespace holdfast::testing {
namespace {

constexpr std::uint32_t first_message_field = 8;

std::vector<std::string> frames_of_every_kind(int rounds) {
  sample_values samples;
  std::vector<std::string> frames;
  for (; rounds > 0; --rounds) {
    boost::mp11::mp_for_each<wire_messages>([&]<class Message>(const Message&) {
      frames.push_back(to_frame({frames.size(), caf::make_message(samples.make<Message>())}));
    });
  }
  return frames;
}

std::optional<frame_fault> fault_in_frame(std::string_view frame) {
  const auto opened = from_frame(frame);
  return opened ? std::nullopt : std::optional{opened.error()};
}

TEST_CASE("every message that crosses nodes arrives as it was sent") {
  for (const std::string& frame : frames_of_every_kind(200))
    REQUIRE(to_frame(from_frame(frame).value()) == frame);
}

// Nodes of two releases run together. Take a new checksum only for a field, an alternative or a message that
// was appended: one that has moved, or has another default, needs a new version of the protocol.
TEST_CASE("the wire format is the one that was released") {
  boost::crc_32_type sum;
  for (const std::string& frame : frames_of_every_kind(200)) sum.process_bytes(frame.data(), frame.size());
  CHECK(sum.checksum() == 0x5306b801U);
}

TEST_CASE("a frame that is cut short, or too long, is no message") {
  for (const std::string& frame : frames_of_every_kind(3)) {
    for (std::size_t length = 0; length < frame.size(); ++length)
      REQUIRE(fault_in_frame(frame.substr(0, length)) == frame_fault::malformed);
    REQUIRE(fault_in_frame(frame + '\0') == frame_fault::malformed);
    REQUIRE(fault_in_frame(frame + frame) == frame_fault::malformed);
  }
}

TEST_CASE("a damaged frame is a message or a fault, and nothing worse") {
  std::mt19937 random{1};
  for (const std::string& frame : frames_of_every_kind(20)) {
    for (int round = 0; round < 50; ++round) {
      std::string damaged = frame;
      for (int left = 1 + (round % 3); left > 0; --left) {
        char& byte = damaged[random() % damaged.size()];
        byte = static_cast<char>(random());
      }
      if (const auto opened = from_frame(damaged)) REQUIRE(from_frame(to_frame(*opened)).has_value());
    }
  }
}

TEST_CASE("a message of a newer release is told from garbage") {
  tagged::writer frame;
  frame.put(1, std::uint64_t{7});
  frame.put(first_message_field + boost::mp11::mp_size<wire_messages>::value, std::tuple{1, 2});
  const std::string bytes = std::move(frame).finish();
  CHECK(fault_in_frame(bytes) == frame_fault::unknown_message);
}

TEST_CASE("an unknown field of the envelope is skipped") {
  tagged::writer frame;
  frame.put(1, std::uint64_t{7});
  frame.put(2, std::string{"a trace's id"});
  frame.put(first_message_field, std::tuple{});
  const std::string bytes = std::move(frame).finish();
  CHECK(from_frame(bytes).value().actor == 7);
}

}  // namespace
}  // namespace holdfast::testing
