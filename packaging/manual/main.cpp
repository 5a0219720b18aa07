// Writes the man page and the completions into the current folder.
#include <deque>
#include <fstream>

#include "algos/registry.hpp"
#include "manual.hpp"

int main() {
  using namespace warpminer;
  std::deque<Settings> defaults;  // the options are bound to them
  std::vector<manual::Usage> usages;
  const auto add = [&](const config::Subcommand& subcommand) {
    defaults.emplace_back().command = subcommand.command;
    usages.push_back({subcommand, config::options_of(defaults.back(), all_algorithms())});
  };
  add({.command = Command::mine});
  for (const config::Subcommand& subcommand : config::subcommands()) add(subcommand);

  const auto write = [&](const char* name, auto document) {
    return bool(std::ofstream(name) << document(usages, all_algorithms()) << std::flush);
  };
  const bool written = write("warpminer.1", manual::man_page) && write("warpminer.bash", manual::bash_completion) &&
                       write("_warpminer", manual::zsh_completion);
  return written ? 0 : 1;
}
