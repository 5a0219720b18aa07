if(WARPMINER_CUDA)
  add_executable(write_spliced EXCLUDE_FROM_ALL write_spliced.cpp)
  target_link_libraries(write_spliced PRIVATE warpminer_ethash warpminer_cuda_pipeline)
endif()
