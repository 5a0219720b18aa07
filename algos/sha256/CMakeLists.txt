warpminer_family(sha256
  ALGORITHMS sha256d
  SOURCES plugin.cpp
  SIMD simd.cpp
  CUDA searcher.cu
  USES warpminer_primitives)
