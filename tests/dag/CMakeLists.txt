# FishHash, KarlsenHash and Octopus. The dataset that they share with Ethash is tested with that.
warpminer_test(dag
  SOURCES hashes_test.cpp ../ethash/cases.cpp ../algos/vectors.cpp
  USES warpminer_registry warpminer_cuda
  EXCLUDE "Real/*")

# A cache takes seconds, all of them in hashing code that is built without sanitizers.
if(NOT WARPMINER_SANITIZE)
  warpminer_test_run(dag_vectors dag_test "Real/*:-*Exhaustive*")
  warpminer_test_run(dag_scans dag_test "Real/*Exhaustive*" slow)
endif()

if(WARPMINER_CUDA)
  target_sources(dag_test PRIVATE products.cu)
  foreach(algorithm fishhash karlsenhashv2 octopus)
    warpminer_gpu_test_run(dag_gpu_${algorithm} dag_test "Gpu*/${algorithm}:Gpu*.*_${algorithm}" ${algorithm})
  endforeach()
endif()
