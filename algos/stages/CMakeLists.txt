# The hashes of the 512-bit chains, and the searchers that run any plan of them.
warpminer_family(stages
  SOURCES cpu_searcher.cpp plan.cpp reference.cpp table_forms.cpp
  SIMD simd.cpp
  CUDA alu_kernels.cu table_kernels.cu pipeline.cpp
  USES warpminer_primitives)
