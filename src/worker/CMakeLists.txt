# It links no registry, so that a library with a single algorithm can run the same loop.
warpminer_library(worker SOURCES batch_loop.cpp batch_sizer.cpp known_answer.cpp USES warpminer_algos)
