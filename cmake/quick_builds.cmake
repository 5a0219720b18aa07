# Shortens the build with precompiled headers, and by compiling each folder of host code as one file. Every kind of build
# does both, so that none can fail where the others did not. -DCMAKE_UNITY_BUILD=OFF makes a small change quicker to try.

function(warpminer_collect_targets folder)
  get_directory_property(found DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  list(APPEND targets ${found})
  foreach(subfolder ${subfolders})
    warpminer_collect_targets(${subfolder})
  endforeach()
  set(targets ${targets} PARENT_SCOPE)
endfunction()

# Reading these takes half the time of a small file.
function(warpminer_precompile target)
  set(headers algorithm array chrono cmath deque filesystem functional map memory mutex optional span stdexcept string
    thread variant vector fmt/core.h ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
  target_link_libraries(${target} PRIVATE fmt::fmt)
endfunction()

# Brings the libraries of WARPMINER_SIMD_FROM up to date, in the build that they belong to.
function(warpminer_borrow_libraries)
  get_property(libraries GLOBAL PROPERTY WARPMINER_BORROWED)
  foreach(library ${libraries})
    get_target_property(file ${library} IMPORTED_LOCATION)
    list(APPEND files ${file})
  endforeach()
  add_custom_target(borrowed_libraries BYPRODUCTS ${files}
    COMMAND ${CMAKE_COMMAND} --build ${WARPMINER_SIMD_FROM} --target ${libraries})
endfunction()

function(warpminer_shorten_build)
  warpminer_collect_targets(${PROJECT_SOURCE_DIR})
  if(WARPMINER_SIMD_FROM)
    warpminer_borrow_libraries()
  endif()
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(library_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
  warpminer_precompile(library_headers)

  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(type MATCHES "UTILITY|INTERFACE")
      continue()
    endif()
    get_target_property(options ${target} COMPILE_OPTIONS)
    get_target_property(sources ${target} SOURCES)
    get_target_property(folder ${target} SOURCE_DIR)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    if(options MATCHES -fno-sanitize=all)
      # With equal commands in both sanitizer builds, ccache compiles the hashes once.
      list(FILTER options EXCLUDE REGEX ^-fsanitize=)
      set_target_properties(${target} PROPERTIES COMPILE_OPTIONS "${options}")
    endif()
    set(host_sources ${sources})
    list(FILTER host_sources INCLUDE REGEX "\\.cpp$")
    list(LENGTH host_sources count)
    # The IOTA libraries take single objects from these folders, and so need none of the miner's libraries.
    if(count GREATER 1 AND NOT folder MATCHES "^(base|cuda|algos|algos/curl)$" AND NOT DEFINED CMAKE_UNITY_BUILD)
      set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
      file(GLOB kernels ${PROJECT_SOURCE_DIR}/${folder}/*.cu)
      set_property(SOURCE ${kernels} TARGET_DIRECTORY ${target} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
      # g++ takes the included sources for headers.
      target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
    endif()
    # Only what the fuzzers feed guides them: this makes code several times slower.
    if(WARPMINER_FUZZ AND folder MATCHES "^(base|algos$|stratum|config|src/api|tests/fuzz)" AND NOT folder MATCHES policy)
      target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table,indirect-calls,trace-cmp)
    endif()
    # Precompiled headers suit only the flags that they were made with, which are a hash's in a release build.
    if(type STREQUAL STATIC_LIBRARY AND count GREATER 0 AND NOT sources MATCHES "\\.c(;|$)"
        AND (NOT options MATCHES -O2 OR (CMAKE_BUILD_TYPE STREQUAL Release AND NOT WARPMINER_SANITIZE)))
      target_precompile_headers(${target} REUSE_FROM library_headers)
    endif()
  endforeach()
endfunction()

cmake_language(DEFER CALL warpminer_shorten_build)
