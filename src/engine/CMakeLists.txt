# status.hpp alone, for the console and the APIs.
add_library(warpminer_status INTERFACE)
target_link_libraries(warpminer_status INTERFACE warpminer_cuda warpminer_stratum warpminer_worker)
