warpminer_family(sha256
  ALGORITHMS sha256csm sha256d sha256q sha256t sha512256d
  SOURCES plugin.cpp
  SIMD simd.cpp
  CUDA searcher.cu
  USES warpminer_primitives)
