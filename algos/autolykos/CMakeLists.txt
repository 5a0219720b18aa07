warpminer_family(autolykos
  ALGORITHMS autolykos2
  SOURCES plugin.cpp
  USES warpminer_dag)
