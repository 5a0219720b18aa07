warpminer_family(quantus
  ALGORITHMS quantus
  SOURCES plugin.cpp sponge.cpp
  SIMD simd.cpp
  USES warpminer_primitives)
