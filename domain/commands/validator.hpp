#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/domain/problem.hpp"

namespace holdfast {

/// Checks the fields of one command, and keeps the first thing that is wrong. `field` is what the refusal
/// calls the value. An absent value passes.
class validator {
public:
  [[nodiscard]] bool has_refused() const { return first_.has_value(); }
  [[nodiscard]] std::optional<problem> verdict() && { return std::move(first_); }

  void refuse(std::string detail);

  void that(bool holds, std::string_view otherwise) {
    if (!holds) refuse(std::string{otherwise});
  }

  template <class Tag>
  void name(std::string_view field, const holdfast::name<Tag>& value) {
    name_text(field, value.text());
  }

  template <class Tag>
  void name(std::string_view field, const std::optional<holdfast::name<Tag>>& value) {
    if (value) name_text(field, value->text());
  }

  /// Also sorts them, and drops repeats.
  template <class Tag>
  void name_set(std::string_view field, std::vector<holdfast::name<Tag>>& values, std::size_t most) {
    if (values.size() > most) return count(fmt::format("values of {}", field), values.size(), most);
    for (const auto& each : values) name(field, each);
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
  }

  /// UTF-8 without control characters. Unlike a name, it may be empty.
  void text(std::string_view field, const std::optional<std::string>& value, std::size_t bytes_max);

  void range(std::string_view field, std::optional<std::int64_t> value, std::int64_t least,
             std::int64_t most);

  /// More than `most` is `too_large`.
  void count(std::string_view things, std::size_t given, std::size_t most);

  void ttl(std::optional<millis> value);
  void cursor(const bookmark& mark);

  /// A larger page is cut short rather than refused: its `next` leads to the rest.
  void page_size(std::size_t& limit);

  /// Says that the refusal, which there must be, is about an element of a list: "lines[2].sku ...".
  void blame_element(std::string_view list, std::size_t index);

private:
  void name_text(std::string_view field, std::string_view value);

  std::optional<problem> first_;
};

/// Why `text` cannot be an id, SKU, warehouse, channel or customer, as words that follow the field's name.
[[nodiscard]] std::optional<std::string> fault_in_name(std::string_view text);

}  // namespace holdfast
