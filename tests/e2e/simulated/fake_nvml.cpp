// The part of NVML that the miner uses, for simulated cards.
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "cards.hpp"

using namespace warpminer;
using namespace warpminer::simulated;

namespace {

enum Result : int { success = 0, not_supported = 3, no_permission = 4, not_found = 6 };

struct Card {
  int number = 0;
  unsigned limit_milliwatts = 250'000;
  int core_offset = 15;
  int memory_offset = 0;
};

template <class T>
int give(T* to, T value) {
  *to = value;
  return success;
}

int give_text(char* to, unsigned size, const std::string& text) {
  std::snprintf(to, size, "%s", text.c_str());
  return success;
}

template <class T>
int read(const Card* card, const char* key, T usual, T* to) {
  const Json state = card_state(card->number);
  while (state["nvml"].string() == "hang") pause();
  if (state.contains(key) && state[key].is_null()) return not_supported;
  return give(to, T(state[key].integer().value_or(usual)));
}

int change(const Card* card, const std::string& event) {
  if (card_state(card->number)["nvml"].string() == "denied") return no_permission;
  record(card->number, "nvml " + event);
  return success;
}

template <class T>
int change(const Card* card, const char* name, T& setting, T value) {
  const int result = change(card, fmt::format("{} {}", name, value));
  return result == success ? give(&setting, value) : result;
}

}  // namespace

extern "C" {

int nvmlInit_v2() { return success; }
const char* nvmlErrorString(int result) { return result == not_found ? "Not Found" : "Not Supported"; }
int nvmlSystemGetDriverVersion(char* to, unsigned size) { return give_text(to, size, "580.00"); }

int nvmlDeviceGetHandleByUUID(const char* uuid, Card** handle) {
  static std::array<Card, 64> cards;
  const int number = card_with_uuid(uuid);
  if (number < 0 || card_state(number)["nvml"].string() == "lost") return not_found;
  cards.at(number).number = number;
  return give(handle, &cards[number]);
}

int nvmlDeviceGetSerial(Card* card, char* to, unsigned size) {
  return give_text(to, size, fmt::format("100{}", card->number));
}
int nvmlDeviceGetVbiosVersion(Card*, char* to, unsigned size) { return give_text(to, size, "90.00.00.00.01"); }
int nvmlDeviceGetPciInfo_v3(Card*, unsigned* words) { return give(&words[7], 0x1e0410deU); }

int nvmlDeviceGetTemperature(Card* card, int, unsigned* to) { return read(card, "celsius", 50U, to); }
int nvmlDeviceGetFanSpeed(Card* card, unsigned* to) { return read(card, "fan_percent", 55U, to); }
int nvmlDeviceGetPowerUsage(Card* card, unsigned* to) { return read(card, "milliwatts", 200'000U, to); }
int nvmlDeviceGetClockInfo(Card* card, int clock, unsigned* to) {
  return clock == 2 ? read(card, "memory_mhz", 7000U, to) : read(card, "core_mhz", 1800U, to);
}
int nvmlDeviceGetPerformanceState(Card*, unsigned* to) { return give(to, 2U); }
int nvmlDeviceGetCurrentClocksThrottleReasons(Card* card, unsigned long long* to) {
  return read(card, "throttle_bits", 0ULL, to);
}

int nvmlDeviceGetPowerManagementLimitConstraints(Card*, unsigned* least, unsigned* most) {
  *least = 100'000;
  return give(most, 300'000U);
}
int nvmlDeviceGetPowerManagementLimit(Card* card, unsigned* to) { return give(to, card->limit_milliwatts); }
int nvmlDeviceSetPowerManagementLimit(Card* card, unsigned milliwatts) {
  return change(card, "power", card->limit_milliwatts, milliwatts);
}

int nvmlDeviceSetGpuLockedClocks(Card* card, unsigned least, unsigned most) {
  return change(card, fmt::format("core {}-{}", least, most));
}
int nvmlDeviceResetGpuLockedClocks(Card* card) { return change(card, "core free"); }
int nvmlDeviceSetMemoryLockedClocks(Card* card, unsigned least, unsigned most) {
  return change(card, fmt::format("memory {}-{}", least, most));
}
int nvmlDeviceResetMemoryLockedClocks(Card* card) { return change(card, "memory free"); }

int nvmlDeviceGetGpcClkVfOffset(Card* card, int* to) { return give(to, card->core_offset); }
int nvmlDeviceSetGpcClkVfOffset(Card* card, int mhz) { return change(card, "core-offset", card->core_offset, mhz); }
int nvmlDeviceGetMemClkVfOffset(Card* card, int* to) { return give(to, card->memory_offset); }
int nvmlDeviceSetMemClkVfOffset(Card* card, int mhz) { return change(card, "memory-offset", card->memory_offset, mhz); }

int nvmlDeviceGetNumFans(Card*, unsigned* to) { return give(to, 2U); }
int nvmlDeviceSetFanSpeed_v2(Card* card, unsigned fan, unsigned percent) {
  return change(card, fmt::format("fan{} {}", fan, percent));
}
int nvmlDeviceSetDefaultFanSpeed_v2(Card* card, unsigned fan) { return change(card, fmt::format("fan{} free", fan)); }

}  // extern "C"
