# Each hash once: its rounds in a header, for any word type, and its byte-string form in a source file.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpminer_family(primitives SOURCES ${sources})
