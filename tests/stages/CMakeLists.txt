warpminer_test(stages GPU SOURCES forms_test.cpp stages_test.cpp USES warpminer_stages warpminer_cuda CHECKS any)
if(WARPMINER_CUDA)
  target_sources(stages_test PRIVATE cuda_test.cpp)
endif()
