pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd)
warpminer_library(server SOURCES http_server.cpp listener.cpp USES warpminer_base PkgConfig::microhttpd)
