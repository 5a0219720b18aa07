warpminer_family(scrypt
  ALGORITHMS scrypt
  SOURCES plugin.cpp
  SIMD simd.cpp
  CUDA kernel.cu
  USES warpminer_primitives)
