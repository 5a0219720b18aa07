warpminer_library(iota SOURCES attach.cpp cpu_threads.cpp scheduler.cpp transaction.cpp
  USES warpminer_curl warpminer_cuda warpminer_worker)
warpminer_library(iota_api SOURCES node_api.cpp USES warpminer_iota warpminer_log warpminer_server)
add_subdirectory(library)
