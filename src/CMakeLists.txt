warpminer_add_subfolders(${CMAKE_CURRENT_SOURCE_DIR})
