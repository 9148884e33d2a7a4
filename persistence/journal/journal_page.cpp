#include "holdfast/persistence/journal/journal_page.hpp"

#include <algorithm>

#include <boost/endian/conversion.hpp>
#include <boost/json/monotonic_resource.hpp>
#include <protozero/pbf_reader.hpp>

#include "holdfast/domain/journal/digest.hpp"
#include "holdfast/persistence/journal/effects_codec.hpp"
#include "holdfast/persistence/journal/entry_codec.hpp"
#include "holdfast/persistence/journal/movement_reader.hpp"
#include "holdfast/persistence/journal/record_codec.hpp"
#include "holdfast/persistence/storage_error.hpp"

namespace holdfast {
namespace {

namespace json = boost::json;

constexpr std::size_t print_bytes = 16;

std::string_view next_text(protozero::pbf_reader& in) {
  if (in.wire_type() != protozero::pbf_wire_type::length_delimited)
    throw protozero::unknown_pbf_wire_type_exception{};
  const protozero::data_view bytes = in.get_view();
  return {bytes.data(), bytes.size()};
}

std::int64_t next_number(protozero::pbf_reader& in) {
  if (in.wire_type() != protozero::pbf_wire_type::varint) throw protozero::unknown_pbf_wire_type_exception{};
  return in.get_int64();
}

storage_error damaged_page(position last, std::string_view why) {
  return storage_error{fmt::format("the journal's page that ends at {} is damaged: {}", last, why)};
}

}  // namespace

std::uint64_t journal_entry::seal() const {
  return checksum_of(fmt::format("{} {} {}\n{}\n{}\n{}", time.time_since_epoch().count(), quantity,
                                 reservation, change, sku, record));
}

cause stored_cause(std::string_view text) {
  const std::optional<cause> known = cause_names.parse(text);
  if (!known) throw storage_error{fmt::format("the journal names the unknown cause '{}'", text)};
  return *known;
}

account stored_account(std::string_view text) {
  const std::optional<account> known = parse_account(text);
  if (!known) throw storage_error{fmt::format("the journal names the unknown account '{}'", text)};
  return *known;
}

void thin_page::add(const key_print& print) {
  prints.resize(prints.size() + print_bytes);
  auto* end = reinterpret_cast<unsigned char*>(prints.data() + prints.size());
  boost::endian::store_little_u64(end - print_bytes, print.key);
  boost::endian::store_little_u64(end - print_bytes / 2, print.check);
}

struct journal_page::text_memory {
  json::monotonic_resource arena;
};

journal_page::journal_page(stored_page stored)
    : stored_(std::move(stored)), text_(std::make_unique<text_memory>()) {
  // Every entry but a blank one takes some bytes.
  const position count = last() - first() + 1;
  if (count < 1 || count > std::ssize(stored_.movements) + std::ssize(stored_.records))
    throw damaged_page(last(), "it has the wrong length");
  entries_.resize(count, {.time = stored_.at});
  for (position at = first(); journal_entry & entry : entries_) entry.at = at++;
  try {
    read_movements(stored_.movements, entries_, text_->arena);
    read_records();
  } catch (const std::exception& failure) {
    throw damaged_page(last(), failure.what());
  }
}

journal_page::journal_page(position first, position last)
    : stored_{last, first}, text_(std::make_unique<text_memory>()) {}

journal_page::journal_page(thin_page stored) : journal_page(stored.first, stored.last) {
  if (stored.prints.size() % print_bytes != 0) throw damaged_page(last(), "it has part of an archived id");
  last_seal_ = stored.seal;
  for_each_entry(stored.entries.value_or(""),
                 [&](const journal_entry& entry, std::string_view /*effects*/) { add(entry); });
  archived_keys_.reserve(stored.prints.size() / print_bytes);
  for (std::size_t offset = 0; offset < stored.prints.size(); offset += print_bytes) {
    const auto* print = reinterpret_cast<const unsigned char*>(&stored.prints[offset]);
    archived_keys_.push_back(
        {boost::endian::load_little_u64(print), boost::endian::load_little_u64(print + print_bytes / 2)});
  }
}

journal_page::~journal_page() = default;

void journal_page::add(journal_entry entry, std::string_view effects) {
  if (!effects.empty()) stored_.effects = effects;
  for (std::string_view* text : {&entry.sku, &entry.warehouse, &entry.reservation, &entry.change, &entry.key,
                                 &entry.channel, &entry.record}) {
    auto* copy = static_cast<char*>(text_->arena.allocate(text->size(), 1));
    *text = {copy, std::ranges::copy(*text, copy).out};
  }
  entries_.push_back(entry);
}

void journal_page::read_records() {
  for (protozero::pbf_reader changes{stored_.records}; changes.next(page_field::change);) {
    const std::string_view change = next_text(changes);
    protozero::pbf_reader in{change.data(), change.size()};
    if (!in.next(page_field::offset)) throw protozero::invalid_tag_exception{};
    journal_entry& entry = entries_.at(next_number(in));
    entry.previous = 0;
    while (in.next()) {
      switch (in.tag()) {
        case page_field::record: entry.record = next_text(in); break;
        case page_field::distance: entry.previous = entry.at - next_number(in); break;
        case page_field::new_customer: entry.has_new_customer = next_number(in) != 0; break;
        case page_field::cause: entry.why = stored_cause(next_text(in)); break;
        case page_field::reservation: entry.reservation = next_text(in); break;
        case page_field::change_id: entry.change = next_text(in); break;
        case page_field::sku: entry.sku = next_text(in); break;
        case page_field::key: entry.key = next_text(in); break;
        default: in.skip();
      }
    }
  }
}

const journal_entry& journal_page::at(position entry) const {
  const auto found = std::ranges::lower_bound(entries_, entry, {}, &journal_entry::at);
  if (found != entries_.end() && found->at == entry) return *found;
  static const journal_entry blank;
  if (is_thin()) return blank;
  throw storage_error{fmt::format("the journal has lost its entry {}", entry)};
}

std::uint64_t journal_page::seal_at(position entry) const {
  if (is_thin() && entry == last()) return *last_seal_;
  const journal_entry& found = at(entry);
  return found.at == entry ? found.seal() : 0;
}

std::optional<record_key> journal_page::key_begun_at(const journal_entry& entry) const {
  if (entry.record.empty()) return std::nullopt;
  if (!entry.reservation.empty()) {
    return is_first_cause(entry.why) ? std::optional<record_key>{reservation_id{entry.reservation}}
                                     : std::nullopt;
  }
  if (entry.change.empty()) return std::nullopt;
  if (is_about_definition(entry.why)) return std::get<definition_change>(record_at(entry)).key();
  return change_key{entry.sku, entry.change};
}

record journal_page::record_at(const journal_entry& entry) const {
  record subject = decode(entry.change.empty() ? entry.reservation : entry.change, entry.record);
  if (auto* hold = std::get_if<reservation>(&subject)) {
    for (position moved_at = entry.at; reservation_line & line : hold->lines) {
      if (line.sku.text().empty()) {
        const journal_entry& moved = at(moved_at);
        line.sku = moved.sku;
        line.warehouse = moved.warehouse;
      }
      ++moved_at;
    }
  }
  return subject;
}

commit_effects journal_page::effects() const {
  try {
    return stored_.effects ? decode_effects(*stored_.effects) : commit_effects{};
  } catch (const std::exception& failure) {
    throw damaged_page(last(), failure.what());
  }
}

}  // namespace holdfast
