#include "holdfast/config/load.hpp"

#include <algorithm>

#include <boost/algorithm/string/case_conv.hpp>

#include "holdfast/config/lists.hpp"
#include "holdfast/domain/commands/validation.hpp"

namespace holdfast {
namespace {

void read_warehouses(const toml_file& file, const toml::table& warehouses, settings& values) {
  constexpr auto most = static_cast<double>(quantity_max);
  for (const auto& [key, node] : warehouses) {
    if (const auto fault = fault_in_name(key.str())) file.fail(key.source(), "a warehouse's name " + *fault);
    const std::string section = fmt::format("warehouses.{}.", key.str());
    const std::string priority = section + "priority";
    const std::vector<setting_field> fields{{priority, &values.priorities[key.str()], -most, most}};
    for (const auto& [inner, value] : file.table_at(key, node))
      file.read_field(fields, section, inner, value);
  }
}

void read_settings(const toml_file& file, settings& values) {
  const std::vector<setting_field> fields = fields_of(values);
  for (const auto& [key, node] : file.root()) {
    const std::string section = fmt::format("{}.", key.str());
    if (key == "warehouses") {
      read_warehouses(file, file.table_at(key, node), values);
    } else if (std::ranges::any_of(fields,
                                   [&](const auto& field) { return field.name.starts_with(section); })) {
      for (const auto& [inner, value] : file.table_at(key, node))
        file.read_field(fields, section, inner, value);
    } else if (!read_list(file, key, node, values)) {
      file.read_field(fields, "", key, node);
    }
  }
}

void assign_text(const setting_field& field, std::string_view origin, const std::string& text) {
  const auto fault = field.assign(text);
  if (!fault) return;
  throw config_error{fmt::format("{} {}{}", origin, *fault, field.is_secret() ? "" : ", not '" + text + "'")};
}

}  // namespace

settings load_settings(const setting_sources& sources) {
  settings values;
  if (sources.file) read_settings(toml_file{*sources.file}, values);

  for (const setting_field& field : fields_of(values)) {
    std::string variable = "HOLDFAST_" + boost::to_upper_copy(std::string{field.name});
    std::ranges::replace(variable, '.', '_');
    const char* from_variable = sources.variable ? sources.variable(variable.c_str()) : nullptr;

    if (const auto flag = sources.flags.find(field.name); flag != sources.flags.end()) {
      std::string spelled = "--" + flag->first;
      std::ranges::replace(spelled, '_', '-');
      assign_text(field, spelled, flag->second);
    } else if (from_variable != nullptr && *from_variable != '\0') {
      assign_text(field, variable, from_variable);
    }
  }
  return values;
}

}  // namespace holdfast
