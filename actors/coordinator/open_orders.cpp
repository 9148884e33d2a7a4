#include "holdfast/actors/coordinator/open_orders.hpp"

#include <cstring>
#include <utility>

#include "holdfast/persistence/journal/record_codec.hpp"

namespace holdfast {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{64} << 10;
/// A place in the hash table, at its emptiest.
constexpr std::size_t bytes_per_place = 36;

}  // namespace

open_orders::heading open_orders::generation::heading_at(place where) const {
  heading found;
  std::memcpy(&found, &chunks[where.chunk][where.offset], sizeof found);
  return found;
}

open_orders::place open_orders::generation::append(std::string_view stored) {
  if (chunks.empty() || chunks.back().size() + stored.size() > chunks.back().capacity()) {
    chunks.emplace_back().reserve(std::max(chunk_bytes, stored.size()));
    bytes += chunks.back().capacity();
  }
  const place end{static_cast<std::uint32_t>(chunks.size() - 1),
                  static_cast<std::uint32_t>(chunks.back().size())};
  chunks.back() += stored;
  return end;
}

std::optional<stored_record> open_orders::find(digest key) const {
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

void open_orders::update(digest key, const record& subject, position entry) {
  const auto* hold = std::get_if<reservation>(&subject);
  if (hold == nullptr || hold->state > hold_state::paid || bytes_max_ == 0) {
    newer_.places.erase(key);
    older_.places.erase(key);
    return;
  }
  const std::string& id = hold->id.text();
  encoded_.assign(sizeof(heading), '\0').append(id);
  encode(subject, encoded_);
  const heading head{entry, static_cast<std::uint32_t>(id.size()),
                     static_cast<std::uint32_t>(encoded_.size() - sizeof head - id.size())};
  std::memcpy(encoded_.data(), &head, sizeof head);

  if (newer_.bytes + newer_.places.size() * bytes_per_place >= bytes_max_ / 2) {
    older_ = std::exchange(newer_, {});
    newer_.places.reserve(older_.places.size());
  }
  const auto [found, is_new] = newer_.places.try_emplace(key);
  place& where = found->second;
  const heading before = is_new ? heading{} : newer_.heading_at(where);
  // A payment makes a record shorter.
  if (before.id_bytes + before.record_bytes >= head.id_bytes + head.record_bytes) {
    encoded_.copy(&newer_.chunks[where.chunk][where.offset], encoded_.size());
  } else {
    where = newer_.append(encoded_);
  }
}

}  // namespace holdfast
