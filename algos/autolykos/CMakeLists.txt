warpminer_family(autolykos
  ALGORITHMS autolykos2
  SOURCES plugin.cpp
  CUDA kernels.cu pipeline.cpp
  USES warpminer_dag)
