warpminer_library(sum
  SOURCES backends.cpp crew.cpp digest_list.cpp file_hasher.cpp input.cpp pass.cpp progress_bar.cpp
  USES warpminer_keccak_tree warpminer_cuda Threads::Threads)
