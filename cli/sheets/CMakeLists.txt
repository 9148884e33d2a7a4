find_package(EXPAT REQUIRED)
# These ship no usable CMake package.
find_library(CSV_LIBRARY csv REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)

# From a file to counts. It needs no node.
add_library(holdfast_sheets STATIC
  cells.cpp csv_reader.cpp findings.cpp header_candidate.cpp headers.cpp layout.cpp number_format.cpp quantity.cpp
  repeats.cpp row_reader.cpp shop_exports.cpp stock_sheet.cpp terminal.cpp text_file.cpp workbook.cpp worksheet.cpp
  xml_archive.cpp)
target_include_directories(holdfast_sheets PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/../include)
target_link_libraries(holdfast_sheets PUBLIC holdfast_domain ${CSV_LIBRARY} PRIVATE EXPAT::EXPAT ${ZIP_LIBRARY})
set_target_properties(holdfast_sheets PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
holdfast_compile_options(holdfast_sheets)

target_sources(holdfast_cli PRIVATE
  csv_writer.cpp export.cpp import.cpp movement_history.cpp patient_client.cpp send_counts.cpp sheet_commands.cpp)
target_link_libraries(holdfast_cli PUBLIC holdfast_sheets PRIVATE CLI11::CLI11)
