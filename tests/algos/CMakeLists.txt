warpminer_test(algos
  SOURCES chains_test.cpp limits_test.cpp references_test.cpp searchers_test.cpp variant_tuner_test.cpp vectors.cpp
  USES warpminer_registry warpminer_cuda
  EXCLUDE "*Exhaustive*:CpuChains/*")

# On a card these mostly wait for the CPU, so they are dealt out to runs that go side by side.
function(warpminer_deal_out name filter runs)
  foreach(run RANGE 1 ${runs})
    math(EXPR index "${run} - 1")
    warpminer_gpu_test_run(${name}_${run} algos_test ${filter} any)
    set_property(TEST ${name}_${run} APPEND PROPERTY ENVIRONMENT GTEST_TOTAL_SHARDS=${runs} GTEST_SHARD_INDEX=${index})
  endforeach()
endfunction()
warpminer_deal_out(algos_gpu "Gpu*:-GpuChains/*" 4)
warpminer_deal_out(algos_gpu_chains "GpuChains/*" 2)

# The scans take minutes, nearly all of them in hashing code that is built without sanitizers.
if(NOT WARPMINER_SANITIZE)
  warpminer_test_run(algos_scans algos_test "Cpu/*Exhaustive*:-*SSE2")
  warpminer_test_run(algos_chains algos_test "CpuChains/*")
  warpminer_test_run(algos_scans_sse2 algos_test "Cpu/*Exhaustive*SSE2" slow)
  set_tests_properties(algos_scans PROPERTIES COST 100)

  get_property(objects GLOBAL PROPERTY WARPMINER_SIMD_OBJECTS)
  add_test(NAME algos_simd_symbols COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-simd-symbols ${objects} COMMAND_EXPAND_LISTS)
endif()
