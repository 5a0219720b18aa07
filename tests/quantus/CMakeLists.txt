warpminer_test(quantus SOURCES vectors_test.cpp ../algos/vectors.cpp USES warpminer_registry)
