# What the actors see: the interfaces, and the filter that they hand over.
holdfast_layer(persistence
  SOURCES key_filter.cpp membership.cpp
  USES holdfast_domain)

add_library(holdfast_storage STATIC
  data_folder.cpp file_lock.cpp record_codec.cpp relocation.cpp
  index/journal_index.cpp index/level_map.cpp index/pages.cpp index/run_set.cpp index/tail.cpp
  postgres/binary_format.cpp postgres/dialect.cpp postgres/session.cpp
  sql/indexed_journal.cpp sql/event_reader.cpp sql/searches.cpp sql/subscriber_table.cpp
  sql/audit.cpp sql/journal_table.cpp sql/reconciliation_tables.cpp sql/sale_tables.cpp sql/schema.cpp
  sql/sql_ledger.cpp sql/sql_reader.cpp sql/sql_roster.cpp sql/stock_cache.cpp sql/stock_tables.cpp
  sql/tenure_tables.cpp
  sqlite/checkpointer.cpp sqlite/database.cpp sqlite/ledger_file.cpp)
target_include_directories(holdfast_storage SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(holdfast_storage
  PUBLIC holdfast_persistence
  PRIVATE PostgreSQL::PostgreSQL SQLite::SQLite3 spdlog::spdlog)
holdfast_compile_options(holdfast_storage)
