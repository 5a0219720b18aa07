# Another project, which uses the installed IOTA library.
cmake_minimum_required(VERSION 3.22)
project(client LANGUAGES C)
find_package(warpminer REQUIRED)
add_executable(client client.c)
target_link_libraries(client PRIVATE warpminer::dcurl)
