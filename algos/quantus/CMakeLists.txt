warpminer_family(quantus
  ALGORITHMS quantus
  SOURCES kernel_model.cpp line.cpp plugin.cpp sponge.cpp weights.cpp
  SIMD simd.cpp
  CUDA searcher.cu TENSOR_CORES
  USES warpminer_primitives)
