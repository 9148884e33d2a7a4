# libcsv ships no CMake package.
find_library(CSV_LIBRARY csv REQUIRED)

target_sources(holdfast_cli PRIVATE
  cells.cpp csv_reader.cpp csv_writer.cpp export.cpp findings.cpp headers.cpp import.cpp layout.cpp
  patient_client.cpp quantity.cpp row_reader.cpp send_counts.cpp sheet_commands.cpp stock_sheet.cpp
  terminal.cpp text_file.cpp)
target_link_libraries(holdfast_cli PRIVATE CLI11::CLI11 ${CSV_LIBRARY})
