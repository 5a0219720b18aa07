warpminer_test(engine SOURCES engine_test.cpp USES warpminer_engine warpminer_registry)
