warpminer_family(m7
  ALGORITHMS m7
  SOURCES factors.cpp plugin.cpp
  CUDA kernel.cu NEEDS_SM_70
  USES warpminer_primitives)
