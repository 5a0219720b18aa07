warpminer_test(checked_tables
  SOURCES autolykos_test.cpp verthash_test.cpp
  USES warpminer_registry
  EXCLUDE "VertcoinsFile.*")

# It takes seconds and 1.2 GB, all in hashing code that is built without sanitizers.
if(NOT WARPMINER_SANITIZE)
  warpminer_test_run(checked_tables_file checked_tables_test "VertcoinsFile.*")
endif()

if(WARPMINER_CUDA)
  target_link_libraries(checked_tables_test PRIVATE warpminer_cuda_pipeline)
  warpminer_gpu_test_run(checked_tables_gpu_autolykos2 checked_tables_test "GpuAutolykos.*" autolykos2)
  warpminer_gpu_test_run(checked_tables_gpu_verthash checked_tables_test "GpuVerthash.*" verthash)
endif()
