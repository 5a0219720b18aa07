// From the program's arguments, and the config file that they name, to Settings.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "config/settings.hpp"
#include "config/usage_error.hpp"

namespace warpminer {

struct Invocation {
  Settings settings;
  std::vector<std::string> notices;  // to log as warnings
  std::string text;                  // for Command::help and Command::print_config: what to print on stdout
};

// A mistake in settings that could be read, so that the operator can be told of it.
struct BadSettings : UsageError {
  BadSettings(const std::string& message, AlertSettings to_tell) : UsageError(message), alerts(std::move(to_tell)) {}
  AlertSettings alerts;
};

// A reload refuses a config file that is no regular file: a pipe was emptied at the start, and would block.
enum class Occasion : u8 { start, reload };

// `arguments` come without the program's name. Throws UsageError. It prints nothing and changes nothing, so a reload
// is another call with the same arguments. It uses getopt_long: call it from one thread at a time. `config` stands for
// the text of the config file.
Invocation parse_command_line(std::span<const std::string> arguments, std::span<const Algorithm* const> algorithms,
                              Occasion occasion = Occasion::start, const std::optional<std::string>& config = {});

// Writes asterisks over the passwords, tokens and paths of URLs in `arguments`, which other users of the machine can
// read. Throws UsageError where parse_command_line would.
void blank_secrets(std::span<char* const> arguments);

}  // namespace warpminer
