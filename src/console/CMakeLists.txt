warpminer_library(log SOURCES log.cpp rate.cpp rotating_file.cpp USES warpminer_base)
