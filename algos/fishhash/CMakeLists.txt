warpminer_family(fishhash
  ALGORITHMS fishhash karlsenhashv2
  SOURCES fishhash.cpp
  CUDA kernel.cu
  USES warpminer_dag)
