warpminer_test(stages SOURCES forms_test.cpp stages_test.cpp USES warpminer_stages)
