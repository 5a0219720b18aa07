file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpminer_library(config SOURCES ${sources} USES warpminer_stratum)
