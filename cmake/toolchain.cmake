# Compilers and the flags that every target shares.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE)
  # Without these, ccache preprocesses each new file a second time, and passes over those with a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>")
# g++ 12 sees overlapping copies in std::string that are not there.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
if(WARPMINER_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()
if(WARPMINER_SANITIZE)
  add_compile_options(-fsanitize=${WARPMINER_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${WARPMINER_SANITIZE})
  set(WARPMINER_CUDA OFF)
endif()
if(WARPMINER_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set(WARPMINER_FUZZ ON)
endif()

if(WARPMINER_CUDA AND NOT CMAKE_CUDA_COMPILER)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
endif()
if(WARPMINER_CUDA AND CMAKE_CUDA_COMPILER)
  # Before CMake tries the compiler, which an old one fails with pages of errors.
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_version ERROR_QUIET)
  if(nvcc_version MATCHES "release ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_LESS 12.0)
    message(FATAL_ERROR " ${CMAKE_CUDA_COMPILER} is CUDA ${CMAKE_MATCH_1}, and the least is 12.0: "
      "install a newer toolkit, such as conda-forge's cuda-nvcc=12.9, and put its nvcc first on PATH")
  endif()
  # Machine code for one card, and PTX for the oldest, from which the driver compiles for any other.
  set(usual_architectures 75-virtual 90-real)
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES "${usual_architectures}" CACHE STRING "" FORCE)
  endif()
  enable_language(CUDA)
  # From here on the architectures are a list of numbers. For `native` without a card, CMake has its own message.
  string(TOUPPER "${CMAKE_CUDA_ARCHITECTURES}" keyword)
  string(REPLACE - _ keyword "${keyword}")
  if(keyword MATCHES "^(NATIVE|ALL|ALL_MAJOR)$" AND "${CMAKE_CUDA_ARCHITECTURES_${keyword}}" MATCHES "^[0-9]")
    set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES_${keyword}})
  endif()
  find_package(CUDAToolkit REQUIRED)
  # CMake before 3.25.2 does not know nvcc's flag for C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Xfatbin=-compress-all>")
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Wno-deprecated-gpu-targets>) # they are why CUDA 12 is used
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:--diag-suppress=177>) # 12.0 takes some used variables for unused
    include(${CMAKE_CURRENT_LIST_DIR}/old_cards.cmake)
  endif()
else()
  set(WARPMINER_CUDA OFF)
endif()
message(STATUS "CUDA searchers: ${WARPMINER_CUDA}")
