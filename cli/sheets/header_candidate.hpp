#pragma once

#include <span>
#include <tuple>

#include "holdfast/cli/sheets/headers.hpp"
#include "holdfast/cli/sheets/layout.hpp"

namespace holdfast::sheets {

/// A row, split in one way, as the header.
class header_candidate {
public:
  /// `options` must outlive this.
  header_candidate(const sheet_row& header, const sheet_options& options);

  [[nodiscard]] const header_names& names() const { return names_; }

  /// Higher is likelier: the first complete one, else the widest that has something of a header.
  [[nodiscard]] std::tuple<int, std::int64_t, std::int64_t> likelihood() const;

  /// Throws unless it is certain which columns are meant.
  [[nodiscard]] sheet_layout layout(std::span<const sheet_row> first_rows) const;

private:
  using column_list = std::vector<std::size_t>;

  [[nodiscard]] std::int64_t width() const;
  [[nodiscard]] bool is_complete() const;

  [[nodiscard]] column_list best_of(std::span<const std::string_view> ranks) const;
  [[nodiscard]] column_list best_skus() const;
  [[nodiscard]] column_list best_quantities() const;
  [[nodiscard]] std::vector<quantity_source> found_sources() const;
  [[nodiscard]] std::vector<quantity_source> named_sources() const;
  [[nodiscard]] std::optional<std::size_t> warehouse_column(bool has_column_per_location) const;

  [[nodiscard]] std::size_t only(const column_list& columns, std::string_view flag) const;
  [[noreturn]] void refuse_as_incomplete() const;

  sheet_row header_;
  const sheet_options* options_;
  header_names names_;
  column_list skus_;
  std::vector<quantity_source> locations_;
  /// The columns that could be meant, for each `--quantity-column`, or once if there is none.
  std::vector<column_list> quantities_;
};

}  // namespace holdfast::sheets
