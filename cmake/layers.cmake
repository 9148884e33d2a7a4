set(CMAKE_CXX_EXTENSIONS OFF)

# The compiler settings of every target in this project.
function(holdfast_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Designated initialisers leave fields at their defaults on purpose.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    $<$<BOOL:${HOLDFAST_STRICT}>:-Werror>)
  # GCC 12 raises these falsely inside std::optional and Boost's small_vector. clang-tidy and ASan cover them.
  target_compile_options(${target} PRIVATE
    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-stringop-overread -Wno-restrict>)
  # In a unity build GCC takes every source file for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  # Clang raises these for GCC 12's std::stable_sort and Catch2's __COUNTER__. Not every version knows both.
  target_compile_options(${target} PRIVATE
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations -Wno-c2y-extensions -Wno-unknown-warning-option>)
  if(HOLDFAST_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers} -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
    target_link_options(${target} PRIVATE ${sanitizers})
  endif()
  if(HOLDFAST_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
endfunction()

# Declares the current folder as the library holdfast_NAME.
#
# Its headers appear as "holdfast/NAME/..." only to targets that link it, so a layer that reaches
# past the layers it USES does not compile.
function(holdfast_layer name)
  cmake_parse_arguments(layer "" "" "SOURCES;USES;PRIVATE" ${ARGN})
  set(include_root ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${include_root}/holdfast)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/holdfast/${name} SYMBOLIC)

  add_library(holdfast_${name} STATIC ${layer_SOURCES})
  target_include_directories(holdfast_${name} PUBLIC $<BUILD_INTERFACE:${include_root}>)
  set_target_properties(holdfast_${name} PROPERTIES EXPORT_NAME ${name})
  target_link_libraries(holdfast_${name} PUBLIC ${layer_USES} PRIVATE ${layer_PRIVATE})
  holdfast_compile_options(holdfast_${name})
endfunction()
