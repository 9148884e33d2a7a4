# What the actors see: the interfaces, and the filter that they hand over.
holdfast_layer(persistence
  SOURCES key_filter.cpp
  USES holdfast_domain)

add_library(holdfast_sqlite STATIC
  record_codec.cpp
  index/journal_index.cpp index/level_map.cpp index/pages.cpp index/run_set.cpp index/tail.cpp
  sqlite/audit.cpp sqlite/data_folder.cpp sqlite/database.cpp sqlite/journal_table.cpp
  sqlite/reconciliation_tables.cpp sqlite/sale_tables.cpp sqlite/schema.cpp sqlite/sqlite_ledger.cpp
  sqlite/sqlite_reader.cpp sqlite/stock_tables.cpp sqlite/tenure_tables.cpp)
target_include_directories(holdfast_sqlite SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(holdfast_sqlite PUBLIC holdfast_persistence PRIVATE SQLite::SQLite3 spdlog::spdlog)
holdfast_compile_options(holdfast_sqlite)
