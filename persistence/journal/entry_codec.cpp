#include "holdfast/persistence/journal/entry_codec.hpp"

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "holdfast/persistence/storage_error.hpp"

namespace holdfast {
namespace {

constexpr protozero::pbf_tag_type entry_tag = 1;

/// An entry with its numbers and names spelled out, as they are stored. A field's tag is its place.
struct spelled_entry {
  static constexpr protozero::pbf_tag_type first_text_tag = 8;

  std::array<std::optional<std::int64_t>, 6> numbers;
  std::array<std::string_view, 11> texts;
};

spelled_entry spell(const journal_entry& entry, std::string_view effects) {
  const auto ticks = [](instant time) { return time.time_since_epoch().count(); };
  const bool has_moved = entry.quantity != 0;
  return {{entry.at, ticks(entry.time), has_moved ? std::optional{entry.quantity} : std::nullopt,
           entry.previous, entry.happened_at ? std::optional{ticks(*entry.happened_at)} : std::nullopt,
           entry.has_new_customer ? std::optional<std::int64_t>{1} : std::nullopt},
          {cause_names.text_of(entry.why), has_moved ? to_text(entry.source) : "",
           has_moved ? to_text(entry.target) : "", entry.sku, entry.warehouse, entry.reservation,
           entry.change, entry.key, entry.channel, entry.record, effects}};
}

journal_entry entry_of(const spelled_entry& spelled) {
  const auto& [at, time, quantity, previous, happened_at, new_customer] = spelled.numbers;
  const auto& [why, source, target, sku, warehouse, reservation, change, key, channel, record, effects] =
      spelled.texts;
  return {at.value_or(0),
          instant{millis{time.value_or(0)}},
          stored_cause(why),
          quantity ? stored_account(source) : account::outside,
          quantity ? stored_account(target) : account::outside,
          quantity.value_or(0),
          sku,
          warehouse,
          reservation,
          change,
          key,
          channel,
          record,
          previous,
          happened_at ? std::optional{instant{millis{*happened_at}}} : std::nullopt,
          new_customer.has_value()};
}

spelled_entry read_spelled(protozero::pbf_reader in) {
  spelled_entry spelled;
  while (in.next()) {
    const bool is_text = in.tag() >= spelled_entry::first_text_tag;
    if (in.wire_type() !=
        (is_text ? protozero::pbf_wire_type::length_delimited : protozero::pbf_wire_type::varint))
      throw protozero::unknown_pbf_wire_type_exception{};
    if (is_text) {
      std::string_view& text = spelled.texts.at(in.tag() - spelled_entry::first_text_tag);
      const protozero::data_view bytes = in.get_view();
      text = {bytes.data(), bytes.size()};
    } else {
      std::optional<std::int64_t>& number = spelled.numbers.at(in.tag() - 1);
      number = in.get_sint64();
    }
  }
  return spelled;
}

}  // namespace

void append_entry(std::string& bytes, const journal_entry& entry, std::string_view effects) {
  const spelled_entry spelled = spell(entry, effects);
  protozero::pbf_writer entries{bytes};
  protozero::pbf_writer out{entries, entry_tag};
  for (protozero::pbf_tag_type tag = 1; const std::optional<std::int64_t>& number : spelled.numbers) {
    if (number) out.add_sint64(tag, *number);
    ++tag;
  }
  for (protozero::pbf_tag_type tag = spelled_entry::first_text_tag;
       const std::string_view text : spelled.texts) {
    if (!text.empty()) out.add_bytes(tag, text.data(), text.size());
    ++tag;
  }
}

void for_each_entry(std::string_view bytes,
                    const std::function<void(const journal_entry&, std::string_view effects)>& visit) {
  for (protozero::pbf_reader entries{bytes.data(), bytes.size()}; entries;) {
    spelled_entry spelled;
    try {
      if (!entries.next(entry_tag, protozero::pbf_wire_type::length_delimited)) return;
      spelled = read_spelled(entries.get_message());
    } catch (const std::exception& failure) {
      throw storage_error{fmt::format("some archived entries are damaged: {}", failure.what())};
    }
    visit(entry_of(spelled), spelled.texts.back());
  }
}

void for_each_page(const journal_slice& slice, position after, const page_visitor& visit) {
  std::vector<journal_entry> entries;
  for_each_entry(slice.entries, [&](const journal_entry& entry, std::string_view effects) {
    if (entry.at <= after) return;
    entries.push_back(entry);
    if (effects.empty() && entry.at != slice.last) return;
    journal_page page{entries.front().at, entry.at};
    for (const journal_entry& each : entries) page.add(each, each.at == entry.at ? effects : "");
    entries.clear();
    visit(page);
  });
}

}  // namespace holdfast
