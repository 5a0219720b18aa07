warpminer_family(octopus
  ALGORITHMS octopus
  SOURCES octopus.cpp
  USES warpminer_dag)
