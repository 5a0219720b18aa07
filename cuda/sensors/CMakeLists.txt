warpminer_library(sensors SOURCES nvml_card.cpp USES warpminer_base ${CMAKE_DL_LIBS})
