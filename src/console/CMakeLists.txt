warpminer_library(log SOURCES background_writer.cpp log.cpp rate.cpp rotating_file.cpp USES warpminer_base)
warpminer_library(table SOURCES table.cpp USES warpminer_log warpminer_status)
