#include "holdfast/cli/archive/slice_lines.hpp"

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "holdfast/cli/archive/gzip_file.hpp"
#include "holdfast/cli/sheets/patient_client.hpp"
#include "holdfast/domain/journal/digest.hpp"
#include "holdfast/formats/base64.hpp"
#include "holdfast/formats/json.hpp"
#include "holdfast/persistence/journal/entry_codec.hpp"
#include "holdfast/persistence/sql/event_reader.hpp"
#include "holdfast/persistence/storage_error.hpp"

namespace holdfast::archive {
namespace {

namespace json = boost::json;

constexpr std::array<std::pair<std::string_view, std::string_view journal_entry::*>, 6> entry_names{{
    {"sku", &journal_entry::sku},
    {"warehouse", &journal_entry::warehouse},
    {"reservation", &journal_entry::reservation},
    {"change", &journal_entry::change},
    {"key", &journal_entry::key},
    {"channel", &journal_entry::channel},
}};

std::string_view date_field_of(cause why) {
  return why == cause::count ? "as_of" : "happened_at";
}

json::object fields_of(const journal_entry& entry, const json::storage_ptr& memory) {
  json::object fields{16, memory};
  fields["position"] = entry.at;
  fields["at"] = entry.time.time_since_epoch().count();
  fields["cause"] = cause_names.text_of(entry.why);
  for (const auto& [field, name] : entry_names)
    if (!(entry.*name).empty()) fields[field] = entry.*name;
  if (entry.quantity != 0) {
    fields["source"] = to_text(entry.source);
    fields["target"] = to_text(entry.target);
    fields["quantity"] = entry.quantity;
  }
  if (entry.happened_at) fields[date_field_of(entry.why)] = entry.happened_at->time_since_epoch().count();
  if (entry.previous) fields["previous"] = *entry.previous;
  if (entry.has_new_customer) fields["new_customer"] = true;
  if (!entry.record.empty()) fields["record"] = to_base64(entry.record);
  return fields;
}

/// Returns whether the line ends the slice.
bool add_line(journal_slice& slice, std::string_view line) {
  json::monotonic_resource arena{8 * line.size()};
  const json::value fields = json::parse(line, &arena);
  const auto text = [&](std::string_view field) { return sheets::text_field(fields, field); };
  const auto number = [&](std::string_view field) {
    const json::value* found = fields.as_object().if_contains(field);
    return found != nullptr ? std::optional{found->as_int64()} : std::nullopt;
  };

  // Whatever is missing shows in the checksum.
  const std::string record = parse_base64(text("record")).value_or("");
  journal_entry entry{.at = number("position").value_or(0),
                      .time = instant{millis{number("at").value_or(0)}},
                      .why = stored_cause(text("cause")),
                      .quantity = number("quantity").value_or(0),
                      .record = record,
                      .previous = number("previous"),
                      .has_new_customer = fields.as_object().contains("new_customer")};
  for (const auto& [field, name] : entry_names) entry.*name = text(field);
  if (entry.quantity != 0) {
    entry.source = stored_account(text("source"));
    entry.target = stored_account(text("target"));
  }
  if (const auto ticks = number(date_field_of(entry.why))) entry.happened_at = instant{millis{*ticks}};
  append_entry(slice.entries, entry, text("effects"));
  slice.last = entry.at;

  if (text("checksum").empty()) return false;
  if (text("checksum") != std::to_string(checksum_of(slice.entries)))
    throw storage_error{"the entries up to here do not match their checksum"};
  return true;
}

class slice_reader {
public:
  explicit slice_reader(std::filesystem::path file) : file_(std::move(file)) {}

  std::optional<journal_slice> next() {
    try {
      if (!lines_) lines_.emplace(file_, gzip_file::access::read);
      journal_slice slice;
      while (const std::optional<std::string_view> line = lines_->next_line()) {
        ++line_number_;
        if (add_line(slice, *line)) return slice;
      }
      if (!slice.entries.empty()) throw storage_error{"the file is cut short"};
      return std::nullopt;
    } catch (const std::exception& failure) {
      throw storage_error{
          fmt::format("cannot read {}, at line {}: {}", file_.string(), line_number_, failure.what())};
    }
  }

private:
  std::filesystem::path file_;
  std::optional<gzip_file> lines_;
  std::int64_t line_number_ = 0;
};

}  // namespace

std::string to_lines(const journal_slice& slice) {
  std::string lines;
  for_each_page(slice, 0, [&](const journal_page& page) {
    json::monotonic_resource arena;
    for (const journal_entry& entry : page.entries()) {
      json::object fields = fields_of(entry, &arena);
      if (entry.at == page.last() && !page.effects_text().empty()) fields["effects"] = page.effects_text();
      if (entry.at == slice.last) fields["checksum"] = std::to_string(checksum_of(slice.entries));
      lines += json::serialize(fields);
      if (sql::is_event(entry)) {
        lines.pop_back();
        lines.append(R"(,"event":)").append(to_cloud_event(sql::event_at(page, entry))).append("}");
      }
      lines += '\n';
    }
  });
  return lines;
}

void for_each_slice(const std::filesystem::path& file,
                    const std::function<void(const journal_slice&)>& visit) {
  for (slice_reader slices{file}; const std::optional<journal_slice> slice = slices.next();) visit(*slice);
}

}  // namespace holdfast::archive
