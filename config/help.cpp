#include "config/help.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warpminer::config {
namespace {

constexpr size_t page_width = 100;
constexpr size_t help_column = 34;

// `head`, then the words of `text` from the column `indent` on.
std::string paragraph(std::string head, size_t indent, std::string_view text) {
  std::string page;
  std::string line = std::move(head);
  const auto end_line = [&] { page += std::exchange(line, "") + '\n'; };
  if (!line.empty() && line.size() >= indent) end_line();
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (line.size() + 1 + word.size() > page_width) end_line();
    line.resize(std::max(indent, line.empty() ? 0 : line.size() + 1), ' ');
    line += word;
  }
  end_line();
  return page;
}

std::string heading(const Option& option) {
  return fmt::format("{} {} {} {}", option.scope == Scope::all_pools ? '*' : ' ',
                     option.letter != 0 ? fmt::format("-{},", option.letter) : "   ", option.flag(), option.argument);
}

std::string mining_usage() {
  std::string text =
      "Usage: warpminer -a ALGO -o URL -u USER [-p PASS] [OPTION...]\n"
      "       warpminer --check | --demo | --benchmark | --self-test [OPTION...]\n"
      "       warpminer COMMAND [--help]\n\nCommands:\n";
  for (const Subcommand& subcommand : subcommands()) {
    text += paragraph(fmt::format("  {}", subcommand.name), 10, subcommand.help);
  }
  return text;
}

std::string algorithms_by_use(Algorithms algorithms) {
  std::string text = fmt::format("Algorithms, as of {}:\n", catalogue_date);
  for (const auto& [mined, group] : by_use(algorithms)) {
    text += paragraph(fmt::format("  {}", heading_of(mined)), help_column, algorithm_list(group));
  }
  return text;
}

std::string mining_notes(const Options& options, Algorithms algorithms) {
  std::string ignored = "Accepted for the sake of ccminer, its forks and cpuminer, with no effect:";
  for (const Option& option : options) {
    if (option.scope == Scope::ignored && !option.borrowed) ignored += fmt::format(" --{}", option.name);
  }
  return "\n" +
         paragraph("", 0,
                   "An option marked * holds for every pool; as --pool-NAME it holds for the latest -o alone. "
                   "A LIST is separated by commas.") +
         "\n" + paragraph("", 0, ignored) + "\n" +
         paragraph("", 0, "The spellings of T-Rex, Rigel and lolMiner are taken too: see moving-from-t-rex.md.") +
         "\n" + algorithms_by_use(algorithms);
}

}  // namespace

std::string_view short_help() {
  return R"(Usage: warpminer -a ALGO -o URL -u WALLET [OPTION...]

Mine on a pool, with a dashboard at http://127.0.0.1:4080:
  warpminer -a COIN -o stratum+tcp://POOL:PORT -u WALLET -w rig1 --http 4080
Try a config file's pools and settings, without mining:
  warpminer -c rig.conf --check
See it work, without a pool:
  warpminer --demo --tui

  -a NAME       the algorithm or its coin; --list-algos shows them
  -o URL        a pool; each further one is a backup
  -u, -p, -w    the wallet, the password, and this rig's name
  -d LIST       the cards; -n shows them
  --plimit W    the power limit       --max-temp C   pause a hotter card
  --notify URL  tell of trouble       --ledger FILE  record shares and energy

Commands: ctl, top, report, tune, import, hash, scan, sum, pow, serve.
--help lists every option, and COMMAND --help those of a command.
)";
}

std::string description(const Options& options, size_t index) {
  std::string text(options[index].help);
  for (size_t next = index + 1; next < options.size() && options[next].help.empty() && !options[next].is_foreign();
       next++) {
    text += fmt::format("{} --{}", next == index + 1 ? "; also" : " and", options[next].name);
  }
  const Json usual = options[index].value.get();
  if (usual.string() || usual.number().value_or(0) != 0) {
    text += fmt::format(" (default: {})", usual.string() ? std::string(*usual.string()) : usual.dump());
  }
  return text;
}

std::string help_text(const Subcommand* subcommand, const Options& options, Algorithms algorithms) {
  std::string text = subcommand == nullptr ? mining_usage()
                                           : fmt::format("Usage: warpminer {} {}\n{}\n", subcommand->name,
                                                         subcommand->usage, subcommand->help);
  std::string_view section;
  for (size_t i = 0; i < options.size(); i++) {
    const Option& option = options[i];
    if (option.help.empty()) continue;
    if (std::exchange(section, option.section) != option.section) text += fmt::format("\n{}:\n", section);
    text += paragraph(heading(option), help_column, description(options, i));
  }
  return subcommand == nullptr ? text + mining_notes(options, algorithms) : text;
}

}  // namespace warpminer::config
