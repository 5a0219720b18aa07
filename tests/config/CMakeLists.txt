warpminer_test(config SOURCES config_test.cpp USES warpminer_config)
