warpminer_family(verthash
  ALGORITHMS verthash
  SOURCES data_file.cpp plugin.cpp
  SIMD simd.cpp
  USES warpminer_dag)
