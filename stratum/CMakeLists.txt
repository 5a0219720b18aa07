file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
warpminer_library(stratum SOURCES ${sources} USES warpminer_algos)
target_link_libraries(warpminer_stratum PRIVATE CURL::libcurl)
set_source_files_properties(session.cpp PROPERTIES COMPILE_DEFINITIONS WARPMINER_VERSION="${PROJECT_VERSION}")
