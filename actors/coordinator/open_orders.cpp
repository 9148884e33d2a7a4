#include "holdfast/actors/coordinator/open_orders.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "holdfast/persistence/journal/record_codec.hpp"

namespace holdfast {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{64} << 10;
/// A place in the hash table, at its emptiest.
constexpr std::size_t bytes_per_place = 36;
constexpr std::size_t newcomers_max = 128;

}  // namespace

open_orders::heading open_orders::generation::heading_at(place where) const {
  heading found;
  std::memcpy(&found, &chunks[where.chunk][where.offset], sizeof found);
  return found;
}

open_orders::place open_orders::generation::make_room(std::size_t size) {
  if (chunks.empty() || chunks.back().size() + size > chunks.back().capacity()) {
    chunks.emplace_back().reserve(std::max(chunk_bytes, size));
    bytes += chunks.back().capacity();
  }
  const place end{static_cast<std::uint32_t>(chunks.size() - 1),
                  static_cast<std::uint32_t>(chunks.back().size())};
  chunks.back().resize(end.offset + size);
  return end;
}

std::optional<stored_record> open_orders::find(digest key) {
  place_newcomers();
  for (const generation* each : {&newer_, &older_}) {
    const auto found = each->places.find(key);
    if (found == each->places.end()) continue;
    const heading head = each->heading_at(found->second);
    const std::string_view rest =
        std::string_view{each->chunks[found->second.chunk]}.substr(found->second.offset + sizeof head);
    return stored_record{decode(rest.substr(0, head.id_bytes), rest.substr(head.id_bytes, head.record_bytes)),
                         head.entry};
  }
  return std::nullopt;
}

void open_orders::place_newcomers() {
  for (const auto& [key, where] : newcomers_) newer_.places.insert_or_assign(key, where);
  newcomers_.clear();
}

void open_orders::update(digest key, const record& subject, position entry, bool is_first) {
  if (!is_first || newcomers_.size() == newcomers_max) place_newcomers();
  const auto* hold = std::get_if<reservation>(&subject);
  if (hold == nullptr || hold->state > hold_state::paid || bytes_max_ == 0) {
    place_newcomers();
    newer_.places.erase(key);
    older_.places.erase(key);
    return;
  }
  const std::string& id = hold->id.text();
  encoded_.cut_to(0);
  encode(subject, encoded_);
  const heading head{entry, static_cast<std::uint32_t>(id.size()),
                     static_cast<std::uint32_t>(encoded_.bytes().size())};

  if (newer_.bytes + newer_.places.size() * bytes_per_place >= bytes_max_ / 2) {
    place_newcomers();
    older_ = std::exchange(newer_, {});
    newer_.places.reserve(older_.places.size());
  }
  const auto found = is_first ? newer_.places.end() : newer_.places.find(key);
  // A payment makes a record shorter.
  const bool fits = found != newer_.places.end() && newer_.heading_at(found->second).size() >= head.size();
  const place where = fits ? found->second : newer_.make_room(head.size());
  if (!fits) newcomers_.emplace_back(key, where);
  char* const start = &newer_.chunks[where.chunk][where.offset];
  std::memcpy(start, &head, sizeof head);
  std::ranges::copy(encoded_.bytes(), std::ranges::copy(id, start + sizeof head).out);
}

}  // namespace holdfast
