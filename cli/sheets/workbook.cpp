#include "holdfast/cli/sheets/workbook.hpp"

#include <algorithm>
#include <fstream>
#include <map>

#include <boost/algorithm/string/predicate.hpp>

#include "holdfast/base/numbers.hpp"
#include "holdfast/cli/sheets/cells.hpp"
#include "holdfast/cli/sheets/headers.hpp"
#include "holdfast/cli/sheets/terminal.hpp"

namespace holdfast::sheets {
namespace {

struct related_part {
  /// Such as "worksheet".
  std::string type;
  std::string name;
};

/// The parts that `source` refers to, by their ids. The empty name stands for the whole file.
std::map<std::string, related_part> parts_related_to(const xml_archive& archive,
                                                     const std::filesystem::path& source) {
  const std::filesystem::path folder = source.parent_path();
  const std::string list = folder / "_rels" / (source.filename().native() + ".rels");
  std::map<std::string, related_part> parts;
  if (!archive.has(list)) return parts;
  archive.read(list, {[&](const xml_tag& tag) {
                 const std::string_view type = tag.attribute("Type");
                 parts[std::string{tag.attribute("Id")}] = {
                     std::string{type.substr(type.rfind('/') + 1)},
                     (folder / tag.attribute("Target")).lexically_normal().relative_path()};
               }});
  return parts;
}

std::string main_part_of(const xml_archive& archive) {
  for (const auto& [id, part] : parts_related_to(archive, ""))
    if (part.type == "officeDocument" && part.name.ends_with(".xml")) return part.name;
  give_up(
      "the file is a zip archive, but no .xlsx workbook; unpack it, or save the sheet as .xlsx or as CSV");
}

}  // namespace

bool is_workbook(const std::filesystem::path& file) {
  std::string start(4, '\0');
  std::error_code unreadable;
  return is_regular_file(file, unreadable) && std::ifstream{file}.read(start.data(), std::ssize(start)) &&
         start == "PK\x03\x04";
}

workbook::workbook(const std::filesystem::path& file) : archive_(file) {
  const std::string main_part = main_part_of(archive_);
  std::map<std::string, related_part> parts = parts_related_to(archive_, main_part);
  archive_.read(main_part, {[&](const xml_tag& tag) {
                  if (tag.name() == "calcPr") {
                    const std::string_view flag = tag.attribute("fullCalcOnLoad");
                    tables_.awaits_calculation = flag == "1" || flag == "true";
                  }
                  if (tag.name() != "sheet") return;
                  // Taken out, so that no part is read twice.
                  const auto listed = parts.extract(std::string{tag.attribute("id")});
                  if (!listed || listed.mapped().type != "worksheet") return;
                  sheets_.push_back({std::string{trimmed(tag.attribute("name"))}, listed.mapped().name,
                                     boost::iends_with(tag.attribute("state"), "hidden")});
                }});
  const auto part_of_type = [&](std::string_view type) {
    const auto found =
        std::ranges::find_if(parts, [&](const auto& each) { return each.second.type == type; });
    return found != parts.end() && archive_.has(found->second.name) ? found->second.name : "";
  };
  if (const std::string part = part_of_type("sharedStrings"); !part.empty()) read_strings(part);
  if (const std::string part = part_of_type("styles"); !part.empty()) read_formats(part);
}

void workbook::read_strings(const std::string& part) {
  rich_text text;
  const auto on_end = [&](std::string_view name, std::string_view piece) {
    text.on_end(name, piece);
    if (name != "si") return;
    tables_.strings += text.take();
    tables_.string_bounds.push_back(static_cast<std::uint32_t>(tables_.strings.size()));
  };
  archive_.read(part, {[&](const xml_tag& tag) { text.on_start(tag.name()); }, on_end});
}

void workbook::read_formats(const std::string& part) {
  std::map<int, number_format> custom;
  bool is_among_cell_styles = false;
  const auto on_start = [&](const xml_tag& tag) {
    const int id = parse_number<int>(tag.attribute("numFmtId")).value_or(0);
    if (tag.name() == "numFmt") custom.emplace(id, number_format::from_code(tag.attribute("formatCode")));
    if (tag.name() == "cellXfs") is_among_cell_styles = true;
    if (tag.name() == "xf" && is_among_cell_styles)
      tables_.formats.push_back(custom.contains(id) ? custom.at(id) : number_format::built_in(id));
  };
  const auto on_end = [&](std::string_view name, std::string_view /*text*/) {
    if (name == "cellXfs") is_among_cell_styles = false;
  };
  archive_.read(part, {on_start, on_end});
}

worksheet workbook::choose(const std::optional<std::string>& wanted) const {
  std::vector<std::string> all_names;
  std::vector<std::string> fitting_names;
  std::string part;
  for (const listed_sheet& each : sheets_) {
    all_names.push_back(each.name);
    const bool fits = wanted
                          ? boost::iequals(each.name, trimmed(*wanted))
                          : !each.is_hidden && !worksheet{archive_, tables_, each.part}.first_rows(1).empty();
    if (!fits) continue;
    fitting_names.push_back(each.name);
    part = each.part;
  }
  if (fitting_names.size() > 1)
    give_up("several sheets have rows; choose one with --sheet: {}", header_listing(fitting_names));
  if (!fitting_names.empty()) return {archive_, tables_, part};
  if (wanted) give_up("--sheet {} is not among the sheets: {}", shown(*wanted), header_listing(all_names));
  give_up(
      "nothing to import: the workbook is empty, or its rows are in a hidden sheet, which --sheet may name");
}

}  // namespace holdfast::sheets
