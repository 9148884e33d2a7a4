#include "holdfast/cli/json_text.hpp"

#include "holdfast/cli/subcommands.hpp"

namespace holdfast::cli {

std::string field_text(const boost::json::value& subject, const char* field) {
  const boost::json::value* value = subject.as_object().if_contains(field);
  if (value == nullptr || value->is_null()) return "-";
  return value->is_string() ? value->get_string().c_str() : grouped(value->as_int64());
}

std::string lines_text(const boost::json::value& lines) {
  std::string text;
  for (const boost::json::value& line : lines.as_array()) {
    text += fmt::format("{}{} {}", text.empty() ? "" : " + ", line.at("quantity").as_int64(),
                        field_text(line, "sku"));
  }
  return text;
}

std::string kit_text(const boost::json::value& kit) {
  return fmt::format("{} is a kit of {}, with {} sellable.", field_text(kit, "name"),
                     lines_text(kit.at("components")), field_text(kit, "sellable"));
}

}  // namespace holdfast::cli
