#include "holdfast/cli/sheets/send_counts.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <numeric>
#include <random>
#include <span>

#include <boost/json/serialize.hpp>

#include "holdfast/cli/sheets/patient_client.hpp"
#include "holdfast/cli/sheets/terminal.hpp"
#include "holdfast/domain/limits.hpp"
#include "holdfast/domain/stock/stock.hpp"

namespace holdfast::sheets {
namespace {

constexpr const char* batches_target = "/v1/stock/count-batches";
constexpr std::size_t counts_per_batch = 2'000;
constexpr std::size_t batches_in_flight = 3;

/// Two names with every byte escaped, and the rest.
constexpr std::size_t count_bytes_max = 4 * name_bytes_max + 100;
static_assert(counts_per_batch <= lines_per_request_max &&
                  counts_per_batch * count_bytes_max < request_bytes_max,
              "a batch must fit in one request");

struct count_result : count_effect {
  std::optional<std::string> refused_for;
};

count_result result_in(const boost::json::value& item) {
  if (!text_field(item, "code").empty()) return {{}, printable(text_field(item, "detail"))};
  const auto is_set = [&](std::string_view field) {
    const boost::json::value* flag = item.as_object().if_contains(field);
    return flag != nullptr && *flag == true;
  };
  return {{item.at("before").as_int64(), item.at("after").as_int64(), item.at("held").as_int64(),
           is_set("ignored"), is_set("repeated")}};
}

/// `request` lacks only its counts. Those that get no clear answer are sent again.
std::vector<count_result> send_batch(patient_client& node, boost::json::object request,
                                     std::span<const listed_count> batch) {
  std::vector<count_result> results(batch.size());
  std::vector<std::size_t> open(batch.size());
  std::iota(open.begin(), open.end(), 0);
  for (retry_pace pace;;) {
    boost::json::array& counts = request["counts"].emplace_array();
    for (const std::size_t at : open) {
      boost::json::object& fields = counts.emplace_back(boost::json::object_kind).get_object();
      fields.reserve(3);
      fields.emplace("sku", batch[at].sku);
      fields.emplace("warehouse", batch[at].warehouse);
      fields.emplace("on_hand", batch[at].on_hand);
    }
    const boost::json::value answered = node.ask("POST", batches_target, boost::json::serialize(request));

    std::vector<std::size_t> unclear;
    std::string_view trouble;
    for (std::size_t at = 0; at < open.size(); ++at) {
      const boost::json::value& item = answered.at("items").at(at);
      if (const std::string_view code = text_field(item, "code");
          code == "busy" || code == "unknown_outcome") {
        unclear.push_back(open[at]);
        trouble = text_field(item, "detail");
      } else {
        results[open[at]] = result_in(item);
      }
    }
    if (unclear.empty()) return results;
    if (unclear.size() < open.size()) pace = {};
    open = std::move(unclear);
    pace.pause(trouble);
  }
}

void record_result(const listed_count& listed, const count_result& result, stock_sheet& sheet,
                   send_outcome& outcome) {
  const auto note = [&](remark kind, auto detail) {
    sheet.remarks.add(kind, listed.row, [&] { return stock_label(listed) + ": " + detail(); });
  };
  if (result.refused_for) return note(remark::refused, [&] { return *result.refused_for; });
  if (result.is_ignored) return note(remark::outdated, [&] { return fmt::format("stays {}", result.after); });

  if (result.before != result.after) {
    note(remark::changed, [&] { return fmt::format("{} -> {}", result.before, result.after); });
  } else {
    ++(result.is_repeated ? outcome.repeated : outcome.unchanged);
  }
  const auto figures = [&] { return fmt::format("{} on hand, {} held", result.after, result.held); };
  if (sheet.layout.is_net && result.held > 0) note(remark::net_of_holds, figures);
  if (result.after < result.held) note(remark::shortfall, figures);
}

std::string fresh_run_id() {
  std::random_device random;
  return fmt::format("import-{:08x}{:08x}", random(), random());
}

/// One moment for the whole run, so that whatever ships while it lasts is allowed for.
std::string moment_of_count(const send_options& options) {
  boost::json::object probe{{"id", "import"}, {"dry_run", true}};
  probe["counts"].emplace_array();
  if (options.as_of) probe["as_of"] = format_time(*options.as_of);
  const boost::json::value answered =
      patient_client{options.url}.ask("POST", batches_target, boost::json::serialize(probe));
  const auto now = parse_time(text_field(answered, "now"));
  if (!now) give_up("{} did not tell the time; is it a Holdfast node?", printable(options.url));
  return format_time(options.as_of.value_or(*now));
}

}  // namespace

send_outcome send_counts(stock_sheet& sheet, const send_options& options) {
  send_outcome outcome{.as_of = moment_of_count(options)};
  const boost::json::object request{
      {"id", fresh_run_id()}, {"as_of", outcome.as_of}, {"dry_run", options.is_dry_run}};
  const std::span<const listed_count> counts = sheet.counts;

  std::vector<patient_client> nodes;
  while (nodes.size() < batches_in_flight) nodes.emplace_back(options.url, true);
  std::deque<std::future<std::vector<count_result>>> flights;
  progress_line progress{options.is_dry_run ? "Counts compared" : "Counts imported"};
  std::size_t sent = 0;
  std::size_t done = 0;
  try {
    while (done < counts.size()) {
      for (; sent < counts.size() && flights.size() < batches_in_flight; sent += counts_per_batch) {
        patient_client& node = nodes[sent / counts_per_batch % batches_in_flight];
        flights.push_back(std::async(std::launch::async, send_batch, std::ref(node), request,
                                     counts.subspan(sent, std::min(counts_per_batch, counts.size() - sent))));
      }
      for (const count_result& result : flights.front().get())
        record_result(counts[done++], result, sheet, outcome);
      flights.pop_front();
      progress.show(static_cast<std::int64_t>(done), std::ssize(counts));
    }
  } catch (const std::exception& failure) {
    if (options.is_dry_run) throw;
    give_up(
        "{}\nThe import was cut short after at least {} of {}. To finish it, run it again with --as-of {}",
        failure.what(), fmt::group_digits(done), counted(std::ssize(counts), "count"), outcome.as_of);
  }
  return outcome;
}

}  // namespace holdfast::sheets
