#include "holdfast/cluster/storage.hpp"

#include <spdlog/spdlog.h>

#include "holdfast/persistence/postgres/session.hpp"
#include "holdfast/persistence/sql/schema.hpp"
#include "holdfast/persistence/sqlite/ledger_file.hpp"

namespace holdfast {

storage::storage(const settings& options, const std::string& node_name)
    : folder(options.data, options.cluster.has_value()) {
  using access = sqlite::database::access;
  const auto open = [url = options.ledger, file = folder.ledger(), label = "holdfast " + node_name,
                     silence = options.peers.silence](
                        access mode,
                        std::shared_ptr<sqlite::log_copier>& copier) -> std::unique_ptr<sql::connection> {
    if (!url) return sqlite::open_ledger(file, mode, copier);
    return std::make_unique<postgres::session>(postgres::session_options{url->text, label, silence});
  };
  connect_reader = [open] {
    std::shared_ptr<sqlite::log_copier> unused;
    return open(access::read, unused);
  };

  if (!options.ledger) folder.provide_ledger();
  try {
    std::shared_ptr<sqlite::log_copier> copier;
    writing = open(access::write, copier);
    if (writing->schema_version() == 0) spdlog::info("the database has no ledger yet; making one");
    if (writing->schema_version() == 1) spdlog::info("upgrading the ledger of Holdfast 0.1");
    sql::migrate(*writing);
    looking_up = connect_reader();
    indexing = connect_reader();
    searching = connect_reader();
    upkeep = open(access::write, copier);
    beating = open(access::write, copier);
  } catch (const storage_error& failure) {
    throw storage_error{fmt::format("cannot open the ledger {}: {}",
                                    options.ledger ? "in PostgreSQL" : folder.ledger().string(),
                                    failure.what())};
  }
}

}  // namespace holdfast
