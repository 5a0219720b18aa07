// Text from outside the program, made safe to show and easy to compare.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpminer {

inline constexpr size_t npos = std::string_view::npos;

// Each byte that is no part of a UTF-8 character becomes U+FFFD.
std::string valid_utf8(std::string_view text);

// Whether it decodes as UTF-8, and has no zero byte.
bool is_utf8_text(std::string_view text);

// One line of valid UTF-8 that cannot steer a terminal: control characters and marks of direction become spaces.
// It has at most `max_bytes` bytes, and then "..." if there was more.
std::string printable(std::string_view text, size_t max_bytes = 200);

// Changes ASCII letters only.
std::string lower_case(std::string_view text);

// Without the spaces, tabs and line ends around it.
std::string_view trimmed(std::string_view text);

// Without the UTF-8 byte order mark with which Windows programs start a file.
std::string_view without_byte_order_mark(std::string_view text);

// Invisible are control characters, Unicode's spaces, and marks of format such as U+200B. They come along when text is
// copied from a web page.
std::string_view without_invisible_ends(std::string_view text);
std::optional<char32_t> first_invisible(std::string_view text);  // but for the plain space

}  // namespace warpminer
