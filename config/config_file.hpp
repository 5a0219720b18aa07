// The config file: a JSON object whose keys are the long options, and `pools`.
#pragma once

#include "config/options.hpp"

namespace warpminer::config {

constexpr size_t largest_config_file = 1 << 20;
constexpr size_t most_pools = 1000;

// A key's value as it would be typed after a flag. Throws UsageError, which starts with `origin`.
std::string text_of(const Json& value, const Option& option, const std::string& origin, bool in_list = false);

// A key as the table spells it.
std::string plain_key(std::string_view key);

// Throws UsageError. The file may be a pipe.
std::string load_config_file(const std::string& path);

// `name` is for messages. They throw UsageError.
Json parse_config(std::string_view text, const std::string& name);
void check_repeated_keys(std::string_view text, const std::string& name, const Options& options,
                         std::vector<std::string>& notices);
Request read_config(std::string_view text, std::string_view name, const Options& options);

// Those that bear on alerts, of a file that has a mistake. Throws UsageError if one of them is in doubt.
Request read_keys_of_alerts(std::string_view text, const Options& options);

// `options` are bound to `settings`, which is left as it was.
std::string print_config(Settings& settings, const Options& options);

}  // namespace warpminer::config
