warpminer_add_subfolders(${CMAKE_CURRENT_SOURCE_DIR})

add_executable(warpminer main.cpp)
set_target_properties(warpminer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(warpminer PRIVATE warpminer_commands warpminer_registry)
