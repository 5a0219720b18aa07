warpminer_test(stratum
  SOURCES dag_coins_test.cpp dag_test.cpp dialect_transcripts_test.cpp ergo_test.cpp http_test.cpp
    quantus_test.cpp servers_test.cpp source_test.cpp
    stratum_test.cpp xelis_test.cpp
  USES warpminer_demo warpminer_policy warpminer_registry
  LABELS threads)
warpminer_test(policy
  SOURCES difficulty_test.cpp failover_test.cpp outbox_test.cpp
  USES warpminer_policy warpminer_registry)
if(WARPMINER_SANITIZE)
  target_compile_definitions(policy_test PRIVATE WARPMINER_SCHEDULES=30)
else()
  target_compile_definitions(policy_test PRIVATE WARPMINER_SCHEDULES=1000)
endif()
