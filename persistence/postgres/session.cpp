#include "holdfast/persistence/postgres/session.hpp"

#include <boost/algorithm/string/trim_all.hpp>
#include <spdlog/spdlog.h>

#include "holdfast/persistence/postgres/binary_format.hpp"
#include "holdfast/persistence/postgres/dialect.hpp"

namespace holdfast::postgres {
namespace {

/// The advisory lock that write transactions take turns on: "HFST".
constexpr std::int64_t writers_lock = 0x48465354;
constexpr millis lock_wait{250};
constexpr int lock_attempts_max = 120;
constexpr std::string_view lock_not_available = "55P03";

/// Every statement finds its rows by key. Left to itself, the planner would fix on a scan while the tables
/// are small, and keep that plan as they grow.
constexpr const char* session_settings = R"sql(
SET jit = off; SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_hashjoin = off;
SET enable_mergejoin = off; SET plan_cache_mode = force_generic_plan; SET client_min_messages = warning;
SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') <> 'remote_apply'
)sql";

/// Narrows the search path to the first of its schemas that has a ledger. Else a schema that is made later,
/// with the role's name, would come before it and get the new tables.
constexpr const char* keep_to_ledgers_schema = R"sql(
SELECT set_config('search_path', quote_ident(schemaname), false) FROM (
  SELECT schemaname FROM pg_tables WHERE tablename = 'holdfast_schema' AND schemaname = ANY (current_schemas(false))
  ORDER BY array_position(current_schemas(false), schemaname) LIMIT 1) AS first
)sql";

/// A search path in the URL is a choice. Any other may have changed under the ledger.
constexpr std::string_view find_stranded_ledger = R"sql(
SELECT CAST(schemaname AS text) FROM pg_tables
WHERE tablename = 'holdfast_schema' AND tableowner = current_user AND schemaname IS DISTINCT FROM current_schema()
  AND (SELECT source FROM pg_settings WHERE name = 'search_path') <> 'client'
)sql";

/// No time-out of the server's ends a client that has stopped half-way through a message, or a reply.
constexpr std::string_view end_silent_writer = R"sql(
SELECT application_name, pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE (locktype = 'advisory' AND classid = 0 AND CAST(objid AS bigint) = ?1
       OR relation = to_regclass('fence') AND mode = 'RowExclusiveLock')
  AND granted AND datname = current_database() AND wait_event_type = 'Client'
  AND state_change < clock_timestamp() - ?2 * interval '1 millisecond'
)sql";

std::string one_line(const char* message) {
  return boost::trim_fill_copy(std::string{message}, " ");
}

/// libpq's own complaint would quote the password.
void check_url(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> parsed{
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree};
  bool is_readable = parsed != nullptr;
  // A password with a bare @ or /, or after the wrong mark, spills into one of these.
  for (const PQconninfoOption* each = parsed.get(); is_readable && each->keyword != nullptr; ++each) {
    const std::string_view keyword = each->keyword;
    if (each->val == nullptr || (keyword != "host" && keyword != "port" && keyword != "dbname")) continue;
    is_readable = std::string_view{each->val}.find_first_of("@=") == std::string_view::npos;
  }
  if (is_readable) return;
  throw storage_error{
      "libpq cannot read the URL; check the names of its options, and percent-encode special characters"};
}

}  // namespace

void session::closer::operator()(pg_conn* link) const {
  PQfinish(link);
}

session::session(session_options options) : options_(std::move(options)) {
  check_url(options_.url);
  connect();
  const std::string_view encoding = PQparameterStatus(link_.get(), "server_encoding");
  if (encoding != "UTF8" && encoding != "SQL_ASCII") {
    throw storage_error{fmt::format("the database's encoding is {}, not UTF8", encoding)};
  }
}

void session::connect() {
  // What comes before the URL is only a default. The time-outs end a wait for a host that has vanished.
  const std::vector<std::pair<const char*, const char*>> settings{
      {"connect_timeout", "2"},
      {"keepalives_idle", "2"},
      {"keepalives_interval", "1"},
      {"tcp_user_timeout", "5000"},
      {"application_name", options_.label.c_str()},
      {"dbname", options_.url.c_str()},
      {"target_session_attrs", "read-write"},
      {"client_encoding", "UTF8"},
      {nullptr, nullptr}};
  std::vector<const char*> keys;
  std::vector<const char*> values;
  for (const auto& [key, setting] : settings) {
    keys.push_back(key);
    values.push_back(setting);
  }
  link_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
  statements_.clear();
  ++generation_;
  try {
    if (PQstatus(link_.get()) != CONNECTION_OK) throw storage_error{one_line(PQerrorMessage(link_.get()))};
    PQsetNoticeProcessor(
        link_.get(),
        [](void* self, const char* text) { static_cast<session*>(self)->warning_ = one_line(text); }, this);
    send(session_settings);
    send(keep_to_ledgers_schema);
  } catch (const storage_error&) {
    link_.reset();
    throw;
  }
}

void session::stay_connected() {
  if (is_in_transaction_) return;
  // A server that went away while this was idle has left a last word, and then the end of the stream.
  const auto is_open = [this] { return PQconsumeInput(link_.get()) != 0; };
  if (!link_ || !is_open() || !is_open()) connect();
}

void session::check(const pg_result* result) const {
  const ExecStatusType status = PQresultStatus(result);
  if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) return;
  const char* cause = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
  throw storage_error{one_line(cause != nullptr ? cause : PQerrorMessage(link_.get()))};
}

void session::send(const std::string& script) {
  check(result_ptr{PQexec(link_.get(), script.c_str())}.get());
}

void session::execute(const std::string& script) {
  stay_connected();
  send(translate_script(script));
}

const std::string& session::prepare(std::string_view statement, const parameter_list& parameters,
                                    std::size_t first_array) {
  if (const auto found = statements_.find(statement); found != statements_.end()) return found->second;
  const std::string label = fmt::format("s{}", statements_.size());
  const std::string text = translate_statement(statement, first_array, parameters.types.size());
  check(result_ptr{PQprepare(link_.get(), label.c_str(), text.c_str(),
                             static_cast<int>(parameters.types.size()), parameters.types.data())}
            .get());
  return statements_.emplace(statement, label).first->second;
}

pg_result* session::run_prepared(const std::string& label, const parameter_list& parameters) {
  const int count = static_cast<int>(parameters.types.size());
  constexpr int binary = 1;
  std::vector<const char*> starts;
  std::vector<int> sizes;
  for (const std::optional<std::string>& bytes : parameters.values) {
    starts.push_back(bytes ? bytes->data() : nullptr);
    sizes.push_back(bytes ? static_cast<int>(bytes->size()) : 0);
  }
  return PQexecPrepared(link_.get(), label.c_str(), count, starts.data(), sizes.data(),
                        std::vector(count, binary).data(), binary);
}

std::unique_ptr<sql::row_source> session::call(std::string_view statement, const parameter_list& parameters) {
  stay_connected();
  result_ptr result{run_prepared(prepare(statement, parameters, 0), parameters)};
  check(result.get());
  return rows_of(std::move(result));
}

bool session::write_if(std::string_view guard, std::span<const sql::cell> parameters, std::string_view insert,
                       const sql::table& given) {
  parameter_list all = as_parameters(parameters);
  std::string statement = fmt::format("WITH fenced AS ({} RETURNING 1)", guard);
  if (given.height() > 0) {
    statement += fmt::format(", inserted AS ({} WHERE EXISTS (SELECT FROM fenced))", insert);
    parameter_list arrays = as_arrays(given);
    std::ranges::move(arrays.types, std::back_inserter(all.types));
    std::ranges::move(arrays.values, std::back_inserter(all.values));
  }
  const std::string& label = prepare(statement + " SELECT FROM fenced", all, parameters.size());
  warning_.reset();
  const result_ptr result{run_prepared(label, all)};
  try {
    check(result.get());
  } catch (const storage_error& failure) {
    // A server that reports a plain error has rolled back. One that has gone away may have committed first.
    const char* severity = PQresultErrorField(result.get(), PG_DIAG_SEVERITY_NONLOCALIZED);
    if (severity != nullptr && std::string_view{severity} == "ERROR") throw;
    throw sql::in_doubt{failure.what()};
  }
  check_confirmed();
  return PQntuples(result.get()) > 0;
}

/// A commit whose wait for the standby is cancelled succeeds, with no more than a warning.
void session::check_confirmed() const {
  if (warning_) throw sql::in_doubt{*warning_};
}

std::unique_ptr<sql::row_source> session::start(std::string_view statement,
                                                std::span<const sql::cell> parameters) {
  return call(statement, as_parameters(parameters));
}

std::unique_ptr<sql::row_source> session::start_for(std::string_view statement, const sql::table& given) {
  return call(statement, as_arrays(given));
}

bool session::try_begin_writing(purpose mode) {
  // The last time-out is for when the others may not end this connection, because theirs have another role.
  const std::string script = fmt::format(
      "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = {}; SELECT pg_advisory_xact_lock({}); "
      "{} SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = {}",
      lock_wait.count(), writers_lock, mode == purpose::claim ? "LOCK fence IN EXCLUSIVE MODE;" : "",
      5 * options_.silence.count());
  const result_ptr result{PQexec(link_.get(), script.c_str())};
  if (PQresultStatus(result.get()) == PGRES_COMMAND_OK) return true;
  roll_back();
  const char* state = PQresultErrorField(result.get(), PG_DIAG_SQLSTATE);
  if (state == nullptr || state != lock_not_available) check(result.get());
  return false;
}

void session::begin(purpose mode) {
  stay_connected();
  if (mode == purpose::snapshot) send("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
  for (int attempts = 1; mode != purpose::snapshot && !try_begin_writing(mode); ++attempts) {
    if (attempts == lock_attempts_max) throw storage_error{"another writer has kept the ledger locked"};
    if (const auto ended = value<std::string>(end_silent_writer, writers_lock, options_.silence.count())) {
      spdlog::warn("ended the connection of {:?}, which fell silent in the middle of a commit", *ended);
    }
  }
  is_in_transaction_ = true;
}

void session::commit() {
  warning_.reset();
  try {
    send("COMMIT");
  } catch (const storage_error& failure) {
    throw sql::in_doubt{failure.what()};
  }
  check_confirmed();
}

void session::roll_back() noexcept {
  is_in_transaction_ = false;
  const PGTransactionStatusType status = PQtransactionStatus(link_.get());
  if (status == PQTRANS_INTRANS || status == PQTRANS_INERROR) PQclear(PQexec(link_.get(), "ROLLBACK"));
}

int session::schema_version() {
  // By the catalogue itself, since a session's cache of names may not yet have a table that was just made.
  if (!value<bool>("SELECT true FROM pg_tables WHERE schemaname = current_schema() AND tablename = "
                   "'holdfast_schema'")) {
    const auto elsewhere = value<std::string>(find_stranded_ledger);
    if (!elsewhere) return 0;
    throw storage_error{fmt::format(
        "the schema {:?} has a ledger, but is not on the search path; name it, or another for a new "
        "ledger, with options=-csearch_path%3DSCHEMA in the URL",
        *elsewhere)};
  }
  return value<int>("SELECT max(version) FROM holdfast_schema").value_or(0);
}

void session::set_schema_version(int version) {
  execute(
      fmt::format("CREATE TABLE IF NOT EXISTS holdfast_schema (version INTEGER PRIMARY KEY);"
                  "INSERT INTO holdfast_schema VALUES ({}) ON CONFLICT DO NOTHING",
                  version));
}

std::optional<instant> session::server_time() {
  return value<instant>("SELECT CAST(floor(extract(epoch FROM clock_timestamp()) * 1000) AS bigint)");
}

}  // namespace holdfast::postgres
