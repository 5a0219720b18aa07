warpminer_family(verthash
  ALGORITHMS verthash
  SOURCES data_file.cpp plugin.cpp
  SIMD simd.cpp
  CUDA kernel.cu
  USES warpminer_dag)
