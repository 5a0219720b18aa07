option(WARPMINER_DCURL_EARLY "Give libdcurl.so dcurl's interface of early 2018, with two arguments to dcurl_entry" OFF)

# The entry points that every interface of dcurl comes with. As objects, since nothing refers to them.
add_library(warpminer_iota_entries OBJECT ccurl.cpp session.cpp)
target_link_libraries(warpminer_iota_entries PUBLIC warpminer_iota)
target_include_directories(warpminer_iota_entries PUBLIC ${PROJECT_SOURCE_DIR})

add_library(warpminer_own_fmt OBJECT own_fmt.cpp)
target_link_libraries(warpminer_own_fmt PRIVATE fmt::fmt)
target_compile_options(warpminer_own_fmt PRIVATE -fno-inline)

# Only the JDK's headers are needed. FindJNI looks for them in a list of folders that misses newer JDKs.
find_package(Java QUIET COMPONENTS Development)
if(Java_FOUND)
  file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
  get_filename_component(jni_headers ${javac}/../../include ABSOLUTE)
  target_sources(warpminer_iota_entries PRIVATE jni.cpp)
  target_include_directories(warpminer_iota_entries SYSTEM PRIVATE ${jni_headers} ${jni_headers}/linux)
  message(STATUS "JNI entry points in libdcurl.so: ON")
else()
  message(STATUS "JNI entry points in libdcurl.so: OFF, as no JDK was found")
endif()

# warpminer_iota_library(NAME INTERFACE) makes libNAME.so, with dcurl's `last` or `early` interface.
function(warpminer_iota_library name interface)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  add_library(${name} SHARED ${here}/${interface}/dcurl.cpp)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${here};${here}/${interface}>")
  target_link_libraries(${name} PRIVATE warpminer_iota_entries warpminer_own_fmt)
  # nodelete: its threads outlive a dlclose() that comes without dcurl_destroy().
  target_link_options(${name} PRIVATE LINKER:--version-script=${here}/exports.map,--as-needed,-z,nodelete)
  set_target_properties(${name} PROPERTIES
    LINK_DEPENDS ${here}/exports.map LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endfunction()

set(interface last)
if(WARPMINER_DCURL_EARLY)
  set(interface early)
endif()
warpminer_iota_library(dcurl ${interface})
warpminer_iota_library(ccurl ${interface})

include(GNUInstallDirs)
install(TARGETS dcurl ccurl EXPORT iota_libraries LIBRARY COMPONENT iota INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${interface}/dcurl.h ccurl.h TYPE INCLUDE COMPONENT iota)
