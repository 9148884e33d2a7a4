#include "holdfast/persistence/relocation.hpp"

#include <deque>

#include "holdfast/persistence/sql/journal.hpp"
#include "holdfast/persistence/sql/schema.hpp"

namespace holdfast {
namespace {

constexpr std::size_t rows_per_part_max = 8'192;
constexpr std::size_t bytes_per_part_max = std::size_t{16} << 20;
constexpr millis running_within{10'000};

std::vector<std::string> texts_in(sql::cursor rows) {
  std::vector<std::string> texts;
  while (rows.next()) texts.push_back(rows.read<std::string>());
  return texts;
}

/// From a new ledger rather than the source, to which a shop may have added tables of its own.
std::vector<std::string> tables_of_a_ledger() {
  sqlite::database pattern{{}, sqlite::database::access::create};
  sql::migrate(pattern);
  return texts_in(pattern.query("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name"));
}

/// Rows on their way from one database to the other, with the text that they point at.
struct table_part {
  void add(sql::cursor& row, const std::vector<std::string>& types) {
    std::vector<sql::cell> cells;
    for (const std::string& type : types) {
      if (type == "INTEGER") {
        cells.emplace_back(row.read<std::optional<std::int64_t>>());
        continue;
      }
      sql::cell& text = cells.emplace_back(texts.emplace_back(row.read<std::optional<std::string>>()));
      if (type == "BLOB") text.type = sql::cell::kind::blob;
      bytes += text.bytes.size();
    }
    rows.add_cells(cells);
  }

  sql::table rows;
  std::deque<std::optional<std::string>> texts;
  std::size_t bytes = 0;
};

std::int64_t copy_table(sqlite::database& source, sql::connection& target, const std::string& table) {
  const std::vector<std::string> types =
      texts_in(source.query("SELECT type FROM pragma_table_info(?) ORDER BY cid", table));
  target.run("DELETE FROM " + table);
  std::int64_t count = 0;
  table_part part;
  const auto send = [&] {
    target.run_for(fmt::format("INSERT INTO {} ?*", table), part.rows);
    part = {};
  };
  for (sql::cursor rows = source.query("SELECT * FROM " + table); rows.next(); ++count) {
    part.add(rows, types);
    if (part.rows.height() == rows_per_part_max || part.bytes >= bytes_per_part_max) send();
  }
  send();
  return count;
}

void require_unused(sql::connection& target) {
  if (sql::journal{target}.end() > 0) throw storage_error{"the target already has a ledger with entries"};
  if (const auto node = target.value<std::string>("SELECT name FROM members WHERE beat_at > ?",
                                                  target.server_time().value() - running_within)) {
    throw storage_error{fmt::format("the node '{}' is running on the target", *node)};
  }
}

}  // namespace

sql::audit_report relocate(sqlite::database& source, sql::connection& target,
                           const std::function<void(std::string_view, std::int64_t)>& on_copied) {
  sql::migrate(target);
  const sql::transaction snapshot{source, sql::transaction::kind::snapshot};
  sql::transaction writing{target, sql::transaction::kind::write};
  require_unused(target);
  for (const std::string& table : tables_of_a_ledger()) on_copied(table, copy_table(source, target, table));
  target.run("DELETE FROM members");

  sql::audit_report report = sql::audit(target);
  if (!report.faults.empty()) {
    throw storage_error{fmt::format("the books do not balance:\n  {}", fmt::join(report.faults, "\n  "))};
  }
  writing.commit();
  return report;
}

}  // namespace holdfast
