include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The program, which is also what the .deb holds.
install(TARGETS holdfast COMPONENT program)
install(FILES holdfast.bash RENAME holdfast DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
  COMPONENT program)

# As Debian's policy asks: compressed to the utmost, and with no time in the file.
function(holdfast_install_compressed file destination)
  configure_file(${file} ${file} @ONLY)
  execute_process(COMMAND gzip -9 --no-name --force --keep ${CMAKE_CURRENT_BINARY_DIR}/${file}
    COMMAND_ERROR_IS_FATAL ANY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file}.gz DESTINATION ${destination} COMPONENT program)
endfunction()
holdfast_install_compressed(holdfast.1 ${CMAKE_INSTALL_MANDIR}/man1)
holdfast_install_compressed(changelog ${CMAKE_INSTALL_DOCDIR})

install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install(DIRECTORY ../docs ../config DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program
  FILES_MATCHING REGEX "[.](md|png|svg|toml|yml)$")
install(PROGRAMS ../scripts/make-certificates DESTINATION ${CMAKE_INSTALL_DATADIR}/holdfast COMPONENT program)

# Only for the .deb, since they lie outside any prefix.
install(FILES holdfast.service DESTINATION /lib/systemd/system COMPONENT service EXCLUDE_FROM_ALL)
install(FILES holdfast.toml DESTINATION /etc/holdfast COMPONENT service EXCLUDE_FROM_ALL)

# The libraries. Users link holdfast::holdfast and holdfast::testing; the rest are what those are made of.
install(
  TARGETS holdfast_library holdfast_testing holdfast_actors holdfast_base holdfast_cluster holdfast_config holdfast_domain
          holdfast_formats holdfast_gateway holdfast_messages holdfast_net holdfast_persistence holdfast_protocols
          holdfast_publisher holdfast_storage
  EXPORT holdfast-targets COMPONENT library
  ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/holdfast
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../include/holdfast ${PROJECT_BINARY_DIR}/include/moved/holdfast TYPE INCLUDE COMPONENT library)

# Installs the headers that `file` includes, and those that they do.
function(holdfast_install_headers_of file)
  file(STRINGS ${file} includes REGEX "^#include \"holdfast/.+/")
  list(TRANSFORM includes REPLACE "^#include \"holdfast/(.*)\"$" "\\1")
  foreach(header IN LISTS includes)
    get_property(installed GLOBAL PROPERTY holdfast_public_headers)
    if(NOT header IN_LIST installed)
      set_property(GLOBAL APPEND PROPERTY holdfast_public_headers ${header})
      cmake_path(GET header PARENT_PATH layer)
      install(FILES ../${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/holdfast/${layer} COMPONENT library)
      holdfast_install_headers_of(${PROJECT_SOURCE_DIR}/${header})
    endif()
  endforeach()
endfunction()
holdfast_install_headers_of(${PROJECT_SOURCE_DIR}/include/holdfast/holdfast.hpp)
holdfast_install_headers_of(${PROJECT_SOURCE_DIR}/include/holdfast/testing.hpp)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/holdfast)
install(EXPORT holdfast-targets NAMESPACE holdfast:: DESTINATION ${package_folder} COMPONENT library)
write_basic_package_version_file(holdfast-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES holdfast-config.cmake ../cmake/dependencies.cmake ${CMAKE_CURRENT_BINARY_DIR}/holdfast-config-version.cmake
  DESTINATION ${package_folder} COMPONENT library)

set(CPACK_GENERATOR DEB)
# Debian requires an address. The project has none yet, so this one is of a domain kept for examples.
set(CPACK_PACKAGE_CONTACT "The Holdfast project <maintainers@holdfast.example>")
# Debian's summary has no article.
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "inventory reservation server")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL program service)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Holds a shop's stock for carts and orders, and answers from a SQL ledger.")
set(CPACK_DEBIAN_PACKAGE_DEPENDS adduser)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA debian/*)
include(CPack)
