warpminer_family(gost
  ALGORITHMS gostcoin gostd
  SOURCES plugins.cpp
  CUDA kernel.cu
  USES warpminer_primitives)
