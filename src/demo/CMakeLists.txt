warpminer_library(demo SOURCES demo_chain.cpp demo_miner.cpp demo_pool.cpp difficulty_tuner.cpp
  USES warpminer_stratum warpminer_server)
