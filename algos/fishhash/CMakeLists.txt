warpminer_family(fishhash
  ALGORITHMS fishhash karlsenhashv2
  SOURCES fishhash.cpp
  USES warpminer_dag)
