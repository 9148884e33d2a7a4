#include "holdfast/persistence/record_codec.hpp"

#include <concepts>
#include <type_traits>

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "holdfast/base/ensure.hpp"
#include "holdfast/persistence/storage_error.hpp"

namespace holdfast {
namespace {

using protozero::pbf_reader;
using protozero::pbf_tag_type;
using protozero::pbf_writer;

template <class Value, class Type>
concept a = std::same_as<std::remove_const_t<Value>, Type>;

// The stored format. A tag keeps its meaning for ever; a new field takes a new tag.

void fields(a<reservation_line> auto& line, auto field) {
  field(1, line.sku);
  field(2, line.warehouse);
  field(3, line.quantity);
  field(4, line.held);
  field(5, line.shipped);
  field(6, line.returned);
  field(7, line.named);
  field(8, line.from_quota);
  field(9, line.lapsed);
}

void fields(a<sale_charge> auto& charge, auto field) {
  field(1, charge.sku);
  field(2, charge.serial);
  field(3, charge.quantity);
}

void fields(a<step_mark> auto& step, auto field) {
  field(1, step.id);
  field(2, step.fingerprint);
}

void fields(a<reservation> auto& hold, auto field) {
  field(1, hold.state);
  field(2, hold.channel);
  field(3, hold.customer);
  field(4, hold.expires_at);
  field(5, hold.shipped_at);
  field(6, hold.fingerprint);
  field(7, hold.lines);
  field(8, hold.charges);
  field(9, hold.steps);
}

void fields(a<adjust> auto& call, auto field) {
  field(1, call.sku);
  field(2, call.warehouse);
  field(3, call.delta);
  field(4, call.reason);
}

void fields(a<quota> auto& each, auto field) {
  field(1, each.channel);
  field(2, each.unsold);
  field(3, each.keep);
  field(4, each.borrow);
  field(5, each.until);
}

void fields(a<set_policy> auto& call, auto field) {
  field(1, call.sku);
  field(2, call.warehouse);
  field(3, call.safety);
  field(4, call.priority);
  field(5, call.quotas);
  field(6, call.buckets);
}

void fields(a<count_stock> auto& call, auto field) {
  field(1, call.sku);
  field(2, call.warehouse);
  field(3, call.on_hand);
  field(4, call.as_of);
}

void fields(a<transfer_stock> auto& call, auto field) {
  field(1, call.sku);
  field(2, call.from);
  field(3, call.to);
  field(4, call.quantity);
}

void fields(a<move_quota> auto& call, auto field) {
  field(1, call.sku);
  field(2, call.warehouse);
  field(3, call.from);
  field(4, call.to);
  field(5, call.quantity);
}

void fields(a<stock_signal> auto& signal, auto field) {
  field(1, signal.sku);
  field(2, signal.warehouse);
  field(3, signal.available);
  field(4, signal.shortfall);
}

enum record_tag : pbf_tag_type {
  reservation_record = 1,
  adjustment_record = 2,
  policy_record = 3,
  count_record = 4,
  transfer_record = 5,
  quota_move_record = 6,
  signal_record = 7
};

template <class Value>
concept number = std::integral<Value> || std::is_enum_v<Value>;

template <class Value>
concept message = requires(Value value) {
  fields(value, [](pbf_tag_type, auto&) {});
};

struct field_writer {
  pbf_writer& out;

  void put(pbf_tag_type tag, number auto value) const {
    out.add_sint64(tag, static_cast<std::int64_t>(value));
  }
  void put(pbf_tag_type tag, instant value) const { put(tag, value.time_since_epoch().count()); }
  void put(pbf_tag_type tag, const std::string& value) const { out.add_string(tag, value); }

  template <class Tag>
  void put(pbf_tag_type tag, const name<Tag>& value) const {
    put(tag, value.text());
  }

  void put(pbf_tag_type tag, const message auto& value) const {
    pbf_writer nested{out, tag};
    fields(value, field_writer{nested});
  }

  template <class Value>
  void put(pbf_tag_type tag, const std::vector<Value>& values) const {
    for (const Value& value : values) put(tag, value);
  }

  /// An empty list is not an absent one, so a list that is present starts with an empty entry.
  template <class Value>
  void put(pbf_tag_type tag, const std::optional<std::vector<Value>>& values) const {
    if (!values) return;
    out.add_string(tag, "");
    put(tag, *values);
  }

  template <class Value>
  void put(pbf_tag_type tag, const std::optional<Value>& value) const {
    if (value) put(tag, *value);
  }

  /// Most of a line's figures are zero, which is what a missing one reads as.
  void operator()(pbf_tag_type tag, units value) const {
    if (value != 0) put(tag, value);
  }

  void operator()(pbf_tag_type tag, const auto& value) const { put(tag, value); }
};

struct field_reader {
  pbf_reader& in;

  void expect(protozero::pbf_wire_type type) const {
    if (in.wire_type() != type) throw protozero::unknown_pbf_wire_type_exception{};
  }

  template <number Value>
  void get(Value& value) const {
    expect(protozero::pbf_wire_type::varint);
    value = static_cast<Value>(in.get_sint64());
  }

  void get(instant& value) const {
    millis::rep count = 0;
    get(count);
    value = instant{millis{count}};
  }

  void get(std::string& value) const {
    expect(protozero::pbf_wire_type::length_delimited);
    value = in.get_string();
  }

  template <class Tag>
  void get(name<Tag>& value) const {
    std::string text;
    get(text);
    value = std::move(text);
  }

  void get(message auto& value) const {
    expect(protozero::pbf_wire_type::length_delimited);
    for (pbf_reader nested = in.get_message(); nested.next();) {
      const pbf_tag_type found = nested.tag();
      bool is_known = false;
      fields(value, [&](pbf_tag_type tag, auto& field) {
        if (tag != found) return;
        field_reader{nested}.get(field);
        is_known = true;
      });
      if (!is_known) nested.skip();
    }
  }

  template <class Value>
  void get(std::vector<Value>& values) const {
    get(values.emplace_back());
  }

  template <class Value>
  void get(std::optional<std::vector<Value>>& values) const {
    if (values) return get(*values);
    values.emplace();
    in.skip();
  }

  template <class Value>
  void get(std::optional<Value>& value) const {
    get(value.emplace());
  }
};

/// Hands `read` the tag of the record, and a reader that stands at it.
auto read_record(std::string_view name, std::string_view bytes, const auto& read) {
  try {
    pbf_reader in{bytes.data(), bytes.size()};
    return read(in.next() ? in.tag() : 0, in);
  } catch (const protozero::exception& error) {
    throw storage_error{fmt::format("the record of '{}' is damaged: {}", name, error.what())};
  }
}

template <class Kind>
record read_as(std::string_view id, pbf_reader& in) {
  Kind subject{.id = id};
  field_reader{in}.get(subject);
  return subject;
}

}  // namespace

void encode(const record& subject, std::string& bytes) {
  ensure(!std::holds_alternative<std::monostate>(subject), "only a record that exists is stored");
  pbf_writer out{bytes};
  const field_writer writer{out};
  if (const auto* hold = std::get_if<reservation>(&subject)) writer.put(reservation_record, *hold);
  if (const auto* call = std::get_if<adjust>(&subject)) writer.put(adjustment_record, *call);
  if (const auto* call = std::get_if<set_policy>(&subject)) writer.put(policy_record, *call);
  if (const auto* call = std::get_if<count_stock>(&subject)) writer.put(count_record, *call);
  if (const auto* call = std::get_if<transfer_stock>(&subject)) writer.put(transfer_record, *call);
  if (const auto* call = std::get_if<move_quota>(&subject)) writer.put(quota_move_record, *call);
}

void encode(const stock_signal& signal, std::string& bytes) {
  pbf_writer out{bytes};
  field_writer{out}.put(signal_record, signal);
}

record decode(std::string_view id, std::string_view bytes) {
  return read_record(id, bytes, [&](pbf_tag_type tag, pbf_reader& in) {
    switch (tag) {
      case reservation_record: return read_as<reservation>(id, in);
      case adjustment_record: return read_as<adjust>(id, in);
      case policy_record: return read_as<set_policy>(id, in);
      case count_record: return read_as<count_stock>(id, in);
      case transfer_record: return read_as<transfer_stock>(id, in);
      case quota_move_record: return read_as<move_quota>(id, in);
      default: throw protozero::invalid_tag_exception{};
    }
  });
}

stock_signal decode_signal(std::string_view sku, std::string_view bytes) {
  return read_record(sku, bytes, [](pbf_tag_type tag, pbf_reader& in) {
    if (tag != signal_record) throw protozero::invalid_tag_exception{};
    stock_signal signal;
    field_reader{in}.get(signal);
    return signal;
  });
}

}  // namespace holdfast
