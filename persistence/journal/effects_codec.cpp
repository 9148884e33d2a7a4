#include "holdfast/persistence/journal/effects_codec.hpp"

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/pfr/core.hpp>

#include "holdfast/persistence/storage_error.hpp"

namespace holdfast {
namespace {

namespace js = boost::json;

template <class Effects>
void for_each_kind(Effects& effects, const auto& visit) {
  visit("stocks", effects.stocks);
  visit("pins", effects.pins);
  visit("allowances", effects.allowances);
  visit("waits", effects.waits);
  visit("tallies", effects.tallies);
  visit("places", effects.places);
  visit("sales", effects.sales);
  visit("warehouses", effects.warehouses);
  visit("kits", effects.kits);
}

template <class Value>
concept whole_number = std::integral<Value> || std::is_enum_v<Value>;

template <class Value>
concept list_of_fields = std::is_aggregate_v<Value>;

struct effect_writer {
  static void put(js::value& out, whole_number auto value) { out = static_cast<std::int64_t>(value); }
  static void put(js::value& out, instant value) { put(out, value.time_since_epoch().count()); }

  template <class Tag>
  static void put(js::value& out, const name<Tag>& value) {
    out = value.text();
  }

  template <class Value>
  static void put(js::value& out, const std::optional<Value>& value) {
    if (value) put(out, *value);
  }

  template <class Value>
  static void put(js::value& out, const std::vector<Value>& values) {
    js::array& items = out.emplace_array();
    items.reserve(values.size());
    for (const Value& value : values) put(items.emplace_back(nullptr), value);
  }

  template <list_of_fields Value>
  static void put(js::value& out, const Value& value) {
    js::array& items = out.emplace_array();
    items.reserve(boost::pfr::tuple_size_v<Value>);
    boost::pfr::for_each_field(value, [&](const auto& field) { put(items.emplace_back(nullptr), field); });
  }
};

struct effect_reader {
  template <whole_number Value>
  static void get(const js::value& in, Value& value) {
    value = static_cast<Value>(in.as_int64());
  }

  static void get(const js::value& in, instant& value) { value = instant{millis{in.as_int64()}}; }

  template <class Tag>
  static void get(const js::value& in, name<Tag>& value) {
    value = std::string_view{in.as_string()};
  }

  template <class Value>
  static void get(const js::value& in, std::optional<Value>& value) {
    if (!in.is_null()) get(in, value.emplace());
  }

  template <class Value>
  static void get(const js::value& in, std::vector<Value>& values) {
    values.reserve(in.as_array().size());
    for (const js::value& item : in.as_array()) get(item, values.emplace_back());
  }

  template <list_of_fields Value>
  static void get(const js::value& in, Value& value) {
    const js::array& items = in.as_array();
    boost::pfr::for_each_field(value, [&](auto& field, std::size_t place) {
      if (place < items.size()) get(items[place], field);
    });
  }
};

}  // namespace

std::string encode_effects(const commit_effects& effects) {
  js::monotonic_resource arena;
  js::object kinds(&arena);
  for_each_kind(effects, [&](std::string_view kind, const auto& items) {
    if (!items.empty()) effect_writer::put(kinds[kind], items);
  });
  return js::serialize(kinds);
}

commit_effects decode_effects(std::string_view text) {
  js::monotonic_resource arena;
  const js::value kinds = js::parse(text, &arena);
  commit_effects effects;
  for_each_kind(effects, [&](std::string_view kind, auto& items) {
    if (const js::value* stored = kinds.as_object().if_contains(kind)) effect_reader::get(*stored, items);
  });
  return effects;
}

template <class Item>
std::optional<std::string> encode_list(const std::vector<Item>& items) {
  if (items.empty()) return std::nullopt;
  js::value out;
  effect_writer::put(out, items);
  return js::serialize(out);
}

template <class Item>
void decode_list(std::string_view text, std::vector<Item>& items) {
  try {
    if (!text.empty()) effect_reader::get(js::parse(text), items);
  } catch (const std::exception& failure) {
    throw storage_error{fmt::format("it has a damaged list: {}", failure.what())};
  }
}

template std::optional<std::string> encode_list(const std::vector<delivery>&);
template void decode_list(std::string_view, std::vector<delivery>&);
template std::optional<std::string> encode_list(const std::vector<sale_window>&);
template void decode_list(std::string_view, std::vector<sale_window>&);
template std::optional<std::string> encode_list(const std::vector<sku_name>&);
template void decode_list(std::string_view, std::vector<sku_name>&);
template std::optional<std::string> encode_list(const std::vector<channel_name>&);
template void decode_list(std::string_view, std::vector<channel_name>&);

}  // namespace holdfast
