# `cpack` in the build folder makes the Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The warpminer authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "fee-free cryptocurrency miner for NVIDIA GPUs and CPUs")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "It mines on Stratum pools or solo, with ccminer's flags, config file and API.
It comes with libraries for IOTA's proof of work, and with a systemd unit that
stays off until it is enabled. To use a GPU it needs only NVIDIA's driver:
the CUDA runtime is compiled in, under the licence of NVIDIA's CUDA Toolkit.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
