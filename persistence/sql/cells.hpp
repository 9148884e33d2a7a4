#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "holdfast/base/time.hpp"
#include "holdfast/domain/names.hpp"

namespace holdfast::sql {

struct blob {
  std::string_view bytes;
};

template <class Value>
concept stored_as_integer = std::integral<Value> || std::is_enum_v<Value>;

/// A value on its way into a statement. It only points at text. Even a null has a type.
struct cell {
  enum class kind : std::uint8_t { integer, text, blob };

  explicit cell(stored_as_integer auto value) : number(static_cast<std::int64_t>(value)) {}
  explicit cell(instant value) : number(value.time_since_epoch().count()) {}
  explicit cell(std::string_view value) : type(kind::text), bytes(value) {}
  explicit cell(blob value) : type(kind::blob), bytes(value.bytes) {}

  template <class Tag>
  explicit cell(const name<Tag>& value) : cell(std::string_view{value.text()}) {}

  template <class Value>
  explicit cell(const std::optional<Value>& value) : cell(value ? cell{*value} : cell{Value{}}) {
    is_null = !value;
    if (is_null) bytes = {};
  }

  kind type = kind::integer;
  bool is_null = false;
  std::int64_t number = 0;
  std::string_view bytes;
};

/// Rows to hand to one statement. Their text must outlive this.
class table {
public:
  template <class... Values>
  void add_row(const Values&... values) {
    width_ = sizeof...(values);
    (cells_.emplace_back(values), ...);
  }

  void add_cells(std::span<const cell> row) {
    width_ = row.size();
    cells_.insert(cells_.end(), row.begin(), row.end());
  }

  void clear() { cells_.clear(); }

  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] std::size_t height() const { return cells_.size() / width_; }

  /// Row by row.
  [[nodiscard]] std::span<const cell> cells() const { return cells_; }

private:
  std::size_t width_ = 1;
  std::vector<cell> cells_;
};

}  // namespace holdfast::sql
