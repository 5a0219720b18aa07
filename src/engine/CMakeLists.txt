# status.hpp alone, for the console and the APIs.
add_library(warpminer_status INTERFACE)
target_link_libraries(warpminer_status INTERFACE warpminer_cuda warpminer_stratum warpminer_worker)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpminer_library(engine SOURCES ${sources}
  USES warpminer_status warpminer_config warpminer_log warpminer_sensors Threads::Threads)
