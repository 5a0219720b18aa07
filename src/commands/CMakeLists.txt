file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpminer_library(commands SOURCES ${sources} USES
  warpminer_api
  warpminer_demo
  warpminer_engine
  warpminer_iota_api
  warpminer_sum
)
set_source_files_properties(program.cpp PROPERTIES COMPILE_DEFINITIONS WARPMINER_VERSION="${PROJECT_VERSION}")
