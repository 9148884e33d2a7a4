find_package(ZLIB REQUIRED)

target_sources(holdfast_cli PRIVATE archive_folder.cpp archiver.cpp gzip_file.cpp slice_lines.cpp)
target_link_libraries(holdfast_cli PRIVATE ZLIB::ZLIB)
