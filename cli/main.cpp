#include <csignal>
#include <cstdlib>

#include <CLI/CLI.hpp>

#include "holdfast/cli/bench/bench_command.hpp"
#include "holdfast/cli/flags.hpp"
#include "holdfast/cli/logging.hpp"
#include "holdfast/cli/setting_warnings.hpp"
#include "holdfast/cli/sheets/sheet_commands.hpp"
#include "holdfast/cli/subcommands.hpp"
#include "holdfast/config/fields.hpp"
#include "holdfast/config/load.hpp"

namespace holdfast::cli {
namespace {

constexpr int usage_status = 2;

void add_config_flag(CLI::App& subcommand, setting_sources& sources) {
  subcommand
      .add_option_function<std::string>(
          "--config", [&](const std::string& file) { sources.file = file; }, "A TOML file of settings")
      ->type_name("FILE")
      ->envname("HOLDFAST_CONFIG");
}

void add_setting_flag(CLI::App& subcommand, setting_sources& sources, const std::string& setting,
                      const std::string& kind, const std::string& meaning, const std::string& fallback) {
  std::string flag = "--" + setting;
  std::ranges::replace(flag, '_', '-');
  subcommand
      .add_option_function<std::string>(
          flag, [&sources, setting](const std::string& value) { sources.flags[setting] = value; },
          fmt::format("{} (default: {})", meaning, fallback))
      ->type_name(kind);
}

void add_data_flags(CLI::App& subcommand, setting_sources& sources) {
  add_config_flag(subcommand, sources);
  add_setting_flag(subcommand, sources, "data", "DIR", "The folder of the index, and of a SQLite ledger",
                   settings{}.data.string());
}

void add_ledger_flags(CLI::App& subcommand, setting_sources& sources) {
  add_data_flags(subcommand, sources);
  add_setting_flag(subcommand, sources, "ledger", "URL", "A ledger in PostgreSQL",
                   "SQLite, in the data folder");
}

/// For a flag that must be given outright: neither a file nor a variable may choose the database.
void add_url_flag(CLI::App& subcommand, const std::string& flag, std::optional<postgres_url>& url,
                  const std::string& meaning) {
  subcommand
      .add_option_function<std::string>(
          flag,
          [flag, &url](const std::string& text) {
            if (const auto fault = setting_field{flag, &url}.assign(text))
              throw CLI::ValidationError{flag, *fault};
          },
          meaning)
      ->type_name("URL");
}

void add_count(CLI::App& subcommand, const std::string& flag, std::int64_t& value, const std::string& meaning,
               std::int64_t most) {
  subcommand.add_option(flag, value, meaning)
      ->check(CLI::Range(std::int64_t{1}, most))
      ->capture_default_str();
}

void add_serving_flags(CLI::App& subcommand, setting_sources& sources) {
  const settings defaults;
  add_ledger_flags(subcommand, sources);
  add_setting_flag(subcommand, sources, "http", "HOST:PORT", "The HTTP listener, or off",
                   to_text(defaults.http));
  add_setting_flag(subcommand, sources, "resp", "HOST:PORT", "The Redis-protocol listener, or off",
                   to_text(defaults.resp));
  add_setting_flag(subcommand, sources, "node", "NAME", "The node's name",
                   "its cluster address, else holdfast");
  add_setting_flag(subcommand, sources, "cluster", "HOST:PORT", "Where to listen for other nodes", "nowhere");
  add_setting_flag(subcommand, sources, "redis", "URL", "A Redis to mirror stock and stream events to",
                   "none");
  add_setting_flag(subcommand, sources, "log_format", "FORMAT", "text or json", defaults.log_format);
  add_setting_flag(subcommand, sources, "log_level", "LEVEL", "debug, info, warning, error or off",
                   defaults.log_level);
}

CLI::App* add_serve(CLI::App& program, setting_sources& sources) {
  CLI::App* serve = program.add_subcommand("serve", "Run a node until SIGTERM or SIGINT");
  add_serving_flags(*serve, sources);
  serve->footer(
      "Flags beat HOLDFAST_* variables, which beat the file. SIGHUP reloads keys and certificates.");
  return serve;
}

CLI::App* add_check_config(CLI::App& program, setting_sources& sources, bool& is_settings_only) {
  CLI::App* check =
      program.add_subcommand("check-config", "Tell what `serve` would refuse, and change nothing");
  add_serving_flags(*check, sources);
  check->add_flag("--settings-only", is_settings_only,
                  "Leave out this machine's addresses, the data folder and the ledger");
  check->footer("It takes no port, so it can run beside the node.");
  return check;
}

CLI::App* add_key(CLI::App& program, key_options& options) {
  CLI::App* key = program.add_subcommand("key", "Make an access key, and the settings that admit it");
  key->add_option("name,--name", options.name, "What the ledger calls it")->capture_default_str();
  key->add_option("--role", options.role, "What it may do")
      ->check(
          CLI::IsMember(std::vector<std::string>{key_role_names.texts.begin(), key_role_names.texts.end()}))
      ->capture_default_str();
  key->add_option("--channel", options.channel, "Tie a seller to this channel");
  key->add_flag("--json", options.as_json, "Print one JSON object");
  key->callback([&options] {
    if (options.channel && options.role != "seller")
      throw CLI::ValidationError{"--channel", "only a seller's key can be tied to a channel"};
  });
  return key;
}

CLI::App* add_explain(CLI::App& program, explain_options& options) {
  CLI::App* explain =
      program.add_subcommand("explain", "Show how a SKU's figures, or a reservation, came about");
  explain->add_option("sku", options.sku, "The SKU to explain")->type_name("SKU");
  explain->add_option("--reservation", options.reservation, "Explain this reservation instead")
      ->type_name("ID");
  add_time_flag(*explain, "--since", options.since, "Show movements from this time");
  explain
      ->add_option("--limit", options.limit,
                   "The most rows of each table of a SKU (default: 50, or 10,000 with --since)")
      ->check(CLI::Range(1, 1'000'000));
  explain->add_flag("--json", options.as_json, "Print one JSON object");
  add_node_flag(*explain, options.url);
  return explain;
}

CLI::App* add_backup(CLI::App& program, setting_sources& sources, std::string& copy) {
  CLI::App* backup = program.add_subcommand("backup", "Copy a SQLite ledger, even while nodes run on it");
  backup->add_option("file", copy, "The copy to make")->type_name("FILE")->required();
  add_data_flags(*backup, sources);
  return backup;
}

CLI::App* add_audit(CLI::App& program, setting_sources& sources, std::string& archive) {
  CLI::App* audit = program.add_subcommand("audit", "Check a ledger's books; exits 0 only if they balance");
  add_ledger_flags(*audit, sources);
  add_archive_flag(*audit, archive, "Check these files and the ledger as one history");
  return audit;
}

CLI::App* add_archive(CLI::App& program, archive_options& options) {
  CLI::App* archive = program.add_subcommand("archive", "Move a running ledger's older history into files");
  add_time_flag(*archive, "--before", options.before, "Close the books for good before this time")
      ->required();
  archive->add_option("--to", options.folder, "Where the files go")->type_name("FOLDER")->required();
  add_node_flag(*archive, options.url);
  return archive;
}

CLI::App* add_stock(CLI::App& program, stock_options& options) {
  CLI::App* stock = program.add_subcommand("stock", "Show the stock of a running node");
  stock->add_option("sku", options.skus, "The SKUs or kits to show (default: all SKUs)")->type_name("SKU");
  add_node_flag(*stock, options.url);
  stock->add_option("--warehouse", options.warehouses, "Show only this warehouse; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  stock->add_option("--channel", options.channel, "Show what this channel may sell");
  stock->add_flag("--json", options.as_json, "Print one JSON object per SKU");
  return stock;
}

CLI::App* add_demo(CLI::App& program, demo_options& options) {
  CLI::App* demo =
      program.add_subcommand("demo", "Run a flash sale on a throw-away node, and check the books");
  add_count(*demo, "--buyers", options.buyers, "How many want one unit each", 100'000'000);
  add_count(*demo, "--units", options.units, "How many units there are", 100'000'000);
  add_count(*demo, "--connections", options.connections, "How many sockets the buyers share", 256);
  demo->add_flag("--keep", options.keeps_selling, "Then keep a sale running, to watch in the console");
  return demo;
}

CLI::App* add_migrate(CLI::App& program, setting_sources& sources, std::optional<postgres_url>& to) {
  CLI::App* migrate = program.add_subcommand("migrate", "Copy a stopped node's SQLite ledger to PostgreSQL");
  add_data_flags(*migrate, sources);
  add_url_flag(*migrate, "--to", to, "A database with no ledger in use");
  migrate->get_option("--to")->required();
  return migrate;
}

CLI::App* add_drill(CLI::App& program, drill_options& options) {
  CLI::App* drill = program.add_subcommand("drill", "Run a sale on three throw-away nodes, and kill one");
  add_url_flag(*drill, "--ledger", options.ledger,
               "A scratch database in PostgreSQL (default: a temporary SQLite file)");
  add_count(*drill, "--buyers", options.buyers, "How many want one unit each", 100'000'000);
  add_count(*drill, "--units", options.units, "How many units there are", 100'000'000);
  return drill;
}

int run(int count, char** arguments) {
  CLI::App program{"Holdfast, an inventory reservation server", "holdfast"};
  program.set_version_flag("--version", "holdfast " HOLDFAST_VERSION);
  program.require_subcommand(0, 1);

  setting_sources sources{.variable = std::getenv};
  stock_options stock_wanted;
  demo_options demo_wanted;
  const CLI::App* serve = add_serve(program, sources);
  bool is_settings_only = false;
  const CLI::App* check_config = add_check_config(program, sources, is_settings_only);
  key_options key_wanted;
  const CLI::App* key = add_key(program, key_wanted);
  const CLI::App* stock = add_stock(program, stock_wanted);
  explain_options explain_wanted;
  const CLI::App* explain = add_explain(program, explain_wanted);
  add_import(program);
  add_export(program);
  add_bench(program);
  std::string backup_file;
  const CLI::App* backup = add_backup(program, sources, backup_file);
  std::string archive_folder;
  const CLI::App* audit = add_audit(program, sources, archive_folder);
  archive_options archive_wanted;
  const CLI::App* archive = add_archive(program, archive_wanted);
  std::optional<postgres_url> migrate_to;
  const CLI::App* migrate = add_migrate(program, sources, migrate_to);
  drill_options drill_wanted;
  const CLI::App* drill = add_drill(program, drill_wanted);
  const CLI::App* demo = add_demo(program, demo_wanted);

  try {
    program.parse(count, arguments);
  } catch (const CLI::ParseError& stopped) {
    return program.exit(stopped) == 0 ? EXIT_SUCCESS : usage_status;
  }
  if (serve->parsed()) return run_serve(sources);
  if (check_config->parsed()) return run_check_config(sources, is_settings_only);
  if (key->parsed()) return run_key(key_wanted);
  if (stock->parsed()) return run_stock(stock_wanted);
  if (explain->parsed()) return run_explain(explain_wanted);
  if (backup->parsed()) return run_backup(load_and_warn(sources), backup_file);
  if (audit->parsed()) return run_audit(load_and_warn(sources), archive_folder);
  if (archive->parsed()) return run_archive(archive_wanted);
  if (migrate->parsed()) return run_migrate(load_and_warn(sources).data, migrate_to.value());
  if (drill->parsed()) return run_drill(drill_wanted);
  if (demo->parsed()) return run_demo(demo_wanted);
  // The others have run while they were parsed.
  if (!program.get_subcommands().empty()) return EXIT_SUCCESS;
  fmt::print(stderr, "{}", program.help());
  return usage_status;
}

}  // namespace
}  // namespace holdfast::cli

int main(int count, char** arguments) {
  try {
    // A write past a limit on file size is then an error like any other full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    holdfast::cli::start_logging("text", "info");
    return holdfast::cli::run(count, arguments);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "holdfast: %s\n", failure.what());
    return EXIT_FAILURE;
  }
}
