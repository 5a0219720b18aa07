file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpminer_library(stratum SOURCES ${sources} USES warpminer_algos)
target_link_libraries(warpminer_stratum PRIVATE CURL::libcurl)
target_compile_definitions(warpminer_stratum PRIVATE WARPMINER_VERSION="${PROJECT_VERSION}")
