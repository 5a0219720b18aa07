# Shortens the sanitizer builds, which scripts/test makes with Clang, and prepares the AddressSanitizer one for fuzzing.
if(NOT WARPMINER_SANITIZE OR NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  return()
endif()

if(WARPMINER_SANITIZE MATCHES address)
  set(WARPMINER_FUZZ ON)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

function(warpminer_collect_targets folder)
  get_directory_property(found DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  list(APPEND targets ${found})
  foreach(subfolder ${subfolders})
    warpminer_collect_targets(${subfolder})
  endforeach()
  set(targets ${targets} PARENT_SCOPE)
endfunction()

function(warpminer_shorten_build)
  warpminer_collect_targets(${PROJECT_SOURCE_DIR})

  # Reading these takes half the time of an unoptimised file. The other builds, without them, check the includes.
  set(common algorithm array chrono cmath deque functional map memory mutex optional span stdexcept string thread
    variant vector fmt/core.h)
  list(TRANSFORM common REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(library_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
  target_precompile_headers(library_headers PRIVATE ${common})

  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    get_target_property(options ${target} COMPILE_OPTIONS)
    get_target_property(sources ${target} SOURCES)
    if(options MATCHES -fno-sanitize=all)
      # With equal commands in both builds, ccache compiles the hashes once.
      list(FILTER options EXCLUDE REGEX ^-fsanitize=)
      set_target_properties(${target} PROPERTIES COMPILE_OPTIONS "${options}")
    elseif(type STREQUAL STATIC_LIBRARY AND NOT options MATCHES "-O[1-3]|-m[as]" AND NOT sources MATCHES "\\.c(;|$)")
      target_precompile_headers(${target} REUSE_FROM library_headers)
    endif()
  endforeach()
endfunction()

cmake_language(DEFER CALL warpminer_shorten_build)
