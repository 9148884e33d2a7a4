#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include "holdfast/base/time.hpp"

namespace holdfast::http {

/// A string, or the digits of an integer.
[[nodiscard]] std::optional<std::string> text_in(const boost::json::value& value);

/// Reads the fields of one JSON object by type. `null` means absent. Anything wrong throws `bad_request`,
/// naming the field by its path.
class json_fields {
public:
  /// Refuses a value that is no object, or that has a field other than `known`. `path` is empty for the body.
  /// An element of an array also has its `index`.
  json_fields(const boost::json::value& value, std::initializer_list<std::string_view> known,
              std::string path = {}, std::optional<std::size_t> index = {});

  /// A string, or an integer, which stands for its digits.
  [[nodiscard]] std::optional<std::string> text(std::string_view field) const;
  /// A list of such.
  [[nodiscard]] std::optional<std::vector<std::string>> texts(std::string_view field) const;
  [[nodiscard]] std::optional<std::int64_t> whole(std::string_view field) const;
  [[nodiscard]] std::optional<bool> flag(std::string_view field) const;
  [[nodiscard]] std::optional<instant> time(std::string_view field) const;
  [[nodiscard]] const boost::json::array* array(std::string_view field) const;
  [[nodiscard]] const boost::json::object* object(std::string_view field) const;

  [[nodiscard]] std::string required_text(std::string_view field) const {
    return required(field, text(field));
  }
  [[nodiscard]] std::int64_t required_whole(std::string_view field) const {
    return required(field, whole(field));
  }

  [[noreturn]] void refuse(std::string_view field, std::string_view fault) const;

private:
  template <class Value>
  [[nodiscard]] Value required(std::string_view field, std::optional<Value> value) const {
    if (!value) refuse(field, "is required");
    return std::move(*value);
  }

  [[nodiscard]] const boost::json::value* find(std::string_view field) const;
  [[nodiscard]] std::string full_path() const;

  const boost::json::object* fields_;
  std::string path_;
  std::optional<std::size_t> index_;
};

}  // namespace holdfast::http
