#include "base/text.hpp"

#include <array>
#include <bit>

namespace warpminer {
namespace {

struct Character {
  char32_t code;
  std::string_view encoded;
  size_t consumed;
};

Character first_character(std::string_view text) {
  constexpr Character invalid{0xfffd, "\xef\xbf\xbd", 1};
  constexpr std::array<char32_t, 5> least_of_size{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text[0]);
  const size_t size = std::countl_one(lead);
  if (size == 0) return {lead, text.substr(0, 1), 1};
  if (size == 1 || size > 4 || size > text.size()) return invalid;
  char32_t code = lead & 0x7fU >> size;
  for (const char next : text.substr(1, size - 1)) {
    if ((next & 0xc0) != 0x80) return invalid;
    code = code << 6 | (next & 0x3f);
  }
  if (code < least_of_size[size] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return invalid;
  return {code, text.substr(0, size), size};
}

bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7f && code <= 0x9f); }

// Unicode's line separators, and the marks that reverse the text after them.
bool changes_layout(char32_t code) { return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069); }

}  // namespace

std::string valid_utf8(std::string_view text) {
  std::string valid;
  valid.reserve(text.size());
  while (!text.empty()) {
    const Character character = first_character(text);
    valid += character.encoded;
    text.remove_prefix(character.consumed);
  }
  return valid;
}

std::string printable(std::string_view text, size_t max_bytes) {
  std::string line;
  while (!text.empty()) {
    const Character character = first_character(text);
    const std::string_view shown =
        is_control(character.code) || changes_layout(character.code) ? " " : character.encoded;
    if (line.size() + shown.size() > max_bytes) return line + "...";
    line += shown;
    text.remove_prefix(character.consumed);
  }
  return line;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

bool has_utf16_mark(std::string_view text) { return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"); }

}  // namespace warpminer
