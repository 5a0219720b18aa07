warpminer_family(bmw
  ALGORITHMS bmw bmw512
  SOURCES plugins.cpp
  SIMD simd.cpp
  CUDA searchers.cu
  USES warpminer_primitives)
