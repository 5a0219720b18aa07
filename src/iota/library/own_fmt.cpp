// The parts of fmt that are not in its headers by default, so that a program can load these libraries without it.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace warpminer::iota {

// This file is compiled without inlining, so the linker finds all that these functions call.
std::string use_of_fmt(int number) { return fmt::format("{}", number); }

}  // namespace warpminer::iota
