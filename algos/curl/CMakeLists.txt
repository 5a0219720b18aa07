warpminer_family(curl
  ALGORITHMS curl curl_chrysalis
  SOURCES absorb.cpp plugins.cpp stretch.cpp
  SIMD simd.cpp
  CUDA kernel.cu
  USES warpminer_primitives)
