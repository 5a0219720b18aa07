warpminer_family(octopus
  ALGORITHMS octopus
  SOURCES octopus.cpp
  CUDA kernel.cu
  USES warpminer_dag)
