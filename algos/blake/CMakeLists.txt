warpminer_family(blake
  ALGORITHMS blake blakecoin
  SOURCES plugins.cpp
  SIMD simd.cpp
  CUDA searchers.cu
  USES warpminer_primitives)
