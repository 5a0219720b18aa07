warpminer_family(keccak
  ALGORITHMS keccak keccakc sha3d sha3t
  SOURCES plugins.cpp
  SIMD simd.cpp
  CUDA searchers.cu
  USES warpminer_primitives)
