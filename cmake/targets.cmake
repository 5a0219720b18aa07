# How the project's libraries and hash families are declared.

include(${CMAKE_CURRENT_LIST_DIR}/architectures.cmake)

# warpminer_library(NAME [SOURCES file...] [USES target...]) makes the static library warpminer_NAME, by default from
# every .cpp file of the folder.
#
# Its include path holds links to the headers of its own folder and nothing else of the tree, so a file can include
# only from the folders of the targets it uses.
function(warpminer_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(view ${PROJECT_BINARY_DIR}/include/${name})
  file(REMOVE_RECURSE ${view})
  file(MAKE_DIRECTORY ${view}/${folder})
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.hpp *.cuh)
  foreach(header ${headers})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${header} ${view}/${header} SYMBOLIC)
  endforeach()

  if(NOT arg_SOURCES)
    file(GLOB arg_SOURCES CONFIGURE_DEPENDS *.cpp)
  endif()
  if(arg_SOURCES)
    add_library(warpminer_${name} STATIC ${arg_SOURCES})
    set(scope PUBLIC)
  else()
    add_library(warpminer_${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(warpminer_${name} ${scope} ${view})
  target_link_libraries(warpminer_${name} ${scope} ${arg_USES})
endfunction()

# Adds every folder under `parent` that has a CMakeLists.txt.
function(warpminer_add_subfolders parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list ${lists})
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# Sanitizers would make hashing too slow for the tests that mine, and take minutes over the unrolled rounds.
set(hashing_flags -O2 -g0 -fno-sanitize=all)

# Gives a family its SIMD files, compiled once for each instruction set, as a library of their own. No option of a build
# changes that library, so one build can take it from another.
function(warpminer_simd_library family sources uses)
  set(library warpminer_${family}_simd)
  if(WARPMINER_SIMD_FROM)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    add_library(${library} STATIC IMPORTED GLOBAL)
    set_target_properties(${library} PROPERTIES IMPORTED_LOCATION ${WARPMINER_SIMD_FROM}/${folder}/lib${library}.a)
    add_dependencies(${library} borrowed_libraries)
    set_property(GLOBAL APPEND PROPERTY WARPMINER_BORROWED ${library})
  else()
    add_library(${library} STATIC)
    set(flags_sse2 "")
    set(flags_avx2 -maes -mavx2)
    set(flags_avx512 -maes -mavx512f -mavx512vl -mavx512bw -mavx512dq)
    foreach(set sse2 avx2 avx512)
      set(objects warpminer_${family}_${set})
      add_library(${objects} OBJECT ${sources})
      target_link_libraries(${objects} PRIVATE warpminer_search ${uses})
      target_include_directories(${objects} PRIVATE ${PROJECT_BINARY_DIR}/include/${family})
      target_compile_options(${objects} PRIVATE ${hashing_flags} ${flags_${set}})
      target_sources(${library} PRIVATE $<TARGET_OBJECTS:${objects}>)
      if(NOT set STREQUAL sse2)
        set_property(GLOBAL APPEND PROPERTY WARPMINER_SIMD_OBJECTS $<TARGET_OBJECTS:${objects}>)
      endif()
    endforeach()
  endif()
  # Each calls the other.
  target_link_libraries(${library} INTERFACE warpminer_${family})
  target_link_libraries(warpminer_${family} PRIVATE ${library})
endfunction()

# warpminer_family(NAME [ALGORITHMS id...] SOURCES file... [SIMD file...] [CUDA file...] [NEEDS_SM_70 | TENSOR_CORES]
#                  [USES target...])
#
# ALGORITHMS names the descriptors, in warpminer::plugins, that the registry lists. SIMD files are compiled once for
# each instruction set. CUDA files are left out of a build without nvcc. NEEDS_SM_70 is for kernels that do not compile
# for older cards; the searcher must refuse those, as it does by asking for more than 48 kB of shared memory. TENSOR_CORES
# is explained in architectures.cmake; a build with tests compiles such a family for other cards too, to try it.
function(warpminer_family name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NEEDS_SM_70;TENSOR_CORES" "" "ALGORITHMS;SOURCES;SIMD;CUDA;USES")
  warpminer_library(${name} SOURCES ${arg_SOURCES} USES warpminer_search ${arg_USES})
  set_property(GLOBAL APPEND PROPERTY WARPMINER_FAMILIES warpminer_${name})
  set_property(GLOBAL APPEND PROPERTY WARPMINER_ALGORITHMS ${arg_ALGORITHMS})

  target_compile_options(warpminer_${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${hashing_flags}>")

  if(arg_SIMD)
    warpminer_simd_library(${name} "${arg_SIMD}" "${arg_USES}")
  endif()

  if(WARPMINER_CUDA AND arg_CUDA)
    target_sources(warpminer_${name} PRIVATE ${arg_CUDA})
    target_link_libraries(warpminer_${name} PRIVATE warpminer_cuda_pipeline)
    if(arg_NEEDS_SM_70)
      list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^[56][0-9].*" 70-virtual OUTPUT_VARIABLE architectures)
      set_target_properties(warpminer_${name} PROPERTIES CUDA_ARCHITECTURES "${architectures}")
    elseif(arg_TENSOR_CORES)
      warpminer_tensor_architectures(architectures "${CMAKE_CUDA_ARCHITECTURES}" ${CMAKE_CUDA_COMPILER_VERSION}
        ${WARPMINER_TESTS})
      set_target_properties(warpminer_${name} PROPERTIES CUDA_ARCHITECTURES "${architectures}")
    endif()
  endif()
endfunction()

# warpminer_embed_ptx(FAMILY FILE NAMESPACE NAME) gives a family the std::string_view NAME, with the PTX of a CUDA file.
# That is for the oldest card that nvcc knows, whichever cards the build is for: the driver compiles it for the real one.
function(warpminer_embed_ptx family file namespace name)
  set(ptx warpminer_${family}_ptx)
  add_library(${ptx} OBJECT ${file})
  set(oldest 75)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
    set(oldest 61)
  endif()
  set_target_properties(${ptx} PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES ${oldest}-virtual)
  target_include_directories(${ptx} PRIVATE $<TARGET_PROPERTY:warpminer_${family},INCLUDE_DIRECTORIES>)

  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(OUTPUT ${name}.cpp DEPENDS ${ptx} $<TARGET_OBJECTS:${ptx}> ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DINPUT=$<TARGET_OBJECTS:${ptx}> -DNAMESPACE=${namespace} -DNAME=${name} -P ${script})
  target_sources(warpminer_${family} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endfunction()
