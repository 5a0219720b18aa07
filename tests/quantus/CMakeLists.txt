warpminer_test(quantus GPU
  SOURCES kernels_test.cpp vectors_test.cpp warp_test.cpp ../algos/vectors.cpp
  USES warpminer_registry warpminer_cuda
  CHECKS quantus)

# Its header hides the one with the card's instructions.
target_include_directories(quantus_test BEFORE PRIVATE model)
