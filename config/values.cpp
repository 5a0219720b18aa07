#include "config/values.hpp"

#include <arpa/inet.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <set>

#include "base/text.hpp"
#include "config/scanning.hpp"

namespace warpminer::config {
namespace {

template <typename T>
T parse_number(std::string_view text, Range range) {
  std::string_view digits = trimmed(text);
  if (lower_case(digits).ends_with(lower_case(range.unit))) digits.remove_suffix(range.unit.size());
  if (digits.starts_with('+')) digits.remove_prefix(1);
  double value = 0;
  const bool is_number = read_all(trimmed(digits), value);
  if (range.raises_lower && value <= range.least) value = range.least;
  const bool in_range = is_number && value >= range.least && value <= range.most;
  if (!in_range || (std::integral<T> && value != std::trunc(value))) {
    refuse(text, fmt::format("a {}number from {} to {}{}{}", std::integral<T> ? "whole " : "", range.least, range.most,
                             range.unit.empty() ? "" : " ", range.unit));
  }
  return T(value);
}

// A whole number is shown without a fraction.
Json shown(double value) { return std::abs(value) < 1e15 && value == std::trunc(value) ? Json(long(value)) : value; }

template <typename T>
Value number_of(T& setting, Range range) {
  return {[&setting, range](std::string_view text) { setting = parse_number<T>(text, range); },
          [&setting] { return shown(setting); }};
}

Json shown(const std::vector<std::string>& list) {
  return list.empty() ? Json() : fmt::format("{}", fmt::join(list, ","));
}

template <typename T>
Value list_of(std::vector<T>& setting, auto parse, auto format) {
  return {[&setting, parse](std::string_view text) {
            setting.clear();
            for (const std::string_view entry : entries(text)) {
              if (!entry.empty()) setting.push_back(parse(entry));
            }
          },
          [&setting, format] {
            std::vector<std::string> list;
            for (const T& entry : setting) list.push_back(format(entry));
            return shown(list);
          }};
}

bool passes_over_card(std::string_view entry) {
  return entry.empty() || entry == "_" || entry == "*" || entry == "auto";
}

template <typename T>
Value per_card(PerCard<T>& setting, auto parse, auto format) {
  return {[&setting, parse](std::string_view text) {
            const std::vector<std::string_view> list = entries(text);
            setting.clear();
            for (const std::string_view entry : list) {
              setting.push_back(passes_over_card(entry) ? std::nullopt : std::optional(parse(entry)));
            }
            setting.loose_comma = std::ranges::count_if(list, passes_over_card) == 1 && list.back().empty();
          },
          [&setting, format] {
            std::vector<std::string> list;
            for (const std::optional<T>& entry : setting)
              list.push_back(entry ? format(*entry) : setting.loose_comma ? "" : "_");
            return shown(list);
          }};
}

template <typename T>
Value numbers_of(PerCard<T>& setting, Range range) {
  return per_card(
      setting, [range](std::string_view entry) { return parse_number<T>(entry, range); },
      [](T value) { return fmt::format("{}", value); });
}

// T-Rex's forms: PERCENT, t:CELSIUS and tm:CELSIUS, and after a target perhaps [LEAST-MOST].
FanSetting parse_fan(std::string_view typed) {
  constexpr Range percent{0, 100, "%"};
  const std::string text = lower_case(typed);
  const size_t colon = text.find(':');
  if (text.find_first_of(":t[") == npos) return FanSetting::fixed(parse_number<int>(text, percent));

  const std::string sensor = text.substr(0, colon);
  const size_t open = std::min(text.find('['), text.size());
  const size_t dash = text.find('-', open);
  const bool has_range = open != text.size();
  if (colon == npos || open == colon + 1 || (sensor != "t" && sensor != "tm") ||
      (has_range && (dash == npos || !text.ends_with(']')))) {
    refuse(typed, "a speed such as 70, or a temperature to hold: t:65, t:65[40-90] or, for the memory, tm:90");
  }
  FanSetting fan{.target = sensor == "t" ? FanSetting::Target::core : FanSetting::Target::memory,
                 .celsius = parse_number<int>(text.substr(colon + 1, open - colon - 1), {20, 120, "C"})};
  if (!has_range) return fan;
  fan.least_percent = parse_number<int>(text.substr(open + 1, dash - open - 1), percent);
  fan.most_percent =
      parse_number<int>(text.substr(dash + 1, text.size() - dash - 2), {double(fan.least_percent), 100, "%"});
  return fan;
}

std::string format_fan(const FanSetting& fan) {
  if (fan.target == FanSetting::Target::none) return std::to_string(fan.most_percent);
  return fmt::format("{}:{}[{}-{}]", fan.target == FanSetting::Target::core ? "t" : "tm", fan.celsius,
                     fan.least_percent, fan.most_percent);
}

bool is_address(int family, const std::string& text) {
  in6_addr address{};
  return inet_pton(family, text.c_str(), &address) == 1;
}

Endpoint parse_endpoint(std::string_view typed, Endpoint endpoint) {
  const std::string_view text = trimmed(typed);
  std::string_view address = text;
  std::string_view port;
  if (const size_t colon = text.rfind(':'); colon != npos && !text.ends_with(']')) {
    address = text.substr(0, colon);
    port = text.substr(colon + 1);
  } else if (text.find_first_not_of("0123456789") == npos) {
    std::swap(address, port);
  }
  const bool bracketed = address.starts_with('[') && address.ends_with(']');
  if (bracketed) address = address.substr(1, address.size() - 2);
  if (!address.empty()) endpoint.address = address == "localhost" ? "127.0.0.1" : address;

  auto number = std::uint16_t(endpoint.port);
  if (text.empty() || (!port.empty() && !read_all(port, number)) ||
      (!address.empty() && !is_address(bracketed ? AF_INET6 : AF_INET, endpoint.address))) {
    refuse(typed, "a port up to 65535, or an IP address and a port, such as 127.0.0.1:4068 or [::1]:4068");
  }
  endpoint.port = number;
  return endpoint;
}

std::string format_endpoint(const Endpoint& endpoint) {
  return endpoint.address.find(':') == npos ? fmt::format("{}:{}", endpoint.address, endpoint.port)
                                            : fmt::format("[{}]:{}", endpoint.address, endpoint.port);
}

// [GROUP:]ADDRESS[/BITS]. An address may stop early, as in 192.168/16. Only the group W has control.
ApiGrant parse_grant(std::string_view text) {
  ApiGrant grant;
  std::string_view rest = text;
  if (rest.size() > 2 && rest[1] == ':') {
    grant.control = rest[0] == 'W' || rest[0] == 'w';
    rest.remove_prefix(2);
  }
  const size_t slash = rest.find('/');
  std::string address(rest.substr(0, slash));
  while (slash != npos && std::ranges::count(address, '.') < 3) address += ".0";
  in_addr parsed{};
  if (inet_pton(AF_INET, address.c_str(), &parsed) != 1 ||
      (slash != npos && !read_all(rest.substr(slash + 1), grant.bits)) || grant.bits < 0 || grant.bits > 32) {
    refuse(text, "an IPv4 address or network, such as 192.168.1.0/24 or W:10.0.0.5");
  }
  grant.address = ntohl(parsed.s_addr);
  return grant;
}

std::string format_grant(const ApiGrant& grant) {
  const u32 a = grant.address;
  return fmt::format("{}{}.{}.{}.{}/{}", grant.control ? "W:" : "", a >> 24, a >> 16 & 255, a >> 8 & 255, a & 255,
                     grant.bits);
}

Json masked_unless_empty(const Secret& secret) { return secret.empty() ? Json() : Json(Secret::mask); }

void blank_after_colon(std::span<char> text) {
  const auto colon = std::ranges::find(text, ':');
  if (colon != text.end()) blank_all({colon + 1, text.end()});
}

// The password and the path, so that the process list still shows the pool.
void blank_url(std::span<char> text) {
  const std::string_view url(text.data(), text.size());
  const size_t scheme_end = url.find("://");
  const size_t login = scheme_end != npos && scheme_end == url.find(':') ? scheme_end + 3 : 0;
  const size_t at = url.rfind('@');
  const size_t host = at != npos && at >= login ? at : login;
  blank_after_colon(text.subspan(login, host - login));
  if (const size_t path = url.find_first_of("/?", host); path != npos) blank_all(text.subspan(path + 1));
}

}  // namespace

void blank_all(std::span<char> text) { std::ranges::fill(text, '*'); }

bool parse_switch(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  if (int value = 0; read_all(word, value)) return value != 0;
  refuse(text, "true or false");
}

u64 parse_unsigned(std::string_view text, u64 most) {
  const std::string_view digits = trimmed(text);
  const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
  u64 value = 0;
  if (!read_all(digits.substr(hex ? 2 : 0), value, hex ? 16 : 10) || value > most) {
    refuse(text, fmt::format("a whole number from 0 to {}, with 0x before one in hex", most));
  }
  return value;
}

Value nothing() {
  return {[](std::string_view) {}};
}

Value turns_on(bool& setting) {
  return {[&](std::string_view text) { setting = parse_switch(text); }, [&] { return Json(setting); }};
}

Value turns_off(bool& setting) {
  return {[&](std::string_view text) { setting = !parse_switch(text); }, [&] { return Json(!setting); }};
}

Value number(int& setting, Range range) { return number_of(setting, range); }
Value number(u32& setting, Range range) { return number_of(setting, range); }
Value number(double& setting, Range range) { return number_of(setting, range); }

Value number(u64& setting) {
  return {[&](std::string_view text) { setting = parse_unsigned(text); },
          [&] { return setting >> 53 == 0 ? Json(setting) : Json(fmt::format("{:#x}", setting)); }};
}

Value number_or_off(u64& setting) {
  return {[&](std::string_view text) {
            long negative = 0;
            setting = read_all(trimmed(text), negative) && negative < 0 ? 0 : parse_unsigned(text);
          },
          number(setting).get};
}

Value number(std::optional<double>& setting, Range range) {
  return {[&setting, range](std::string_view text) { setting = parse_number<double>(text, range); },
          [&setting] { return setting ? shown(*setting) : Json(); }};
}

Value inverse(std::optional<double>& setting, Range range) {
  return {[&setting, range](std::string_view text) { setting = 1 / parse_number<double>(text, range); }};
}

Value hash_rate(double& setting) {
  return {[&](std::string_view text) {
            std::string digits = lower_case(trimmed(text));
            if (digits.ends_with("/s")) digits.resize(digits.size() - 2);
            if (digits.ends_with('h')) digits.pop_back();
            const size_t prefix = digits.empty() ? npos : std::string_view("kmgtpe").find(digits.back());
            if (prefix != npos) digits.pop_back();
            double value = 0;
            if (!read_all(trimmed(digits), value) || !(value <= 1e30)) refuse(text, "a rate such as 2.5G");
            setting = std::max(0.0, value) * std::pow(1000.0, double(prefix + 1));
          },
          [&] { return shown(setting); }};
}

Value text(std::string& setting) {
  return {[&](std::string_view text) { setting = without_invisible_ends(text); },
          [&] { return setting.empty() ? Json() : setting; }};
}

Value password(Secret& setting) {
  return {[&](std::string_view text) { setting = Secret(text); }, [&] { return masked_unless_empty(setting); },
          blank_all};
}

Value token(Secret& setting) {
  return {[&](std::string_view text) {
            text = trimmed(text);
            setting = Secret(text);
            const bool plain = std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; });
            if (text == Secret::mask) throw std::invalid_argument("this is only the mask that --print-config shows");
            if (!plain || (!text.empty() && text.size() < 16) || text.size() > 256) {
              throw std::invalid_argument(
                  "a token has 16 to 256 ASCII characters and no space; `openssl rand -hex 16` makes one");
            }
          },
          [&] { return masked_unless_empty(setting); }, blank_all};
}

Value numbers(PerCard<int>& setting, Range range) { return numbers_of(setting, range); }
Value numbers(PerCard<double>& setting, Range range) { return numbers_of(setting, range); }

Value clocks(PerCard<ClockSetting>& setting) {
  return per_card(
      setting,
      [](std::string_view entry) {
        return ClockSetting{parse_number<int>(entry, {-9999, 99999, "MHz"}), entry[0] == '+' || entry[0] == '-'};
      },
      [](ClockSetting clock) { return fmt::format("{}{}", clock.offset && clock.mhz >= 0 ? "+" : "", clock.mhz); });
}

Value fans(PerCard<FanSetting>& setting) { return per_card(setting, parse_fan, format_fan); }

Value spans(PauseTimes& setting) {
  return {.set = [&](std::string_view text) { setting.add(text); },
          .get =
              [&] {
                Json list = Json::array();
                for (const std::string& span : setting.spans) list.push(span);
                return setting.spans.empty() ? Json() : list;
              },
          .clear = [&] { setting = {}; }};
}

Value devices(DeviceChoices& setting) { return list_of(setting, parse_device, format_device); }

Value set_of_devices(std::string& setting) {
  return {[&](std::string_view text) {
            DeviceChoices choices;
            if (!trimmed(text).empty()) devices(choices).set(text);
            std::set<std::string> each;
            for (DeviceChoice& choice : choices) {
              for (u32 i = 0; i < choice.count; i++) {
                if (choice.kind == DeviceChoice::Kind::index) choice.text = std::to_string(choice.index + i);
                each.insert(format_device(choice));
              }
            }
            setting = fmt::format("{}", fmt::join(each, ","));
          },
          [&] { return setting.empty() ? Json() : Json(setting); }};
}

Value endpoint(Endpoint& setting) {
  return {[&](std::string_view text) { setting = parse_endpoint(text, setting); },
          [&] { return Json(format_endpoint(setting)); }};
}

Value endpoint(std::optional<Endpoint>& setting, int usual_port) {
  return {[&setting, usual_port](std::string_view text) { setting = parse_endpoint(text, {.port = usual_port}); },
          [&setting] { return setting ? format_endpoint(*setting) : Json(); }};
}

Value grants(std::vector<ApiGrant>& setting) { return list_of(setting, parse_grant, format_grant); }

Value pool_url(PoolSettings& pool) {
  return {[&](std::string_view text) {
            const PoolUrl url = parse_pool_url(without_invisible_ends(text));
            pool.address = url.address;
            pool.user = url.user.value_or(pool.user);
            pool.password = url.password.value_or(pool.password);
          },
          [&] { return pool.address.host.empty() ? Json() : pool.address.url(); }, blank_url};
}

Value user_and_password(PoolSettings& pool) {
  return {.set =
              [&](std::string_view text) {
                const size_t colon = text.find(':');
                if (colon == npos) throw std::invalid_argument("there is no colon: write USER:PASSWORD");
                pool.user = text.substr(0, colon);
                pool.password = Secret(text.substr(colon + 1));
              },
          .blank = blank_after_colon};
}

Value proxy(std::optional<Proxy>& setting) {
  return {[&](std::string_view text) {
            setting.reset();
            if (!trimmed(text).empty()) setting = parse_proxy(text);
          },
          [&] {
            if (!setting) return Json();
            const bool has_password = !setting->password.value_or(Secret()).empty();
            const std::string password = has_password ? fmt::format(":{}", Secret::mask) : "";
            const std::string login = setting->user ? fmt::format("{}{}@", *setting->user, password) : "";
            return Json(fmt::format("{}://{}{}:{}", setting->scheme, login, setting->host, setting->port));
          },
          blank_url};
}

}  // namespace warpminer::config
