#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/domain/journal/keys.hpp"
#include "holdfast/persistence/field_buffer.hpp"

namespace holdfast {

/// The reservations that have yet to end, so that paying and shipping need no look-up.
///
/// They are kept encoded, which takes a third of the memory, in two generations. When the newer one has half
/// of the budget, the older one goes as a whole, and with it the orders that have been quiet the longest.
class open_orders {
public:
  explicit open_orders(std::size_t bytes_max = 0) : bytes_max_(bytes_max) {}

  /// It may be another reservation with the same digest.
  [[nodiscard]] std::optional<stored_record> find(digest key);

  /// Keeps a record that the journal has at `entry`, or forgets it if it has ended.
  void update(digest key, const record& subject, position entry, bool is_first = false);

private:
  /// It is followed by the id, and then the record.
  struct heading {
    position entry = 0;
    std::uint32_t id_bytes = 0;
    std::uint32_t record_bytes = 0;

    [[nodiscard]] std::size_t size() const { return sizeof(heading) + id_bytes + record_bytes; }
  };

  struct place {
    std::uint32_t chunk = 0;
    std::uint32_t offset = 0;
  };

  struct generation {
    std::vector<std::string> chunks;
    boost::unordered_flat_map<digest, place> places;
    std::size_t bytes = 0;

    [[nodiscard]] heading heading_at(place where) const;
    [[nodiscard]] place make_room(std::size_t size);
  };

  void place_newcomers();

  std::size_t bytes_max_;
  generation newer_;
  generation older_;
  /// They enter the table together, since each would wait for the main memory by itself. That saves 4% of a
  /// node's time on a hot SKU.
  std::vector<std::pair<digest, place>> newcomers_;
  field_buffer encoded_;
};

}  // namespace holdfast
