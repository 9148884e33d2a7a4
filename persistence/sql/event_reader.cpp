#include "holdfast/persistence/sql/event_reader.hpp"

#include <algorithm>

#include "holdfast/base/overloaded.hpp"
#include "holdfast/persistence/journal/record_codec.hpp"

namespace holdfast::sql {
namespace {

constexpr std::size_t event_bytes_max = std::size_t{1} << 20;

/// A record leaves out the names that its movements have.
std::size_t bytes_of(const event& change, const journal_entry& entry) {
  std::size_t bytes = entry.record.size();
  if (const auto* hold = std::get_if<reservation>(&change.subject)) {
    for (const reservation_line& line : hold->lines)
      bytes += line.sku.text().size() + line.warehouse.text().size();
  }
  return bytes;
}

template <class Name>
std::optional<Name> unless_empty(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional<Name>{text};
}

}  // namespace

movement movement_at(const journal_page& page, const journal_entry& entry) {
  movement item{
      .entry = entry.at,
      .at = entry.time,
      .sku = entry.sku,
      .warehouse = entry.warehouse,
      .source = entry.source,
      .target = entry.target,
      .quantity = entry.quantity,
      .reservation = unless_empty<reservation_id>(entry.reservation),
      .change = unless_empty<change_id>(entry.change),
      .why = entry.why,
      .key = unless_empty<key_name>(entry.key),
      .channel = unless_empty<channel_name>(entry.channel),
      .happened_at = entry.why == cause::count ? entry.time : entry.happened_at.value_or(entry.time)};
  if ((entry.why != cause::adjust && entry.why != cause::count) || entry.record.empty()) return item;
  const record call = page.record_at(entry);
  if (const auto* adjustment = std::get_if<adjust>(&call)) item.reason = adjustment->reason;
  if (const auto* count = std::get_if<count_stock>(&call)) item.as_of = count->as_of.value_or(entry.time);
  return item;
}

bool is_event(const journal_entry& entry) {
  return !entry.record.empty() && entry.why != cause::partly_arrive;
}

event event_at(const journal_page& page, const journal_entry& entry) {
  event change{.mark = {entry.at, entry.seal()}, .at = entry.time, .why = entry.why};
  if (!entry.key.empty()) change.key = entry.key;
  if (entry.why == cause::count)
    change.delta = entry.source == account::outside ? entry.quantity : -entry.quantity;
  if (entry.reservation.empty() && entry.change.empty() && !is_about_definition(entry.why)) {
    change.subject = decode_signal(entry.sku, entry.record);
  } else {
    std::visit(overloaded{[](std::monostate) {}, [&](auto subject) { change.subject = std::move(subject); }},
               page.record_at(entry));
  }
  return change;
}

event_page read_events(journal& source, position after, std::size_t limit) {
  after = std::max(after, source.marks().archived);
  event_page events;
  std::size_t bytes = 0;
  const auto has_room = [&] { return events.items.size() < limit && bytes < event_bytes_max; };
  source.for_each_page(after, [&](const journal_page& page) {
    for (const journal_entry& entry : page.entries()) {
      if (entry.at <= after || !is_event(entry) || !has_room()) continue;
      events.items.push_back(event_at(page, entry));
      bytes += bytes_of(events.items.back(), entry);
    }
    return has_room();
  });
  const position reached = std::max(after, source.end());
  events.next =
      has_room() ? bookmark{reached, source.seal_at(reached).value_or(0)} : events.items.back().mark;
  return events;
}

reservation_events read_events_of(const indexed_journal& history, const list_reservation_events& query) {
  const std::vector<position> entries = history.entries_of(query.id);
  reservation_events events;
  std::size_t bytes = 0;
  history.source().for_pages_at({std::ranges::upper_bound(entries, query.after.entry), entries.end()},
                                [&](const journal_page& page, position at) {
                                  const journal_entry& entry = page.at(at);
                                  if (entry.reservation != query.id.text() || !is_event(entry)) return true;
                                  if (events.items.size() == query.limit || bytes >= event_bytes_max) {
                                    events.next = events.items.back().mark;
                                    return false;
                                  }
                                  events.items.push_back(event_at(page, entry));
                                  bytes += bytes_of(events.items.back(), entry);
                                  return true;
                                });
  return events;
}

event_page read_confirmed_events(connection& db, position after, std::size_t limit) {
  const transaction snapshot{db, transaction::kind::snapshot};
  journal source = journal::confirmed_in(db);
  return read_events(source, after, limit);
}

}  // namespace holdfast::sql
