cmake_minimum_required(VERSION 3.22)
project(warpminer VERSION 0.2.0 LANGUAGES C CXX)

option(WARPMINER_CUDA "Build the CUDA searchers, if nvcc is found" ON)
option(WARPMINER_TESTS "Build the tests and the programs in bench/" OFF)
option(WARPMINER_WERROR "Treat warnings as errors" OFF)
set(WARPMINER_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined")
set(WARPMINER_SIMD_FROM "" CACHE PATH "Another build of this tree, whose SIMD searchers this one takes")

include(cmake/toolchain.cmake)
include(cmake/targets.cmake)
include(cmake/quick_builds.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(CURL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(ncurses REQUIRED IMPORTED_TARGET ncursesw)
# C++ has the feature macros that it asks for already, and naming them again would spoil the precompiled headers.
set_property(TARGET PkgConfig::ncurses PROPERTY INTERFACE_COMPILE_OPTIONS "")
if(fmt_VERSION VERSION_GREATER_EQUAL 12.2)
  # Without this, <fmt/core.h> no longer declares fmt::format.
  target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()

# A folder may include only from those before it.
foreach(folder base cuda algos stratum config src packaging)
  add_subdirectory(${folder})
endforeach()

if(WARPMINER_TESTS)
  enable_testing()
  add_subdirectory(tests)
  warpminer_add_subfolders(bench)
endif()
