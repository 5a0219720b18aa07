warpminer_family(m7
  ALGORITHMS m7
  SOURCES factors.cpp plugin.cpp
  CUDA kernel.cu
  USES warpminer_primitives)
