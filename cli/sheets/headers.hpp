#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace holdfast::sheets {

/// A row that may be the header. Names match whatever their letter case, spaces and punctuation.
class header_names {
public:
  explicit header_names(const std::vector<std::string>& cells);

  [[nodiscard]] const std::vector<std::string>& cells() const { return cells_; }

  /// The columns that have one of `keys`, which are in lower case and have spaces between them.
  [[nodiscard]] std::vector<std::size_t> among(std::string_view keys) const;
  [[nodiscard]] bool has(std::string_view keys) const { return !among(keys).empty(); }
  [[nodiscard]] std::optional<std::size_t> first(std::string_view keys) const;
  [[nodiscard]] bool is(std::size_t column, std::string_view keys) const;
  [[nodiscard]] std::vector<std::size_t> containing(std::string_view word) const;

  /// The columns that a user means by `wanted`, a header or a number. One that is spelt exactly so wins.
  [[nodiscard]] std::vector<std::size_t> called(std::string_view wanted) const;

private:
  std::vector<std::string> cells_;
  std::vector<std::string> keys_;
};

/// Whether `wanted` is such as `#3`, which counts from 1.
[[nodiscard]] bool is_column_number(std::string_view wanted);

/// The names that are not empty, for a message.
[[nodiscard]] std::string header_listing(const std::vector<std::string>& cells);

}  // namespace holdfast::sheets
