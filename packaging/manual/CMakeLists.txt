# The man page and the shell completions, written from the option table.
set(WARPMINER_ZSH_COMPLETIONS ${CMAKE_INSTALL_DATADIR}/zsh/site-functions CACHE STRING "Their folder, under the prefix")

add_executable(write_manual completions.cpp main.cpp man_page.cpp)
target_link_libraries(write_manual PRIVATE warpminer_config warpminer_registry)
target_compile_definitions(write_manual PRIVATE WARPMINER_VERSION="${PROJECT_VERSION}")

add_custom_command(OUTPUT warpminer.1.gz warpminer.bash _warpminer
  COMMAND write_manual
  COMMAND gzip --best --no-name --force warpminer.1
  DEPENDS write_manual
  COMMENT "Writing the man page and the completions")
add_custom_target(manual ALL DEPENDS warpminer.1.gz)

set(here ${CMAKE_CURRENT_BINARY_DIR})
install(FILES ${here}/warpminer.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT miner)
install(FILES ${here}/warpminer.bash RENAME warpminer
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT miner)
install(FILES ${here}/_warpminer DESTINATION ${WARPMINER_ZSH_COMPLETIONS} COMPONENT miner)
