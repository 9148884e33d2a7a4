#include "holdfast/cluster/wire_format.hpp"

#include <boost/mp11/algorithm.hpp>

#include "holdfast/base/ensure.hpp"
#include "holdfast/base/enum_names.hpp"
#include "holdfast/cluster/tagged/reader.hpp"
#include "holdfast/cluster/tagged/writer.hpp"
#include "holdfast/cluster/wire_messages.hpp"

namespace holdfast {
namespace {

namespace mp11 = boost::mp11;

// A frame has two fields: the actor, and the message, whose number follows from its place in `wire_messages`.
// Numbers below the first message's are kept for what a later release may add to the envelope.
constexpr std::uint32_t actor_field = 1;
constexpr std::uint32_t first_message_field = 8;
constexpr std::size_t kinds_of_message = mp11::mp_size<wire_messages>::value;

constexpr enum_names<frame_fault, 3> fault_texts{{"that cannot be read", "that only a newer release knows",
                                                  "with a value that only a newer release knows"}};

tl::expected<envelope, frame_fault> read_envelope(tagged::reader frame) {
  if (!frame.next() || frame.number() != actor_field) throw tagged::malformed{};
  envelope letter{frame.take<std::uint64_t>()};
  while (frame.next() && frame.number() < first_message_field) frame.skip();
  if (frame.number() < first_message_field) throw tagged::malformed{};

  const std::size_t kind = frame.number() - first_message_field;
  if (kind < kinds_of_message) {
    mp11::mp_with_index<kinds_of_message>(kind, [&](auto known) {
      letter.content = caf::make_message(frame.take<mp11::mp_at_c<wire_messages, known>>());
    });
  } else {
    frame.skip();
  }
  if (frame.next()) throw tagged::malformed{};
  if (kind >= kinds_of_message) return tl::make_unexpected(frame_fault::unknown_message);
  return letter;
}

}  // namespace

std::string_view to_text(frame_fault fault) {
  return fault_texts.text_of(fault);
}

std::string to_frame(const envelope& letter) {
  tagged::writer frame;
  frame.put(actor_field, letter.actor);
  bool is_written = false;
  mp11::mp_for_each<mp11::mp_iota_c<kinds_of_message>>([&](auto kind) {
    using message_type = mp11::mp_at_c<wire_messages, kind>;
    if (is_written || !letter.content.match_element<message_type>(0)) return;
    frame.put(first_message_field + kind, letter.content.get_as<message_type>(0));
    is_written = true;
  });
  ensure(is_written, "only the listed messages cross nodes");
  return std::move(frame).finish();
}

tl::expected<envelope, frame_fault> from_frame(std::string_view frame) {
  try {
    return read_envelope(tagged::reader{frame});
  } catch (const tagged::unknown_value&) {
    return tl::make_unexpected(frame_fault::unknown_value);
  } catch (const protozero::exception&) {
    return tl::make_unexpected(frame_fault::malformed);
  }
}

}  // namespace holdfast
