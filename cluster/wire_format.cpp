#include "holdfast/cluster/wire_format.hpp"

#include <boost/mp11/algorithm.hpp>
#include <boost/pfr/core.hpp>
#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>

#include "holdfast/base/ensure.hpp"
#include "holdfast/cluster/wire_messages.hpp"

namespace holdfast {
namespace {

namespace mp11 = boost::mp11;

// Numbers are zigzag varints. A text or a list follows its length, a variant its index, and an optional value
// a flag. A struct is its fields in order.

template <class Value>
concept whole_number = std::integral<Value> || std::is_enum_v<Value>;

template <class Value>
concept collection = requires(Value values) {
  values.insert(values.end(), *values.begin());
};

struct frame_writer {
  std::string bytes;

  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }

  void put(millis duration) { put(duration.count()); }
  void put(instant moment) { put(moment.time_since_epoch()); }

  template <class Tag>
  void put(const name<Tag>& value) {
    put(value.text());
  }

  template <class Key, class Value>
  void put(const std::pair<const Key, Value>& entry) {
    put(entry.first);
    put(entry.second);
  }

  template <class Value>
  void put(const std::optional<Value>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  void put(const principal_ptr& by) { put(by ? std::optional{*by} : std::nullopt); }

  template <class... Values>
  void put(const std::variant<Values...>& value) {
    put(value.index());
    std::visit([&](const auto& held) { this->put(held); }, value);
  }

  template <class Value>
  void put(const Value& value) {
    if constexpr (whole_number<Value>) {
      protozero::add_varint_to_buffer(&bytes, protozero::encode_zigzag64(static_cast<std::int64_t>(value)));
    } else if constexpr (collection<Value>) {
      put(value.size());
      for (const auto& each : value) put(each);
    } else {
      boost::pfr::for_each_field(value, [&](const auto& field) { this->put(field); });
    }
  }
};

/// Throws `protozero::exception` if the bytes are not what it expects.
struct frame_reader {
  std::string_view rest;

  template <class Value>
  Value take() {
    Value value{};
    get(value);
    return value;
  }

  std::size_t take_below(std::size_t bound) {
    const auto number = take<std::size_t>();
    if (number >= bound) throw protozero::invalid_length_exception{};
    return number;
  }

  /// Every element has at least one byte.
  std::size_t take_length() {
    const auto length = take<std::size_t>();
    if (length > rest.size()) throw protozero::end_of_buffer_exception{};
    return length;
  }

  void get(std::string& text) {
    const std::size_t length = take_length();
    text = rest.substr(0, length);
    rest.remove_prefix(length);
  }

  void get(millis& duration) { duration = millis{take<millis::rep>()}; }
  void get(instant& moment) { moment = instant{take<millis>()}; }

  template <class Tag>
  void get(name<Tag>& value) {
    value = take<std::string>();
  }

  template <class Key, class Value>
  void get(std::map<Key, Value>& entries) {
    for (std::size_t left = take_length(); left > 0; --left) get(entries[take<Key>()]);
  }

  template <class Value>
  void get(std::optional<Value>& value) {
    if (take<bool>()) get(value.emplace());
  }

  void get(principal_ptr& by) {
    if (take<bool>()) by = std::make_shared<principal>(take<principal>());
  }

  template <class... Values>
  void get(std::variant<Values...>& value) {
    mp11::mp_with_index<sizeof...(Values)>(take_below(sizeof...(Values)),
                                           [&](auto index) { this->get(value.template emplace<index>()); });
  }

  template <class Value>
  void get(Value& value) {
    if constexpr (whole_number<Value>) {
      const char* next = rest.data();
      value = static_cast<Value>(protozero::decode_zigzag64(protozero::decode_varint(&next, rest.end())));
      rest.remove_prefix(next - rest.data());
    } else if constexpr (collection<Value>) {
      for (std::size_t left = take_length(); left > 0; --left) get(value.emplace_back());
    } else {
      boost::pfr::for_each_field(value, [&](auto& field) { this->get(field); });
    }
  }
};

constexpr std::size_t kinds_of_message = mp11::mp_size<wire_messages>::value;

}  // namespace

std::string to_frame(const envelope& letter) {
  frame_writer out;
  mp11::mp_for_each<mp11::mp_iota_c<kinds_of_message>>([&](auto kind) {
    using message_type = mp11::mp_at_c<wire_messages, kind>;
    if (!out.bytes.empty() || !letter.content.match_element<message_type>(0)) return;
    out.put(letter.actor);
    out.put(kind());
    out.put(letter.content.get_as<message_type>(0));
  });
  ensure(!out.bytes.empty(), "only the listed messages cross nodes");
  return std::move(out.bytes);
}

std::optional<envelope> from_frame(std::string_view frame) {
  try {
    frame_reader in{frame};
    envelope letter{in.take<std::uint64_t>()};
    mp11::mp_with_index<kinds_of_message>(in.take_below(kinds_of_message), [&](auto kind) {
      letter.content = caf::make_message(in.take<mp11::mp_at_c<wire_messages, kind>>());
    });
    if (!in.rest.empty()) return std::nullopt;
    return letter;
  } catch (const protozero::exception&) {
    return std::nullopt;
  }
}

}  // namespace holdfast
