find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC GTest::gtest)

# The precompiled headers of every test program. Their flags must be equal, so this is a program too.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(test_headers ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_compile_options(test_headers PRIVATE -O0)
target_link_libraries(test_headers PRIVATE test_main rapidcheck)
warpminer_precompile(test_headers gtest/gtest.h rapidcheck.h)

set(WARPMINER_LEFT_OUT "" CACHE STRING "Test programs that this build neither makes nor runs, as config_test")

# What the tests labelled `threads` need.
add_custom_target(threaded_tests)
add_dependencies(threaded_tests warpminer warpminer-simulated)

# Runs the tests of `program` that match `filter`, from the root of the repository, where they find tests/data.
function(warpminer_test_run name program filter)
  add_test(NAME ${name} COMMAND ${program} --gtest_brief=1 --gtest_filter=${filter}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS "${ARGN}" ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 900)
  if(program IN_LIST WARPMINER_LEFT_OUT)
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

# The same for tests that need a card. `scripts/gpu-check ALGORITHM` runs them if that is among the further arguments.
function(warpminer_gpu_test_run name program filter)
  list(TRANSFORM ARGN PREPEND checks: OUTPUT_VARIABLE checks)
  warpminer_test_run(${name} ${program} ${filter} gpu ${checks})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# warpminer_test(NAME [GPU] SOURCES file... [USES target...] [LABELS label...] [EXCLUDE filter] [CHECKS name...]) makes
# the GoogleTest program NAME_test. With GPU, its suites whose names start with Gpu run apart, as NAME_gpu, which
# checks the algorithms that CHECKS names, or `any`.
function(warpminer_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GPU" "EXCLUDE" "SOURCES;USES;LABELS;CHECKS")
  add_executable(${name}_test ${arg_SOURCES})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(${name}_test IN_LIST WARPMINER_LEFT_OUT)
    set_target_properties(${name}_test PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
  # Optimising a test takes longer than running it.
  target_compile_options(${name}_test PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  target_link_libraries(${name}_test PRIVATE ${arg_USES} test_main rapidcheck)
  target_precompile_headers(${name}_test REUSE_FROM test_headers)
  warpminer_test_run(${name} ${name}_test "-Gpu*:${arg_EXCLUDE}" ${arg_LABELS})
  if(threads IN_LIST arg_LABELS)
    add_dependencies(threaded_tests ${name}_test)
  endif()
  if(arg_GPU)
    warpminer_gpu_test_run(${name}_gpu ${name}_test "Gpu*" ${arg_CHECKS})
  endif()
endfunction()

warpminer_add_subfolders(${CMAKE_CURRENT_SOURCE_DIR})
