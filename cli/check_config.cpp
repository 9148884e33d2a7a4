#include <cerrno>
#include <cstdlib>
#include <functional>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <unistd.h>

#include "holdfast/cli/setting_warnings.hpp"
#include "holdfast/cli/subcommands.hpp"
#include "holdfast/cluster/node.hpp"
#include "holdfast/gateway/listeners.hpp"
#include "holdfast/persistence/data_folder.hpp"
#include "holdfast/persistence/postgres/session.hpp"
#include "holdfast/persistence/sql/schema.hpp"

namespace holdfast::cli {
namespace {

using named_port = std::pair<std::string_view, endpoint>;

std::vector<named_port> ports_in_use(const settings& options) {
  std::vector<named_port> ports{
      {"http", options.http}, {"resp", options.resp}, {"cluster", options.cluster.value_or(endpoint{})}};
  std::erase_if(ports, [](const named_port& each) { return each.second.is_off(); });
  return ports;
}

bool would_clash(const endpoint& one, const endpoint& other) {
  const auto is_every_address = [](const endpoint& where) {
    return where.host == "0.0.0.0" || where.host == "::";
  };
  return one.port != 0 && one.port == other.port &&
         (one.host == other.host || is_every_address(one) || is_every_address(other));
}

void check_ports_differ(const settings& options) {
  const std::vector<named_port> ports = ports_in_use(options);
  for (auto one = ports.begin(); one != ports.end(); ++one) {
    for (auto other = ports.begin(); other != one; ++other) {
      if (!would_clash(one->second, other->second)) continue;
      throw std::runtime_error{
          fmt::format("{} and {} have the same port, {}", other->first, one->first, one->second.port)};
    }
  }
}

/// On a port of the system's choice, since a running node has the real one.
void check_addresses_are_local(const settings& options) {
  using boost::asio::ip::tcp;
  boost::asio::io_context loop;
  for (const auto& [setting, where] : ports_in_use(options)) {
    boost::system::error_code unknown_host;
    const auto found = tcp::resolver{loop}.resolve(where.host, "0", unknown_host);
    // The checks of the listeners and the links tell of that.
    if (unknown_host) continue;
    try {
      const tcp::socket bound{loop, found.begin()->endpoint()};
    } catch (const boost::system::system_error& failure) {
      throw std::runtime_error{
          fmt::format("cannot use {} as {}: {}", to_text(where), setting, failure.code().message())};
    }
  }
}

void check_data_folder(const settings& options) {
  // A folder that is missing is made, in the nearest one that is there.
  std::filesystem::path nearest = absolute(options.data);
  while (::access(nearest.c_str(), F_OK) != 0 && errno == ENOENT) nearest = nearest.parent_path();
  if (::access((nearest / ".").c_str(), W_OK | X_OK) == 0) return;
  const std::string cause = std::generic_category().message(errno);
  throw std::runtime_error{fmt::format("cannot use {} as the data folder: {}", options.data.string(), cause)};
}

void check_ledger(const settings& options) {
  if (!options.ledger) return data_folder::check_ledger_in(options.data);
  try {
    postgres::session db{{options.ledger->text, "holdfast check-config"}};
    if (db.schema_version() > 0) return sql::check_schema(db);
    if (!db.value<bool>("SELECT true WHERE has_schema_privilege(current_schema(), 'CREATE')"))
      throw storage_error{"the database has none yet, and the role may not create tables"};
  } catch (const storage_error& failure) {
    throw storage_error{fmt::format("cannot open the ledger in PostgreSQL: {}", failure.what())};
  }
}

void print_summary(const settings& options) {
  const auto shown = [](const endpoint& where) { return where.is_off() ? "off" : to_text(where); };
  fmt::print("Nothing is wrong with these settings.\n");
  fmt::print("  ledger: {}\n", options.ledger ? "PostgreSQL" : data_folder::ledger_in(options.data).string());
  fmt::print("  http: {}, resp: {}, cluster: {}, TLS: {}\n", shown(options.http), shown(options.resp),
             shown(options.cluster.value_or(endpoint{})), options.tls.is_set() ? "on" : "off");
  fmt::print("  keys: {}, webhooks: {}, callbacks: {}\n", options.keys.size(), options.webhooks.size(),
             options.callbacks.size());
}

}  // namespace

int run_check_config(const setting_sources& sources, bool is_settings_only) {
  const settings options = load_and_warn(sources);
  std::vector<void (*)(const settings&)> checks{listeners::check, node::check_links, check_ports_differ};
  if (!is_settings_only)
    checks.insert(checks.end(), {check_addresses_are_local, check_data_folder, check_ledger});

  bool is_refused = false;
  for (const auto check : checks) {
    try {
      check(options);
    } catch (const std::runtime_error& failure) {
      fmt::print(stderr, "holdfast: {}\n", failure.what());
      is_refused = true;
    }
  }
  if (is_refused) return EXIT_FAILURE;
  print_summary(options);
  return EXIT_SUCCESS;
}

}  // namespace holdfast::cli
