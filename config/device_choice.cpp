#include "config/device_choice.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "config/scanning.hpp"

namespace warpminer {
namespace {

using config::read_all;
using config::refuse;
using Kind = DeviceChoice::Kind;

std::string squeezed(std::string_view text) {
  std::string result = lower_case(text);
  std::erase(result, ' ');
  return result;
}

// [DOMAIN:]BUS:DEVICE[.FUNCTION], in hex, as lspci and nvidia-smi print it.
std::string full_pci_address(std::string_view text) {
  std::string_view rest = text;
  const auto take_last = [&](char separator, u32 most) {
    const size_t at = rest.rfind(separator);
    u32 value = 0;
    if (!read_all(rest.substr(at + 1), value, 16) || value > most) refuse(text, "a PCI address such as 0000:01:00.0");
    rest = rest.substr(0, at == npos ? 0 : at);
    return value;
  };
  const u32 function = rest.find('.') == npos ? 0 : take_last('.', 7);
  const u32 device = take_last(':', 0x1f);
  const u32 bus = take_last(':', 0xff);
  const u32 domain = rest.empty() ? 0 : take_last('\0', ~0U);
  return fmt::format("{:04x}:{:02x}:{:02x}.{}", domain, bus, device, function);
}

// A longer number is part of a name, such as 1080.
bool read_index(std::string_view text, u32& index) { return text.size() <= 2 && read_all(text, index); }

DeviceChoice parse_range(std::string_view text) {
  const size_t dash = text.find('-');
  u32 first = 0;
  u32 last = 0;
  if (!read_index(trimmed(text.substr(0, dash)), first) || !read_index(trimmed(text.substr(dash + 1)), last) ||
      last < first) {
    refuse(text, "a range of indices, such as 0-2");
  }
  return {Kind::index, std::string(text), first, last - first + 1};
}

DeviceChoice parse_name(std::string_view text) {
  const size_t mark = text.find('#');
  const std::string_view name = text.substr(0, mark);
  // Other miners count on with a, b and c, which as parts of names would match any card.
  if (name.size() == 1) refuse(text, "a device: the indices after 9 are 10, 11 and so on");
  // Without spaces, "0 1" would be the name 01.
  const bool spaced_indices = text.find(' ') != npos && text.find_first_not_of("0123456789 ") == npos;
  u32 ordinal = 0;
  if (spaced_indices || name.empty() || name.find('!') != npos ||
      (mark != npos && (!read_all(text.substr(mark + 1), ordinal) || ordinal == 0))) {
    refuse(text, "a device: separate indices, ranges, PCI addresses, UUIDs, names, NAME#2, all or cpu by commas");
  }
  return {.kind = Kind::name, .text = std::string(name), .namesake = ordinal != 0 ? ordinal - 1 : std::optional<u32>()};
}

DeviceChoice parse_included(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "cpu") return {Kind::cpu, word};
  if (word == "all") return {Kind::every_gpu, word};
  if (word.starts_with("gpu-")) return {Kind::uuid, std::string(text)};
  if (u32 index = 0; read_index(text, index)) return {Kind::index, word, index};
  if (text.find(':') != npos) return {Kind::pci_address, full_pci_address(text)};
  if (text.find('-') != npos && text.find_first_not_of("0123456789 -") == npos) return parse_range(text);
  return parse_name(text);
}

}  // namespace

bool DeviceChoice::matches_name(std::string_view card) const { return squeezed(card).find(squeezed(text)) != npos; }

DeviceChoice parse_device(std::string_view text) {
  const bool excludes = text.starts_with('!');
  DeviceChoice choice = parse_included(excludes ? trimmed(text.substr(1)) : text);
  choice.excludes = excludes;
  return choice;
}

std::string format_device(const DeviceChoice& device) {
  return fmt::format("{}{}{}", device.excludes ? "!" : "", device.text,
                     device.namesake ? fmt::format("#{}", *device.namesake + 1) : "");
}

}  // namespace warpminer
