# The program is linked to this library under NVML's name, so that dlopen() finds it and never the real one.
add_library(fake_nvml SHARED cards.cpp fake_nvml.cpp)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1 CXX_VISIBILITY_PRESET default)
target_link_libraries(fake_nvml PUBLIC warpminer_base)
# NVML is C, whose types match by layout. This check would compare their C++ names, which each side chooses for itself.
target_compile_options(fake_nvml PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)

# A driver that tells its version and can do nothing else, for LD_LIBRARY_PATH.
add_library(old_driver SHARED old_driver.cpp)
set_target_properties(old_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/old_driver)

add_executable(warpminer-simulated main.cpp searcher.cpp toy.cpp toy_dataset.cpp)
set_target_properties(warpminer-simulated PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(warpminer-simulated PRIVATE warpminer_commands warpminer_registry fake_nvml)
