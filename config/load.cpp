#include "holdfast/config/load.hpp"

#include <algorithm>

#include <boost/algorithm/string/case_conv.hpp>

#include "holdfast/config/lists.hpp"
#include "holdfast/domain/commands/validation.hpp"

namespace holdfast {
namespace {

std::string variable_for(std::string_view setting) {
  std::string variable = "HOLDFAST_" + boost::to_upper_copy(std::string{setting});
  std::ranges::replace(variable, '.', '_');
  return variable;
}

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

/// `HOLDFAST_KEYS` and its like hold a list as the file would, and replace the file's.
template <class Entry>
void read_list_variable(const variable_lookup& variable, std::string_view list,
                        std::vector<Entry> settings::*entries, settings& values) {
  const std::optional<variable_text> given = variable_or_file(variable, variable_for(list));
  if (!given) return;
  const toml_file file{*given, variable};
  // A file that has yet to be written must not leave a node without keys.
  if (file.root().size() != 1 || !file.root().contains(list))
    throw config_error{fmt::format("{} must hold [[{}]], and no other setting", given->origin, list)};
  (values.*entries).clear();
  for (const auto& [key, node] : file.root()) static_cast<void>(read_list(file, key, node, values));
}

std::optional<variable_text> variable_of(const setting_field& field, const variable_lookup& variable) {
  const std::string name = variable_for(field.name);
  if (field.is_secret()) return secret_variable(variable, name);
  std::string text = value_of(variable, name);
  if (text.empty()) return std::nullopt;
  return variable_text{name, std::move(text)};
}

void assign_text(const setting_field& field, std::string_view origin, const std::string& text) {
  const auto fault = field.assign(text);
  if (!fault) return;
  throw config_error{fmt::format("{} {}{}", origin, *fault, field.is_secret() ? "" : ", not '" + text + "'")};
}

}  // namespace

settings load_settings(const setting_sources& sources) {
  settings values;
  if (sources.file) read_settings(toml_file{*sources.file, sources.variable}, values);
  read_list_variable(sources.variable, "keys", &settings::keys, values);
  read_list_variable(sources.variable, "webhooks", &settings::webhooks, values);
  read_list_variable(sources.variable, "callbacks", &settings::callbacks, values);

  for (const setting_field& field : fields_of(values)) {
    const std::optional<variable_text> given = variable_of(field, sources.variable);
    if (const auto flag = sources.flags.find(field.name); flag != sources.flags.end()) {
      std::string spelled = "--" + flag->first;
      std::ranges::replace(spelled, '_', '-');
      assign_text(field, spelled, flag->second);
    } else if (given) {
      assign_text(field, given->origin, given->text);
    }
  }
  return values;
}

}  // namespace holdfast
