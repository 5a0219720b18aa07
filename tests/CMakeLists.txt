find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# warpminer_test(NAME SOURCES file... [USES target...] [LABELS label...]) makes the GoogleTest program NAME_test.
function(warpminer_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LABELS")
  add_executable(${name}_test ${arg_SOURCES})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
  # Optimising a test takes longer than running it.
  target_compile_options(${name}_test PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  target_link_libraries(${name}_test PRIVATE ${arg_USES} GTest::gtest_main rapidcheck)
  # Tests run from the root of the repository, where they find tests/data.
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 600)
endfunction()

warpminer_add_subfolders(${CMAKE_CURRENT_SOURCE_DIR})
