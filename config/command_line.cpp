#include "config/command_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/suggest.hpp"
#include "base/text.hpp"
#include "config/config_file.hpp"
#include "config/flags.hpp"
#include "config/help.hpp"
#include "config/import.hpp"
#include "config/outputs.hpp"
#include "config/resolve.hpp"

namespace warpminer {
namespace {

using namespace config;

constexpr std::string_view demo_algorithm = "lyra2v2";

const Assignment* last_use(const Request& flags, std::string_view name) {
  const Assignment* found = nullptr;
  for (const Assignment& use : flags.general) found = use.option->name == name ? &use : found;
  return found;
}

const Subcommand* subcommand_in(std::span<const std::string> arguments) {
  if (arguments.empty()) return nullptr;
  std::vector<std::string_view> names;
  for (const Subcommand& subcommand : subcommands()) {
    if (subcommand.name == trimmed(arguments[0])) return &subcommand;
    names.push_back(subcommand.name);
  }
  const std::string& word = arguments[0];
  if (word.empty() || word.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") != std::string::npos || word[0] == '-') {
    return nullptr;
  }
  names.insert(names.end(), {"--benchmark", "--check", "--demo", "--self-test", "--help", "--version"});
  const std::string hint = std::ranges::count(names, "--" + word) != 0 ? fmt::format(" (did you mean --{}?)", word)
                                                                       : did_you_mean(word, names);
  // Any other stray word only gets a notice, as in ccminer.
  if (hint.empty()) return nullptr;
  throw UsageError(fmt::format("unknown command '{}'{}. See --help", word, hint));
}

// Without a pool or another task, ccminer reads the file that lies beside it.
std::string default_config_file() {
  std::error_code unreadable;
  const auto folder = std::filesystem::read_symlink("/proc/self/exe", unreadable).parent_path();
  for (const char* name : {"warpminer.conf", "ccminer.conf"}) {
    if (!folder.empty() && std::filesystem::exists(folder / name, unreadable)) return folder / name;
  }
  return "";
}

// So that whoever typed --tls learns why the message is about --tls-pin.
std::string with_short_forms(std::string message, const Request& flags) {
  for (const auto& [typed, full] : flags.short_forms) {
    if (message.find(full) != std::string::npos) message += fmt::format(" ({} was taken for {})", typed, full);
  }
  return message;
}

// None goes out by a way that is in doubt.
AlertSettings alerts_if_sound(std::string_view file, const Request& flags, const Options& options, Settings& settings) {
  try {
    return alerts_despite_mistake(read_keys_of_alerts(file, options), flags, settings);
  } catch (const UsageError&) {
    return {};
  }
}

void read_mining(const Request& flags, const Options& options, Occasion occasion,
                 const std::optional<std::string>& text, Invocation& invocation) {
  Settings& settings = invocation.settings;
  std::string path;
  if (const Assignment* config = last_use(flags, "config")) {
    path = trimmed(config->text.reveal());
    if (path.empty()) throw UsageError("--config needs a value: FILE");
  } else if (flags.pools.empty() && std::ranges::none_of(flags.general, [](const Assignment& use) {
               const std::string_view name = use.option->name;
               return use.option->section == "Modes" && name != "print-config" && name != "check";
             })) {
    path = default_config_file();
  }
  if (text && path.empty()) throw UsageError("the miner was started without a config file");
  if (std::error_code unreadable;
      !text && occasion == Occasion::reload && std::filesystem::is_other(path, unreadable)) {
    throw UsageError(
        fmt::format("{} is no regular file, so it cannot be read again. Restart the miner", printable(path)));
  }
  const std::string content = text ? *text : path.empty() ? "{}" : load_config_file(path);
  try {
    const Request file = read_config(content, text ? "the file that ctl sent" : path, options);
    invocation.notices = resolve(file, flags, settings);
    settings.config_file = path;
    check_outputs(file, flags, settings);
  } catch (const UsageError& error) {
    throw BadSettings(with_short_forms(error.what(), flags), alerts_if_sound(content, flags, options, settings));
  }
  if (settings.command == Command::print_config) invocation.text = print_config(settings, options);
}

void read_subcommand(const Subcommand& subcommand, const Request& flags, Settings& settings) {
  for (const Assignment& use : flags.general) use.apply();
  const auto require = [&](bool given, std::string_view what) {
    if (given) return;
    throw UsageError(fmt::format("{0} needs {1}. Usage: warpminer {0} {2}", subcommand.name, what, subcommand.usage));
  };
  const auto given = [&](std::string_view name) { return last_use(flags, name) != nullptr; };
  ScanSettings& scan = settings.scan;

  if (settings.command == Command::sum) {
    settings.sum.files = flags.words;
    for (const char* name : {"quiet", "status", "strict", "ignore-missing"}) {
      require(settings.sum.check || !given(name), fmt::format("--check for --{}", name));
    }
    return;
  }
  if (settings.command == Command::ctl) {
    require(!flags.words.empty(), "an order");
    settings.ctl.words = flags.words;
    return;
  }
  if (settings.command == Command::top) {
    settings.top.hosts = flags.words;
    require(flags.words.empty() || !given("control"), "hosts or --control, and not both");
    return;
  }
  if (settings.command == Command::hash) {
    require(settings.algorithm != nullptr, "one algorithm");
    require(flags.words.size() == 1, "one input");
    const std::string_view name = settings.algorithm->name;
    if (settings.algorithm->layout.nonce_apart) require(given("nonce"), fmt::format("--nonce for {}", name));
    if (!settings.algorithm->layout.nonce_apart && given("nonce")) {
      throw UsageError(fmt::format("the nonce of {} is a part of its input: leave out --nonce", name));
    }
    scan.input = trimmed(flags.words[0]);
    return;
  }
  require(flags.words.empty(), "options only");
  if (settings.command == Command::report) {
    require(!settings.ledger.file.empty(), "--ledger");
    require(!settings.report.json || !settings.report.csv, "--json or --csv, and not both");
  }
  if (settings.command == Command::tune) require(settings.algorithm != nullptr, "one algorithm");
  if (settings.command == Command::pow) require(scan.weight.has_value(), "--weight");
  if (settings.command != Command::scan) return;
  require(settings.algorithm != nullptr, "one algorithm");
  for (const char* name : {"input", "first", "count"}) require(given(name), fmt::format("--{}", name));
  const bool by_weight = settings.algorithm->layout.goal == GoalKind::weight;
  require(given("weight") == by_weight && given("target") != by_weight,
          fmt::format("--{} alone for {}", by_weight ? "weight" : "target", settings.algorithm->name));
  require(given("nonce-offset") == given("nonce-size"), "--nonce-offset and --nonce-size together");
}

}  // namespace

void blank_secrets(std::span<char* const> arguments) {
  const std::vector<std::string> words(arguments.begin(), arguments.end());
  if (subcommand_in(words) != nullptr) return;
  Settings unused;
  const std::vector<std::string> blanked = read_flags(words, options_of(unused, {}), false).blanked;
  for (size_t i = 0; i < blanked.size(); i++) std::ranges::copy(blanked[i], arguments[i]);
}

Invocation parse_command_line(std::span<const std::string> arguments, std::span<const Algorithm* const> algorithms,
                              Occasion occasion, const std::optional<std::string>& config) {
  Invocation invocation;
  Settings& settings = invocation.settings;
  const Subcommand* subcommand = subcommand_in(arguments);
  if (subcommand != nullptr) settings.command = subcommand->command;

  const Options options = options_of(settings, algorithms);
  const Request flags = read_flags(arguments.subspan(subcommand != nullptr ? 1 : 0), options, subcommand != nullptr);
  try {
    if (last_use(flags, "help") != nullptr) {
      const bool is_short = subcommand == nullptr && std::ranges::count(arguments, "-h") != 0;
      invocation.text = is_short ? std::string(short_help()) : help_text(subcommand, options, algorithms);
      settings.command = Command::help;
    } else if (last_use(flags, "version") != nullptr) {
      settings.command = Command::version;
    } else if (settings.command == Command::import) {
      if (flags.words.size() != 1) throw UsageError("import needs one file. Usage: warpminer import FILE");
      invocation.text = import_config(flags.words[0], algorithms, invocation.notices);
    } else if (subcommand != nullptr) {
      read_subcommand(*subcommand, flags, settings);
    } else {
      read_mining(flags, options, occasion, config, invocation);
    }
  } catch (const BadSettings&) {
    throw;
  } catch (const UsageError& error) {
    throw UsageError(with_short_forms(error.what(), flags));
  }
  if (settings.command == Command::demo && settings.algorithm == nullptr) {
    const auto usual = std::ranges::find(algorithms, demo_algorithm, &Algorithm::name);
    if (usual != algorithms.end()) settings.algorithm = settings.pool_defaults.algorithm = *usual;
  }
  return invocation;
}

}  // namespace warpminer
