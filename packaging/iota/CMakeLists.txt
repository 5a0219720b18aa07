# How other projects find the IOTA libraries: find_package(warpminer), or pkg-config dcurl and ccurl.
install(EXPORT iota_libraries FILE warpminer-config.cmake NAMESPACE warpminer::
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/warpminer COMPONENT iota)

# Relative paths stay right under `cmake --install --prefix`.
file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(library dcurl ccurl)
  configure_file(library.pc.in ${library}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT iota)
endforeach()
