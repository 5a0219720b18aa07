#include "cuda/sensors/nvml_card.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

// The toolkit does not always come with nvml.h, so the little that is used of it stands here. Every function returns 0
// on success, and each is called with exactly the types of its prototype.
namespace warpminer {
namespace {

constexpr int no_permission = 4;
constexpr int function_not_found = 13;
constexpr int gpu_temperature = 0;
constexpr int graphics_clock = 0;
constexpr int memory_clock = 2;
constexpr u32 slowest_performance_state = 15;

struct PciInfo {
  char legacy_bus_id[16];
  u32 domain, bus, device;
  u32 device_and_vendor;
  u32 subsystem;
  char bus_id[32];
};

using Text = std::array<char, 96>;

// Never unloaded, as a thread may be stuck inside it until the process ends.
void* library() {
  static void* const handle = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  return handle;
}

template <class... Args>
int try_call(const char* function, Args... arguments) {
  auto* const address = reinterpret_cast<int (*)(Args...)>(dlsym(library(), function));
  return address != nullptr ? address(arguments...) : function_not_found;
}

void check(int result) {
  if (result == 0) return;
  if (result == no_permission) throw NvmlError("only root may do that");
  if (result == function_not_found) throw NvmlError("the NVIDIA driver is too old for that");
  auto* const describe = reinterpret_cast<const char* (*)(int)>(dlsym(library(), "nvmlErrorString"));
  throw NvmlError(fmt::format("NVML says: {}", describe(result)));
}

std::string throttling_text(unsigned long long reasons) {
  constexpr std::pair<unsigned, std::string_view> names[]{
      {0x02, "clock setting"}, {0x04, "power limit"},       {0x60, "temperature"},
      {0x80, "power brake"},   {0x08, "hardware slowdown"}, {0x10, "sync boost"},
  };
  std::string text;
  for (const auto& [bits, name] : names) {
    if ((reasons & bits) != 0) text.append(text.empty() ? "" : ", ").append(name);
  }
  return text;
}

}  // namespace

template <class... Args>
void NvmlCard::call(const char* function, Args... arguments) const {
  if (!problem_.empty()) throw NvmlError(problem_);
  check(try_call(function, handle_, arguments...));
}

template <class T, class... Args>
std::optional<T> NvmlCard::query(const char* function, Args... arguments) const {
  T value{};
  if (try_call(function, handle_, arguments..., &value) != 0) return std::nullopt;
  return value;
}

template <class T>
T NvmlCard::require(const char* function) const {
  T value{};
  call(function, &value);
  return value;
}

std::string NvmlCard::text(const char* function) const {
  Text buffer{};
  try_call(function, handle_, buffer.data(), u32(buffer.size() - 1));
  return buffer.data();
}

NvmlCard::NvmlCard(const std::string& uuid) {
  try {
    if (library() == nullptr) throw NvmlError("libnvidia-ml.so.1, a part of the NVIDIA driver, is not installed");
    check(try_call("nvmlInit_v2"));
    check(try_call("nvmlDeviceGetHandleByUUID", uuid.c_str(), &handle_));
  } catch (const NvmlError& error) {
    problem_ = error.what();
    return;
  }
  const u32 ids = query<PciInfo>("nvmlDeviceGetPciInfo_v3").value_or(PciInfo{}).device_and_vendor;
  Text driver{};
  try_call("nvmlSystemGetDriverVersion", driver.data(), u32(driver.size() - 1));
  constants_ = {.pci_vendor = ids & 0xffff,
                .pci_device = ids >> 16,
                .serial = text("nvmlDeviceGetSerial"),
                .bios = text("nvmlDeviceGetVbiosVersion"),
                .driver = driver.data()};
}

SensorReadings NvmlCard::read() const {
  SensorReadings readings = constants_;
  if (!problem_.empty()) return readings;
  readings.celsius = query<u32>("nvmlDeviceGetTemperature", gpu_temperature);
  readings.fan_percent = query<u32>("nvmlDeviceGetFanSpeed");
  readings.milliwatts = query<u32>("nvmlDeviceGetPowerUsage");
  readings.limit_milliwatts = query<u32>("nvmlDeviceGetPowerManagementLimit");
  readings.core_mhz = query<u32>("nvmlDeviceGetClockInfo", graphics_clock);
  readings.memory_mhz = query<u32>("nvmlDeviceGetClockInfo", memory_clock);
  readings.performance_state = query<u32>("nvmlDeviceGetPerformanceState");
  if (readings.performance_state > slowest_performance_state) readings.performance_state.reset();
  readings.throttling =
      throttling_text(query<unsigned long long>("nvmlDeviceGetCurrentClocksThrottleReasons").value_or(0));
  return readings;
}

int NvmlCard::set(CardControl control, int value) {
  int original = 0;
  switch (control) {
    case CardControl::power_limit: {
      u32 least = 0;
      u32 most = 0;
      call("nvmlDeviceGetPowerManagementLimitConstraints", &least, &most);
      original = int(require<u32>("nvmlDeviceGetPowerManagementLimit"));
      const auto milliwatts = u32(std::clamp<u64>(u64(value) * 1000, least, most));
      call("nvmlDeviceSetPowerManagementLimit", milliwatts);
      value = int(milliwatts / 1000);
      break;
    }
    case CardControl::locked_core:
      call("nvmlDeviceSetGpuLockedClocks", u32(value), u32(value));
      break;
    case CardControl::locked_memory:
      call("nvmlDeviceSetMemoryLockedClocks", u32(value), u32(value));
      break;
    case CardControl::core_offset:
      original = require<int>("nvmlDeviceGetGpcClkVfOffset");
      call("nvmlDeviceSetGpcClkVfOffset", value);
      break;
    case CardControl::memory_offset:
      original = require<int>("nvmlDeviceGetMemClkVfOffset");
      call("nvmlDeviceSetMemClkVfOffset", value);
      break;
    case CardControl::fan: {
      const u32 fans = require<u32>("nvmlDeviceGetNumFans");
      if (fans == 0) throw NvmlError("the card has none");
      for (u32 fan = 0; fan < fans; fan++) {
        call("nvmlDeviceSetFanSpeed_v2", fan, u32(value));
        originals_.try_emplace(control);  // even if the next fan refuses
      }
      break;
    }
  }
  originals_.try_emplace(control, original);
  return value;
}

bool NvmlCard::restore(CardControl control) {
  const auto original = originals_.extract(control);
  if (original.empty()) return false;
  switch (control) {
    case CardControl::power_limit:
      call("nvmlDeviceSetPowerManagementLimit", u32(original.mapped()));
      break;
    case CardControl::locked_core:
      call("nvmlDeviceResetGpuLockedClocks");
      break;
    case CardControl::locked_memory:
      call("nvmlDeviceResetMemoryLockedClocks");
      break;
    case CardControl::core_offset:
      call("nvmlDeviceSetGpcClkVfOffset", original.mapped());
      break;
    case CardControl::memory_offset:
      call("nvmlDeviceSetMemClkVfOffset", original.mapped());
      break;
    case CardControl::fan:
      for (u32 fan = 0, fans = require<u32>("nvmlDeviceGetNumFans"); fan < fans; fan++) {
        call("nvmlDeviceSetDefaultFanSpeed_v2", fan);
      }
      break;
  }
  return true;
}

}  // namespace warpminer
