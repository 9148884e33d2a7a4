#pragma once

#include <compare>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

namespace holdfast {

/// Text chosen by a caller, compared byte for byte. The tag keeps a SKU from passing as a warehouse.
template <class Tag>
class name {
public:
  name() = default;
  name(std::string text) : text_(std::move(text)) {}
  name(std::string_view text) : text_(text) {}
  name(const char* text) : text_(text) {}

  [[nodiscard]] const std::string& text() const { return text_; }

  friend bool operator==(const name&, const name&) = default;
  friend std::strong_ordering operator<=>(const name& left, const name& right) {
    return left.text_.compare(right.text_) <=> 0;
  }
  friend std::size_t hash_value(const name& value) { return std::hash<std::string>{}(value.text_); }

private:
  std::string text_;
};

using reservation_id = name<struct reservation_tag>;
/// The id of a stock call, unique within its SKU.
using change_id = name<struct change_tag>;
using sku_name = name<struct sku_tag>;
using warehouse_name = name<struct warehouse_tag>;
using channel_name = name<struct channel_tag>;
using customer_id = name<struct customer_tag>;
using sale_name = name<struct sale_tag>;
using delivery_name = name<struct delivery_tag>;
/// What an access key is called. It is no secret.
using key_name = name<struct key_tag>;

inline constexpr std::string_view default_warehouse = "main";

}  // namespace holdfast

template <class Tag>
struct fmt::formatter<holdfast::name<Tag>> : fmt::formatter<fmt::string_view> {
  template <class Context>
  auto format(const holdfast::name<Tag>& value, Context& context) const {
    return fmt::formatter<fmt::string_view>::format(value.text(), context);
  }
};
