#include "holdfast/gateway/http/json_fields.hpp"

#include <algorithm>
#include <cmath>

#include "holdfast/gateway/bad_request.hpp"

namespace holdfast::http {

namespace json = boost::json;

std::optional<std::string> text_in(const json::value& value) {
  if (value.is_int64()) return std::to_string(value.get_int64());
  return value.is_string() ? std::optional{std::string{value.get_string()}} : std::nullopt;
}

json_fields::json_fields(const json::value& value, std::initializer_list<std::string_view> known,
                         std::string path, std::optional<std::size_t> index)
    : fields_(value.if_object()), path_(std::move(path)), index_(index) {
  const auto whole_name = [this] { return path_.empty() ? "the body" : full_path(); };
  if (fields_ == nullptr) reject("{} must be a JSON object", whole_name());
  for (const json::key_value_pair& field : *fields_) {
    const std::string_view key = field.key();
    if (std::ranges::find(known, key) != known.end()) continue;
    if (known.size() == 0) reject("{} has the unknown field {}; it takes none", whole_name(), excerpt(key));
    reject("{} has the unknown field {}; it takes {}", whole_name(), excerpt(key), fmt::join(known, ", "));
  }
}

void json_fields::refuse(std::string_view field, std::string_view fault) const {
  reject("{}{}{} {}", full_path(), path_.empty() ? "" : ".", field, fault);
}

std::string json_fields::full_path() const {
  return index_ ? fmt::format("{}[{}]", path_, *index_) : path_;
}

const json::value* json_fields::find(std::string_view field) const {
  const json::value* value = fields_->if_contains(field);
  return value != nullptr && !value->is_null() ? value : nullptr;
}

std::optional<std::string> json_fields::text(std::string_view field) const {
  const json::value* value = find(field);
  if (value == nullptr) return std::nullopt;
  std::optional<std::string> found = text_in(*value);
  if (!found) refuse(field, "must be a string or an integer");
  return found;
}

std::optional<std::vector<std::string>> json_fields::texts(std::string_view field) const {
  const json::array* values = array(field);
  if (values == nullptr) return std::nullopt;
  std::vector<std::string> found;
  found.reserve(values->size());
  for (const json::value& each : *values) {
    std::optional<std::string> one = text_in(each);
    if (!one) refuse(fmt::format("{}[{}]", field, found.size()), "must be a string or an integer");
    found.push_back(std::move(*one));
  }
  return found;
}

std::optional<std::int64_t> json_fields::whole(std::string_view field) const {
  const json::value* value = find(field);
  if (value == nullptr) return std::nullopt;
  if (value->is_int64()) return value->get_int64();
  if (!value->is_double() || std::isnan(value->get_double())) {
    refuse(field, "must be a whole number within its limits, without quotes");
  }
  return static_cast<std::int64_t>(value->get_double());
}

std::optional<bool> json_fields::flag(std::string_view field) const {
  const json::value* value = find(field);
  if (value == nullptr) return std::nullopt;
  if (!value->is_bool()) refuse(field, "must be true or false");
  return value->get_bool();
}

std::optional<instant> json_fields::time(std::string_view field) const {
  const json::value* value = find(field);
  if (value == nullptr) return std::nullopt;
  const auto moment = value->is_string() ? parse_time(value->get_string()) : std::nullopt;
  if (!moment) refuse(field, "must be an RFC 3339 time with an offset, such as 2026-06-18T08:00:00+08:00");
  return moment;
}

const json::array* json_fields::array(std::string_view field) const {
  const json::value* value = find(field);
  if (value != nullptr && !value->is_array()) refuse(field, "must be an array");
  return value != nullptr ? &value->get_array() : nullptr;
}

const json::object* json_fields::object(std::string_view field) const {
  const json::value* value = find(field);
  if (value != nullptr && !value->is_object()) refuse(field, "must be an object");
  return value != nullptr ? &value->get_object() : nullptr;
}

}  // namespace holdfast::http
