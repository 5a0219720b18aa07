# Ethash's cache and dataset, which ProgPoW, FishHash and Octopus use too.
warpminer_family(dag
  SOURCES cache.cpp
  CUDA build_kernel.cu checked_table.cpp device_dataset.cpp pipeline.cpp
  USES warpminer_primitives)
