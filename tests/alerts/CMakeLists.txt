file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(WARPMINER_SANITIZE)
  # They watch a rig for days, second by second, through the same code as the others.
  set(without_long EXCLUDE "Watched.Flapping*:Watched.EachOther*:Watched.Groups*:Watched.ARate*:Watched.ASlowStart*")
endif()
warpminer_test(alerts SOURCES ${sources} USES warpminer_alerts ${without_long})
