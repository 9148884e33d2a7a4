# What the actors see: the interfaces, the filter that they hand over, and the encoding of a record.
holdfast_layer(persistence
  SOURCES journal/record_codec.cpp key_filter.cpp membership.cpp
  USES holdfast_domain)
target_include_directories(holdfast_persistence SYSTEM PUBLIC $<BUILD_INTERFACE:${PROTOZERO_INCLUDE_DIR}>)

add_library(holdfast_storage STATIC
  data_folder.cpp file_lock.cpp relocation.cpp
  index/derived_file.cpp index/journal_index.cpp index/level_map.cpp index/level_sums.cpp index/pages.cpp
  index/run_set.cpp index/shared_index.cpp index/tail.cpp
  journal/effects_codec.cpp journal/entry_codec.cpp journal/journal_fold.cpp journal/journal_page.cpp
  journal/movement_reader.cpp journal/paginate.cpp
  postgres/binary_format.cpp postgres/dialect.cpp postgres/session.cpp
  sql/audit.cpp sql/availability_changes.cpp sql/checkpoint.cpp sql/definition_tables.cpp sql/event_reader.cpp
  sql/indexed_journal.cpp sql/journal.cpp sql/physical_moves.cpp sql/queue_tables.cpp
  sql/reconciliation_tables.cpp sql/released_details.cpp sql/schema.cpp sql/schema_1.cpp sql/schema_2.cpp
  sql/searches.cpp sql/shortfalls.cpp sql/sql_ledger.cpp sql/sql_lookup.cpp sql/sql_reader.cpp sql/sql_roster.cpp
  sql/sql_upkeep.cpp sql/stock_calls_reader.cpp sql/stock_reader.cpp sql/stock_tables.cpp sql/subscriber_table.cpp
  sql/archive_tables.cpp sql/balances.cpp sql/thinning.cpp
  sqlite/database.cpp sqlite/ledger_file.cpp sqlite/log_copier.cpp)
target_link_libraries(holdfast_storage
  PUBLIC holdfast_persistence
  PRIVATE Boost::json PostgreSQL::PostgreSQL SQLite::SQLite3 spdlog::spdlog)
holdfast_compile_options(holdfast_storage)
