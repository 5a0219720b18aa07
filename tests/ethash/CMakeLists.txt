warpminer_test(ethash
  SOURCES cases.cpp epochs_test.cpp reference_test.cpp ../algos/vectors.cpp
  USES warpminer_registry
  EXCLUDE "Family/*")

# A cache takes seconds, all of them in hashing code that is built without sanitizers.
if(NOT WARPMINER_SANITIZE)
  warpminer_test_run(ethash_vectors ethash_test "Family/*:-*Late*")
  warpminer_test_run(ethash_late_vectors ethash_test "Family/*Late*" slow)
endif()

if(WARPMINER_CUDA)
  target_sources(ethash_test PRIVATE dataset_test.cpp searchers_test.cpp splice_test.cpp)
  target_link_libraries(ethash_test PRIVATE warpminer_cuda_pipeline)
  target_compile_definitions(ethash_test PRIVATE PTXAS="${CUDAToolkit_BIN_DIR}/ptxas")

  # Apart, so that a card with the memory for it can run them side by side.
  set(algorithms etchash ethash evrprogpow firopow kawpow meowpow meraki progpowz)
  foreach(algorithm ${algorithms})
    warpminer_gpu_test_run(ethash_gpu_${algorithm} ethash_test "Gpu*/${algorithm}" ${algorithm})
  endforeach()
  set_tests_properties(ethash_gpu_firopow ethash_gpu_kawpow ethash_gpu_meowpow PROPERTIES COST 40)
  warpminer_gpu_test_run(ethash_gpu_dataset ethash_test "GpuDataset.*" ${algorithms})
endif()
