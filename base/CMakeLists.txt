file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpminer_library(base SOURCES ${sources} USES fmt::fmt PkgConfig::jansson Threads::Threads)
