# What `cmake --install` and the Debian package hold. The component `iota` is the libraries, and `miner` the rest.
include(GNUInstallDirs)

install(TARGETS warpminer RUNTIME COMPONENT miner)
install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md TYPE DOC COMPONENT miner)
install(FILES ../LICENSE TYPE DOC RENAME copyright COMPONENT miner)
install(DIRECTORY ../docs ../config/samples prometheus TYPE DOC COMPONENT miner)
install(FILES systemd/set-clocks.conf DESTINATION ${CMAKE_INSTALL_DATADIR}/warpminer COMPONENT miner)
install(FILES systemd/warpminer.service DESTINATION lib/systemd/system COMPONENT miner)

add_subdirectory(manual)
add_subdirectory(iota)
add_subdirectory(portable)
add_subdirectory(debian)
