#include <csignal>
#include <cstdlib>
#include <deque>

#include "holdfast/cli/http_client.hpp"
#include "holdfast/cli/interruption.hpp"
#include "holdfast/cli/node_process.hpp"
#include "holdfast/cli/patient_buyers.hpp"
#include "holdfast/cli/subcommands.hpp"
#include "holdfast/persistence/data_folder.hpp"
#include "holdfast/persistence/postgres/session.hpp"
#include "holdfast/persistence/sql/sql_roster.hpp"
#include "holdfast/persistence/sqlite/ledger_file.hpp"

namespace holdfast::cli {
namespace {

constexpr std::string_view drill_prefix = "holdfast-drill-";

/// The drill's nodes would join any cluster that is there, and its orders stay in the ledger for ever.
void require_scratch(const postgres_url& url) {
  postgres::session db{{url.text, "holdfast drill"}};
  if (db.schema_version() == 0) return;
  if (db.schema_version() == 1)
    throw std::runtime_error{"that ledger is of Holdfast 0.1; give the drill a database of its own"};
  const cluster_view view = sql::read_cluster(db, db.server_time().value());
  const bool has_nodes = std::ranges::any_of(view.members, [&](const member& each) {
    return view.is_alive(each, peer_settings{}.lease()) && !each.name.starts_with(drill_prefix);
  });
  if (has_nodes ||
      db.value<bool>("SELECT true FROM stock_levels WHERE NOT starts_with(sku, ?) LIMIT 1", drill_prefix)) {
    throw std::runtime_error{"that ledger is in use; give the drill a database of its own"};
  }
}

class drill {
public:
  explicit drill(drill_options options) : options_(std::move(options)) {}

  int run() {
    start_nodes();
    stock_up();
    patient_buyers buyers{{urls_, sku_, options_.buyers}};
    note("{} buyers start on all three nodes", grouped(options_.buyers));
    await(
        [&] {
          return buyers.has_finished() || buyers.answered() >= std::min(options_.buyers, options_.units) / 3;
        },
        "the sale has begun");

    nodes_.back().signal(SIGKILL);
    note("kill -9 of node c, after {} answers", grouped(buyers.answered()));
    await([&] { return count_workers() == 2; }, "the others take over");
    note("a and b have taken over its partitions");
    // The buyers have a time-out of their own.
    while (!buyers.has_finished()) {
      const std::int64_t seen = buyers.answered();
      await([&] { return buyers.has_finished() || buyers.answered() > seen; }, "the sale goes on");
    }
    return judge(buyers.finish());
  }

private:
  template <class... Arguments>
  void note(fmt::format_string<Arguments...> what, Arguments&&... arguments) const {
    const std::chrono::duration<double> passed = std::chrono::steady_clock::now() - began_;
    fmt::print("{:6.2f} s  {}\n", passed.count(), fmt::format(what, std::forward<Arguments>(arguments)...));
    std::fflush(stdout);
  }

  static void await(const std::function<bool()>& condition, const std::string& what) {
    wait_until(
        [&] {
          interruption::check();
          return condition();
        },
        what);
  }

  std::int64_t count_workers() {
    const boost::json::value cluster = http_client{urls_.front()}.require("GET", "/v1/cluster");
    return std::ranges::count_if(cluster.at("nodes").as_array(), [&](const boost::json::value& each) {
      return each.at("alive").as_bool() && each.at("partitions") != 0;
    });
  }

  void start_nodes() {
    std::vector<std::string> variables;
    // Not a flag, which any user of the machine could read.
    if (options_.ledger) variables.push_back("HOLDFAST_LEDGER=" + options_.ledger->text);
    const std::string any_port = "127.0.0.1:0";
    for (const char* name : {"a", "b", "c"}) {
      const node_process& started =
          nodes_.emplace_back(std::filesystem::read_symlink("/proc/self/exe"),
                              std::vector<std::string>{"--node", fmt::format("{}{}", drill_prefix, name),
                                                       "--data", folder_.path(), "--http", any_port, "--resp",
                                                       any_port, "--cluster", any_port},
                              variables);
      urls_.push_back("http://" + to_text(started.http));
      note("node {} is up: process {}, {}", name, started.id(), urls_.back());
    }
    await([&] { return count_workers() == 3; }, "the nodes share the partitions");
    note("the three share the partitions of a ledger in {}", options_.ledger ? "PostgreSQL" : "SQLite");
  }

  void stock_up() {
    const auto post = [&](const std::string& target, const std::string& field, std::int64_t value) {
      const std::string body = fmt::format(R"({{"id":"{0}","sku":"{1}","{0}":{2}}})", field, sku_, value);
      await([&] { return http_client{urls_.front()}.call("POST", target, body).status == 200; },
            "the stock is in");
    };
    post("/v1/stock/adjustments", "delta", options_.units);
    post("/v1/stock/policies", "buckets", 6);
    note("{} units are on sale, in 6 buckets", grouped(options_.units));
  }

  [[nodiscard]] std::set<std::string> winners_in_ledger() const {
    std::unique_ptr<sql::connection> db;
    if (options_.ledger)
      db = std::make_unique<postgres::session>(postgres::session_options{options_.ledger->text});
    if (!db) db = sqlite::open_ledger(data_folder::ledger_in(folder_.path()), sqlite::database::access::read);
    std::set<std::string> ids;
    sql::cursor rows = db->query(
        "SELECT reservation FROM movements WHERE sku = ? AND source = 'free' GROUP BY reservation HAVING "
        "sum(quantity) = 1",
        sku_);
    while (rows.next()) ids.insert(rows.read<std::string>());
    return ids;
  }

  int judge(const patient_buyers::outcome& sale) {
    note("the last buyer has an answer");
    fmt::print(
        "\nSold {} of {}, and told {} buyers \"sold out\".\nThe longest wait was {} ms; orders were sent "
        "again {} times.\n",
        grouped(std::ssize(sale.winners)), grouped(options_.units), grouped(sale.refused),
        grouped(sale.longest_wait.count()), grouped(sale.retries));
    if (std::ssize(sale.winners) != std::min(options_.units, options_.buyers) ||
        sale.winners != winners_in_ledger()) {
      throw std::runtime_error{
          "the drill went wrong: the winners are not exactly those whom the stock and the ledger allow"};
    }
    fmt::print("The ledger's winners are the buyers who were told so.\n");
    return run_audit({.data = folder_.path(), .ledger = options_.ledger});
  }

  drill_options options_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  /// A new one each time, so that a drill can be run again on one database.
  std::string sku_ =
      fmt::format("{}{}", drill_prefix, std::chrono::system_clock::now().time_since_epoch().count());
  temporary_folder folder_;
  std::deque<node_process> nodes_;
  std::vector<std::string> urls_;
};

}  // namespace

int run_drill(const drill_options& options) {
  interruption::watch();
  if (options.ledger) require_scratch(*options.ledger);
  return drill{options}.run();
}

}  // namespace holdfast::cli
