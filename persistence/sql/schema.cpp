#include "holdfast/persistence/sql/schema.hpp"

#include <array>

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

#include "holdfast/persistence/sql/migrations.hpp"

namespace holdfast::sql {
namespace {

/// Step N takes a ledger from version N to N + 1.
constexpr std::array migrations{create_schema_1, upgrade_to_schema_2};

void refuse_newer(int version) {
  if (version <= std::ssize(migrations)) return;
  throw storage_error{
      fmt::format("it was written by a newer version of Holdfast (schema {}; this one reads {})", version,
                  migrations.size())};
}

}  // namespace

void check_schema(connection& db) {
  const int version = db.schema_version();
  if (version < 1) throw storage_error{"it is damaged, or is not a Holdfast ledger"};
  refuse_newer(version);
}

void migrate(connection& db) {
  const int version_seen = db.schema_version();
  if (version_seen == std::ssize(migrations)) return;
  if (version_seen == 1) refuse_beside_released_nodes(db);
  transaction writing{db, transaction::kind::write};
  // Read again under the lock: a node that started at the same time may have been first.
  const int found = db.schema_version();
  refuse_newer(found);
  for (std::size_t version = found; version < migrations.size(); ++version) {
    migrations.at(version)(db);
    if (version == 0)
      db.run("INSERT INTO ledger (identity) VALUES (?)", to_string(boost::uuids::random_generator{}()));
  }
  db.set_schema_version(migrations.size());
  writing.commit();
}

std::string identity_of(connection& db) {
  const auto identity = db.value<std::string>("SELECT identity FROM ledger");
  if (!identity) throw storage_error{"it is damaged: the table 'ledger' is empty"};
  return *identity;
}

std::int64_t next_number(connection& db, std::string_view counter) {
  return db.value<std::int64_t>(fmt::format("UPDATE ledger SET {0} = {0} + 1 RETURNING {0}", counter))
      .value();
}

}  // namespace holdfast::sql
