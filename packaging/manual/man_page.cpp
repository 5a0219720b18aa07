#include <fmt/core.h>

#include "config/help.hpp"
#include "manual.hpp"

namespace warpminer::manual {
namespace {

using namespace config;

constexpr std::string_view opening = R"roff(.TH WARPMINER 1 "" "warpminer )roff" WARPMINER_VERSION R"roff("
.nh
.ad l
.SH NAME
warpminer \- fee-free cryptocurrency miner for NVIDIA GPUs and CPUs
.SH SYNOPSIS
.B warpminer
\-a ALGO \-o URL \-u USER [\-p PASS] [OPTION...]
.br
.B warpminer
\-\-demo | \-\-benchmark | \-\-self\-test [OPTION...]
.br
.B warpminer
COMMAND [OPTION...]
.SH DESCRIPTION
Mines on a Stratum pool, a getwork server or a node, with the flags, config file and API of ccminer.
It connects only where it is told to.
.SH OPTIONS
A long option is also a key of the JSON file that \-\-config reads.
An option marked * holds for every pool; as \-\-pool\-NAME it holds for the latest \-o alone.
A LIST is separated by commas.
)roff";

constexpr std::string_view closing = R"roff(.SH FILES
.TP
.I /etc/warpminer.conf
The config file of the systemd unit warpminer.service, which is off until it is enabled.
.SH SEE ALSO
The manual, with the exit statuses, and sample config files are in
.I share/doc/warpminer
under /usr or /usr/local.
)roff";

// As a line of text, even if it starts like a request.
std::string roff(std::string_view text) { return "\\&" + escaped(text, "-\\"); }

std::string option_list(const Options& options, bool with_sections) {
  std::string text;
  std::string_view section;
  for (size_t i = 0; i < options.size(); i++) {
    const Option& option = options[i];
    if (option.help.empty()) continue;
    if (with_sections && section != option.section) text += fmt::format(".SS {}\n", roff(option.section));
    section = option.section;
    const std::string letter = option.letter != 0 ? fmt::format("-{}, ", option.letter) : "";
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR{}\n{}\n", roff(letter + option.flag()), roff(option.argument),
                        option.scope == Scope::all_pools ? " *" : "", roff(description(options, i)));
  }
  return text;
}

}  // namespace

std::string man_page(std::span<const Usage> usages, Algorithms algorithms) {
  std::string page = std::string(opening) + option_list(usages.front().options, true) + ".SH COMMANDS\n";
  for (const auto& [command, options] : usages.subspan(1)) {
    page += fmt::format(".SS warpminer {} {}\n{}\n{}", command.name, roff(command.usage), roff(command.help),
                        option_list(options, false));
  }
  page += ".SH ALGORITHMS\n";
  for (const auto& [mined, group] : by_use(algorithms)) {
    page += fmt::format(".SS {}, as of {}\n", heading_of(mined), catalogue_date);
    for (const Algorithm* algorithm : group) {
      page += fmt::format(".TP\n.B {}\n{}\n", roff(algorithm->name), roff(algorithm->description));
    }
  }
  return page.append(closing);
}

}  // namespace warpminer::manual
