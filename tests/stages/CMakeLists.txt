warpminer_test(stages SOURCES stages_test.cpp USES warpminer_stages)
