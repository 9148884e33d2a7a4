#include "holdfast/config/load.hpp"

#include <algorithm>

#include <boost/algorithm/string/case_conv.hpp>
#include <toml++/toml.h>

#include "holdfast/config/fields.hpp"
#include "holdfast/domain/validation.hpp"

namespace holdfast {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t file_bytes_max = std::uintmax_t{4} << 20;

class file_reader {
public:
  file_reader(fs::path file, settings& values) : file_(std::move(file)), values_(values) {}

  void read() {
    const toml::table root = parse();
    const std::vector<setting_field> fields = fields_of(values_);
    for (const auto& [key, node] : root) {
      const std::string section = fmt::format("{}.", key.str());
      if (key == "warehouses") {
        read_warehouses(table_at(key, node));
      } else if (std::ranges::any_of(fields,
                                     [&](const auto& field) { return field.name.starts_with(section); })) {
        for (const auto& [inner, value] : table_at(key, node)) read_field(fields, section, inner, value);
      } else {
        read_field(fields, "", key, node);
      }
    }
  }

private:
  [[noreturn]] void fail(const toml::source_region& where, std::string_view cause) const {
    throw config_error{fmt::format("{}, line {}: {}", file_.string(), where.begin.line, cause)};
  }

  [[nodiscard]] toml::table parse() const {
    std::error_code failure;
    const std::uintmax_t size = fs::file_size(file_, failure);
    if (failure) throw config_error{fmt::format("cannot read {}: {}", file_.string(), failure.message())};
    if (size > file_bytes_max) {
      throw config_error{
          fmt::format("{} has {} bytes; the limit is {}", file_.string(), size, file_bytes_max)};
    }
    try {
      return toml::parse_file(file_.string());
    } catch (const toml::parse_error& error) {
      fail(error.source(), error.description());
    }
  }

  [[nodiscard]] const toml::table& table_at(const toml::key& key, const toml::node& node) const {
    if (!node.is_table()) fail(key.source(), fmt::format("{} must be a table", key.str()));
    return *node.as_table();
  }

  void read_warehouses(const toml::table& warehouses) {
    constexpr auto most = static_cast<double>(quantity_max);
    for (const auto& [key, node] : warehouses) {
      if (const auto fault = fault_in_name(key.str())) fail(key.source(), "a warehouse's name " + *fault);
      const std::string section = fmt::format("warehouses.{}.", key.str());
      const std::string priority = section + "priority";
      const std::vector<setting_field> fields{{priority, &values_.priorities[key.str()], -most, most}};
      for (const auto& [inner, value] : table_at(key, node)) read_field(fields, section, inner, value);
    }
  }

  void read_field(const std::vector<setting_field>& fields, std::string_view section, const toml::key& key,
                  const toml::node& node) const {
    const std::string name = fmt::format("{}{}", section, key.str());
    const auto field = std::ranges::find(fields, name, &setting_field::name);
    if (field == fields.end()) fail(key.source(), fmt::format("there is no setting '{}'", name));

    std::optional<setting_value> value;
    node.visit([&]<class Node>(const Node& typed) {
      if constexpr (toml::is_string<Node> || toml::is_number<Node> || toml::is_boolean<Node>) value = *typed;
    });
    const auto fault = value ? field->assign(*value) : "must be a single text, number or boolean";
    if (fault) fail(key.source(), fmt::format("{} {}", name, *fault));
    // A service's working folder is an accident; the file's is not.
    if (fs::path* const* path = std::get_if<fs::path*>(&field->target)) **path = file_.parent_path() / **path;
  }

  fs::path file_;
  settings& values_;
};

void assign_text(const setting_field& field, std::string_view origin, const std::string& text) {
  const auto fault = field.assign(text);
  if (!fault) return;
  throw config_error{fmt::format("{} {}{}", origin, *fault, field.is_secret() ? "" : ", not '" + text + "'")};
}

}  // namespace

settings load_settings(const setting_sources& sources) {
  settings values;
  if (sources.file) file_reader{*sources.file, values}.read();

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
