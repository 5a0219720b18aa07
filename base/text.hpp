// Text from outside the program, made safe to show and easy to compare.
#pragma once

#include <string>
#include <string_view>

namespace warpminer {

// Each byte that is no part of a UTF-8 character becomes U+FFFD.
std::string valid_utf8(std::string_view text);

// One line of valid UTF-8 that cannot steer a terminal: control characters and marks of direction become spaces.
// It has at most `max_bytes` bytes, and then "..." if there was more.
std::string printable(std::string_view text, size_t max_bytes = 200);

// Changes ASCII letters only.
std::string lower_case(std::string_view text);

// Without the spaces, tabs and line ends around it.
std::string_view trimmed(std::string_view text);

// Without the UTF-8 byte order mark with which Windows programs start a file.
std::string_view without_byte_order_mark(std::string_view text);

// Whether it starts with the byte order mark of UTF-16, in either order.
bool has_utf16_mark(std::string_view text);

}  // namespace warpminer
