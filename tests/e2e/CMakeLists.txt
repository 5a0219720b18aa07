find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
add_subdirectory(simulated)

# Each test_NAME.py is the test e2e_NAME. A line "# ctest labels: A B" in it adds labels.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  get_filename_component(module ${script} NAME_WE)
  string(REGEX REPLACE "^test_" "e2e_" name ${module})
  file(STRINGS ${script} labels REGEX "^# ctest labels: ")
  string(REPLACE "# ctest labels: " "" labels "${labels}")
  string(REPLACE " " ";" labels "e2e ${labels}")
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${module})
  set_tests_properties(${name} PROPERTIES
    LABELS "${labels}" ENVIRONMENT WARPMINER_BUILD=${PROJECT_BINARY_DIR} SKIP_RETURN_CODE 77 TIMEOUT 900)
endforeach()
set_tests_properties(e2e_self_test_gpu PROPERTIES COST 100) # the longest starts first
