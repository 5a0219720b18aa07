warpminer_test(sum GPU SOURCES sum_test.cpp USES warpminer_sum LABELS threads)
