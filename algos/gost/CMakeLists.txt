warpminer_family(gost
  ALGORITHMS gostcoin gostd
  SOURCES plugins.cpp
  CUDA kernel.cu NEEDS_SM_70
  USES warpminer_primitives)
