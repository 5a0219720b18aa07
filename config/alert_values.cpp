#include "config/alert_values.hpp"

#include <curl/curl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>

#include "base/text.hpp"

namespace warpminer::config {
namespace {

constexpr size_t most_receivers = 16;

// No message quotes it, as any part may be its key.
Secret parse_receiver_url(std::string_view text) {
  const std::string url(without_invisible_ends(text));
  const std::string lower = lower_case(url);
  if (url == Secret::mask) throw std::invalid_argument("this is only the mask that --print-config shows");
  if (!lower.starts_with("http://") && !lower.starts_with("https://")) {
    throw std::invalid_argument("give a whole URL that starts with https:// or http://, or leave the option out");
  }
  if (lower.find(",http://") != npos || lower.find(",https://") != npos) {
    throw std::invalid_argument(R"(give one URL at a time. For several, repeat --notify, or write ["URL", "URL"])");
  }
  if (!std::ranges::all_of(url, [](char c) { return c > ' ' && c <= '~'; })) {
    throw std::invalid_argument("the URL has a space or a special character: percent-encode it");
  }
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  if (url.find(":///") == url.find(':') || curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) {
    throw std::invalid_argument("the URL's host or port is malformed: write https://HOST[:PORT]/PATH");
  }
  return Secret(url);
}

// Or it would show only when the first trouble goes untold.
std::string_view why_not_runnable(const std::string& path) {
  if (std::error_code unreadable; !std::filesystem::is_regular_file(path, unreadable)) {
    return "is no file. Give a program's path and no arguments, as neither a shell nor $PATH is used";
  }
  if (access(path.c_str(), X_OK) != 0) return "may not be executed. Run chmod +x on it";

  std::string start(256, '\0');
  start.resize(size_t(std::ifstream(path).read(start.data(), std::ssize(start)).gcount()));
  const std::string_view line = std::string_view(start).substr(0, start.find('\n'));
  if (start.empty() || start.find('\0') != npos) return "";  // unreadable, or no script
  if (line.ends_with('\r') || line != without_byte_order_mark(line)) {
    return "was saved with Windows line ends or a byte-order mark. Convert it, as with dos2unix";
  }
  if (!line.starts_with("#!")) return "does not say what runs it. Start it with a line such as #!/bin/sh";
  const std::string_view command = trimmed(line.substr(2));
  const std::string interpreter(command.substr(0, command.find_first_of(" \t")));
  return access(interpreter.c_str(), X_OK) == 0 ? "" : "has a #! line that names no program of this machine";
}

}  // namespace

Value receiver_url(Secret& setting) {
  Value value = password(setting);
  value.set = [&](std::string_view text) { setting = parse_receiver_url(text); };
  return value;
}

Value receiver_urls(std::vector<Secret>& setting) {
  return {.set =
              [&](std::string_view text) {
                const Secret url = parse_receiver_url(text);
                if (std::ranges::count(setting, url) == 0) setting.push_back(url);
                if (setting.size() > most_receivers) {
                  throw std::invalid_argument(fmt::format("more than {} receivers", most_receivers));
                }
              },
          .get =
              [&] {
                Json masks = Json::array();
                while (masks.size() < setting.size()) masks.push(Secret::mask);
                return setting.empty() ? Json() : masks;
              },
          .blank = blank_all,
          .clear = [&] { setting.clear(); }};
}

Value program(std::string& setting) {
  Value value = text(setting);
  value.set = [&](std::string_view path) {
    setting = without_invisible_ends(path);
    if (setting.empty()) throw std::invalid_argument("give a program's path, or leave the option out");
    if (setting.find("://") != std::string::npos)
      throw std::invalid_argument("this takes a program. A URL goes in --notify");
  };
  return value;
}

std::string complete_alerts(Settings& settings) {
  AlertSettings& alerts = settings.alerts;
  alerts.proxy = settings.pool_defaults.proxy;
  alerts.proxy_authorities = settings.pool_defaults.tls.ca_file;
  alerts.folder = settings.pool_defaults.block_folder;

  if (settings.command == Command::notify_test && !alerts.are_on()) {
    return "--notify-test has nothing to try. Add --notify, --on-event or --heartbeat, or -c with a file that has them";
  }
  const std::string_view flaw = alerts.hook.empty() ? "" : why_not_runnable(alerts.hook);
  if (flaw.empty()) return "";
  // Arguments may be secrets.
  if (alerts.hook.find(' ') != std::string::npos) {
    return fmt::format("--on-event: its value, which is one path and takes no arguments, {}", flaw);
  }
  return fmt::format("--on-event: {} {}", printable(alerts.hook), flaw);
}

}  // namespace warpminer::config
