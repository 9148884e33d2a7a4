#include "holdfast/persistence/journal/record_codec.hpp"

#include <concepts>
#include <type_traits>

#include <boost/mp11/algorithm.hpp>
#include <protozero/pbf_reader.hpp>

#include "holdfast/base/ensure.hpp"
#include "holdfast/persistence/storage_error.hpp"

namespace holdfast {
namespace {

using protozero::pbf_reader;
using protozero::pbf_tag_type;

template <class Value, class Type>
concept a = std::same_as<std::remove_const_t<Value>, Type>;

// The stored format. A tag keeps its meaning for ever; a new field takes a new tag.

void figures(a<reservation_line> auto& line, auto field) {
  field(3, line.quantity);
  field(4, line.held);
  field(5, line.shipped);
  field(6, line.returned);
  field(7, line.named);
  field(8, line.from_quota);
  field(9, line.lapsed);
  field(10, line.preordered);
  field(11, line.expected_at);
}

void fields(a<reservation_line> auto& line, auto field) {
  field(1, line.sku);
  field(2, line.warehouse);
  figures(line, field);
}

void fields(a<sale_charge> auto& charge, auto field) {
  field(1, charge.sku);
  field(2, charge.serial);
  field(3, charge.quantity);
  field(4, charge.shipped);
}

void fields(a<step_mark> auto& step, auto field) {
  field(1, step.id);
  field(2, step.fingerprint);
}

void fields(a<component> auto& part, auto field) {
  field(1, part.sku);
  field(2, part.quantity);
}

void fields(a<ordered_kit> auto& each, auto field) {
  field(1, each.sku);
  field(2, each.quantity);
  field(3, each.components);
}

void fields(a<wait_terms> auto& terms, auto field) {
  field(1, terms.sku);
  field(2, terms.quantity);
  field(3, terms.state);
  field(4, terms.ttl);
  field(5, terms.ticket);
}

void fields(a<reservation_details> auto& details, auto field) {
  field(1, details.source.warehouses);
  field(2, details.source.one_warehouse);
  field(3, details.source.preorder);
  field(4, details.kits);
  field(5, details.revision);
  field(6, details.revision_fingerprint);
  field(7, details.wait);
  field(8, details.whole_shipment);
  field(9, details.was_unshipped);
  field(10, details.counted_before_shipment);
}

enum reservation_field : pbf_tag_type {
  state_tag = 1,
  customer_id_tag = 3,
  expires_at_tag = 4,
  lines_tag = 7,
  steps_tag = 9,
  earlier_steps_tag = 10
};

/// Apart from the lines and steps, which are written only as far as the journal does not have them.
void own_fields(a<reservation> auto& hold, auto field) {
  field(state_tag, hold.state);
  field(2, hold.channel);
  field(customer_id_tag, hold.customer);
  field(expires_at_tag, hold.expires_at);
  field(5, hold.shipped_at);
  field(6, hold.fingerprint);
  field(8, hold.charges);
  field(11, hold.left_at);
  field(12, hold.lapsed_from);
  field(13, hold.details);
}

void fields(a<reservation> auto& hold, auto field) {
  own_fields(hold, field);
  field(lines_tag, hold.lines);
  field(steps_tag, hold.steps);
  field(earlier_steps_tag, hold.steps_left_out);
}

void fields(a<adjust> auto& call, auto field) {
  field(1, call.sku);
  field(2, call.warehouse);
  field(3, call.delta);
  field(4, call.reason);
  field(5, call.at);
  field(6, call.delivery);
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
  field(7, call.low_at);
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
  field(5, call.at);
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

void fields(a<set_delivery> auto& call, auto field) {
  field(1, call.sku);
  field(2, call.warehouse);
  field(3, call.delivery);
  field(4, call.quantity);
  field(5, call.expected_at);
}

void fields(a<warehouse_definition> auto& rules, auto field) {
  field(1, rules.name);
  field(2, rules.sells);
  field(3, rules.channels);
  field(4, rules.priority);
}

void fields(a<kit> auto& rules, auto field) {
  field(1, rules.name);
  field(2, rules.components);
}

void fields(a<sale_window> auto& window, auto field) {
  field(1, window.opens_at);
  field(2, window.closes_at);
}

void fields(a<sale> auto& rules, auto field) {
  field(1, rules.name);
  field(2, rules.sku);
  field(3, rules.channel);
  field(4, rules.opens_at);
  field(5, rules.closes_at);
  field(6, rules.per_customer);
  field(7, rules.serial);
  field(8, rules.skus);
  field(9, rules.windows);
}

/// One alternative of a `definition`, as a field of its own.
template <class Kind, class Definition>
struct alternative {
  Definition& subject;
};

template <class Kind, class Definition>
alternative<Kind, Definition> as(Definition& subject) {
  return {subject};
}

void fields(a<definition_change> auto& made, auto field) {
  field(1, as<warehouse_definition>(made.subject));
  field(2, as<kit>(made.subject));
  field(3, as<sale>(made.subject));
  field(4, made.is_deletion);
  field(5, made.dropped_skus);
}

/// A kind's tag is its place in this list, so only append.
using stored_kinds = boost::mp11::mp_list<void, reservation, adjust, set_policy, count_stock, transfer_stock,
                                          move_quota, stock_signal, set_delivery, definition_change>;

template <class Kind>
requires boost::mp11::mp_contains<stored_kinds, Kind>::value constexpr pbf_tag_type record_tag =
    boost::mp11::mp_find<stored_kinds, Kind>::value;

template <class Value>
concept number = std::integral<Value> || std::is_enum_v<Value>;

template <class Value>
concept message = requires(Value value) {
  fields(value, [](pbf_tag_type, auto&&) {});
};

struct field_writer {
  field_buffer& out;

  void put(pbf_tag_type tag, number auto value) const {
    out.put_signed(tag, static_cast<std::int64_t>(value));
  }
  void put(pbf_tag_type tag, instant value) const { put(tag, value.time_since_epoch().count()); }
  void put(pbf_tag_type tag, millis value) const { put(tag, value.count()); }
  void put(pbf_tag_type tag, const std::string& value) const { out.put_bytes(tag, value); }

  template <class Tag>
  void put(pbf_tag_type tag, const name<Tag>& value) const {
    put(tag, value.text());
  }

  void put(pbf_tag_type tag, const message auto& value) const {
    out.put_message(tag, [&] { fields(value, *this); });
  }

  template <class Value>
  void put(pbf_tag_type tag, const std::vector<Value>& values) const {
    for (const Value& value : values) put(tag, value);
  }

  /// An empty list is not an absent one, so a list that is present starts with an empty entry.
  template <class Value>
  void put(pbf_tag_type tag, const std::optional<std::vector<Value>>& values) const {
    if (!values) return;
    out.put_bytes(tag, "");
    put(tag, *values);
  }

  template <class Value>
  void put(pbf_tag_type tag, const std::optional<Value>& value) const {
    if (value) put(tag, *value);
  }

  template <class Value>
  void put(pbf_tag_type tag, const shared_value<Value>& value) const {
    if (value.stored) put(tag, *value);
  }

  template <class Kind>
  void put(pbf_tag_type tag, alternative<Kind, const definition> one) const {
    if (const auto* value = std::get_if<Kind>(&one.subject)) put(tag, *value);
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

  void get(millis& value) const {
    millis::rep count = 0;
    get(count);
    value = millis{count};
  }

  void get(instant& value) const {
    millis since_epoch{};
    get(since_epoch);
    value = instant{since_epoch};
  }

  void get(std::string_view& value) const {
    expect(protozero::pbf_wire_type::length_delimited);
    const protozero::data_view bytes = in.get_view();
    value = {bytes.data(), bytes.size()};
  }

  void get(std::string& value) const {
    std::string_view text;
    get(text);
    value = text;
  }

  template <class Tag>
  void get(name<Tag>& value) const {
    std::string_view text;
    get(text);
    value = text;
  }

  void get(message auto& value) const {
    expect(protozero::pbf_wire_type::length_delimited);
    for (pbf_reader nested = in.get_message(); nested.next();) {
      const pbf_tag_type found = nested.tag();
      bool is_known = false;
      fields(value, [&](pbf_tag_type tag, auto&& field) {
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

  /// A list is read element by element, into a value that nothing shares yet.
  template <class Value>
  void get(shared_value<Value>& value) const {
    get(value.stored ? const_cast<Value&>(*value) : value.change());
  }

  template <class Kind>
  void get(alternative<Kind, definition> one) const {
    get(one.subject.template emplace<Kind>());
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

void write_reservation(field_buffer& out, const reservation& hold, known_elsewhere known) {
  own_fields(hold, field_writer{out});
  for (std::size_t at = 0; const reservation_line& line : hold.lines) {
    const journal_row* moved = at < known.movements.size() ? &known.movements[at++] : nullptr;
    const bool is_named_there =
        moved != nullptr && moved->sku == line.sku && moved->warehouse == line.warehouse;
    out.put_message(lines_tag, [&] {
      is_named_there ? figures(line, field_writer{out}) : fields(line, field_writer{out});
    });
  }
  for (const step_mark& step : std::span{hold.steps}.subspan(known.earlier_steps))
    field_writer{out}.put(steps_tag, step);
  field_writer{out}(earlier_steps_tag, static_cast<units>(known.earlier_steps));
}

}  // namespace

void encode(const record& subject, field_buffer& out, known_elsewhere known) {
  std::visit(overloaded{[](std::monostate) { ensure(false, "only a record that exists is stored"); },
                        [&](const reservation& hold) {
                          out.put_message(record_tag<reservation>,
                                          [&] { write_reservation(out, hold, known); });
                        },
                        [&]<class Call>(const Call& call) { field_writer{out}.put(record_tag<Call>, call); }},
             subject);
}

void encode(const stock_signal& signal, field_buffer& out) {
  field_writer{out}.put(record_tag<stock_signal>, signal);
}

record decode(std::string_view id, std::string_view bytes) {
  return read_record(id, bytes, [&](pbf_tag_type tag, pbf_reader& in) {
    record subject;
    using kinds = boost::mp11::mp_transform<std::type_identity, boost::mp11::mp_pop_front<record>>;
    boost::mp11::mp_for_each<kinds>([&]<class Kind>(std::type_identity<Kind> /*kind*/) {
      if (tag != record_tag<Kind>) return;
      Kind& found = subject.emplace<Kind>();
      found.id = id;
      field_reader{in}.get(found);
    });
    if (std::holds_alternative<std::monostate>(subject)) throw protozero::invalid_tag_exception{};
    return subject;
  });
}

record_summary summarise(std::string_view id, std::string_view bytes) {
  return read_record(id, bytes, [](pbf_tag_type tag, pbf_reader& in) {
    if (tag != record_tag<reservation>) throw protozero::invalid_tag_exception{};
    field_reader{in}.expect(protozero::pbf_wire_type::length_delimited);
    record_summary summary;
    hold_state state = hold_state::ordered;
    for (pbf_reader nested = in.get_message(); nested.next();) {
      summary.has_steps = summary.has_steps || nested.tag() == steps_tag;
      switch (const field_reader field{nested}; nested.tag()) {
        case state_tag: field.get(state); break;
        case customer_id_tag: field.get(summary.customer); break;
        case expires_at_tag: field.get(summary.deadline); break;
        case earlier_steps_tag: field.get(summary.earlier_steps); break;
        default: nested.skip();
      }
    }
    if (!has_deadline(state)) summary.deadline.reset();
    return summary;
  });
}

stock_signal decode_signal(std::string_view sku, std::string_view bytes) {
  return read_record(sku, bytes, [](pbf_tag_type tag, pbf_reader& in) {
    if (tag != record_tag<stock_signal>) throw protozero::invalid_tag_exception{};
    stock_signal signal;
    field_reader{in}.get(signal);
    return signal;
  });
}

}  // namespace holdfast
