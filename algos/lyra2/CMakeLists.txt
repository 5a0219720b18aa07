warpminer_family(lyra2
  ALGORITHMS lyra2 allium lyra2v2 lyra2v3 lyra2z
  SOURCES plugins.cpp
  SIMD simd.cpp
  CUDA searchers.cu
  USES warpminer_primitives)
