warpminer_family(scrypt
  ALGORITHMS neoscrypt scrypt
  SOURCES plugin.cpp
  SIMD simd.cpp
  CUDA kernel.cu neoscrypt_kernel.cu
  USES warpminer_primitives)
