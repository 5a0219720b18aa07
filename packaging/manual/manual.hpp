// The documents that are written from the option table.
#pragma once

#include "config/options.hpp"

namespace warpminer::manual {

// A subcommand, or mining if it has no name.
struct Usage {
  config::Subcommand subcommand;
  config::Options options;
};

// Mining comes first among the usages.
std::string man_page(std::span<const Usage> usages, config::Algorithms algorithms);
std::string bash_completion(std::span<const Usage> usages, config::Algorithms algorithms);
std::string zsh_completion(std::span<const Usage> usages, config::Algorithms algorithms);

// With a backslash before each of these characters.
inline std::string escaped(std::string_view text, std::string_view characters) {
  std::string result;
  for (const char c : text) {
    if (characters.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

}  // namespace warpminer::manual
