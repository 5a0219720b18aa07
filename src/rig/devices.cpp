#include "src/rig/devices.hpp"

#include <fmt/ranges.h>
#include <sched.h>

#include <algorithm>

#include "algos/search/cpu_searcher.hpp"
#include "src/console/log.hpp"

namespace warpminer {
namespace {

Device gpu_device(const std::vector<GpuInfo>& gpus, u32 index) {
  return {.label = fmt::format("GPU #{}", index), .name = gpus[index].name, .gpu = gpus[index], .gpu_index = index};
}

bool names_cpu(const PoolSettings& pool) {
  return !pool.disabled && (',' + pool.devices + ',').find(",cpu,") != std::string::npos;
}

std::vector<Device> chosen_devices(const Settings& settings, const std::vector<GpuInfo>& gpus) {
  std::vector<Device> devices;
  if (!settings.devices.empty()) {
    for (const std::optional<u32> index : listed_devices(settings.devices, gpus)) {
      devices.push_back(index ? gpu_device(gpus, *index) : cpu_device(settings.threads));
    }
    return devices;
  }
  if (gpus.empty()) return {cpu_device(settings.threads)};

  // As in ccminer, -t takes the first cards, or goes round them again.
  constexpr size_t most_workers_a_card = 16;
  const size_t count = settings.threads != 0 ? size_t(settings.threads) : gpus.size();
  if (count > most_workers_a_card * gpus.size()) {
    throw UsageError(fmt::format("-t {} would start more than {} workers on each GPU: for CPU threads, add -d cpu",
                                 count, most_workers_a_card));
  }
  for (size_t i = 0; i < count; i++) devices.push_back(gpu_device(gpus, u32(i % gpus.size())));
  if (std::ranges::any_of(settings.pools, names_cpu)) devices.push_back(cpu_device(0));
  return devices;
}

// Unless the user has counted the cards, a list that is too long more likely means that one is gone, which a restart
// may cure. Its values cannot be dealt out, as those after the lost card would reach the wrong ones.
std::vector<CardSettings> settings_for(const Settings& settings, size_t cards) {
  try {
    return settings.cards.for_cards(
        cards, {.temperature = settings.temperature, .max_memory_celsius = settings.max_memory_celsius});
  } catch (const MoreValuesThanCards& error) {
    if (settings.devices.empty() ? settings.threads != 0 : !takes_every_gpu(settings.devices)) throw;
    throw CudaError(fmt::format("a card may be missing, as only {} {} found (see nvidia-smi and dmesg): {}", cards,
                                cards == 1 ? "was" : "were", error.what()));
  }
}

void deal_rules(const std::vector<CardRule>& rules, const std::vector<Device*>& cards,
                const std::vector<GpuInfo>& gpus) {
  for (size_t i = 0; i < rules.size(); i++) {
    const DeviceChoices& match = rules[i].match;
    bool is_used = false;
    for (Device* card : cards) {
      if (!match.empty() && !is_matched(match, gpus, card->gpu_index)) continue;
      card->card.rules.push_back(rules[i]);
      is_used = true;
    }
    if (is_used) continue;
    std::vector<std::string> typed;
    for (const DeviceChoice& choice : match) typed.push_back(format_device(choice));
    const bool counts = std::ranges::any_of(
        match, [](const DeviceChoice& choice) { return choice.kind == DeviceChoice::Kind::index || choice.namesake; });
    log::warning(R"(Rule {} of "cards" has no effect, as no card in use matches "{}"{})", i + 1,
                 match.empty() ? "all" : fmt::format("{}", fmt::join(typed, ",")),
                 counts ? ". If a card is gone, the later ones have its number: match by PCI address" : "");
  }
}

bool is_unusable(const Device& device) { return device.gpu && !device.gpu->unusable.empty(); }

// One old card does not stop a rig, unless it was asked for by name.
void leave_out_unusable(std::vector<Device>& devices, bool named) {
  const bool fatal = named || std::ranges::all_of(devices, is_unusable);
  for (const Device& device : devices) {
    if (!is_unusable(device)) continue;
    const std::string card = fmt::format("{} ({})", device.label, device.name);
    if (fatal) throw CudaError(fmt::format("{} cannot be used: {}", card, device.gpu->unusable));
    log::warning("{} is left out: {}", card, device.gpu->unusable);
  }
  std::erase_if(devices, is_unusable);
}

}  // namespace

u32 usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? u32(CPU_COUNT(&cores)) : 1;
}

Device cpu_device(int threads) {
  const u32 workers = threads != 0 ? u32(threads) : usable_cores();
  return {.label = "CPU",
          .name = fmt::format("{} {} thread{}", workers, name_of(supported_instruction_sets().back()),
                              workers == 1 ? "" : "s"),
          .workers = workers};
}

CudaSetup Device::setup(const Algorithm& algorithm) const {
  const bool is_for_each_block = algorithm.dataset && algorithm.dataset->is_for_each_block;
  return {.batch = card.on(&algorithm).batch,
          .shared_memory_limit = shared_memory_limit,
          .variant = autotune ? std::nullopt : std::optional<size_t>(0),
          .second_table = second_table && (meets_new_blocks || !is_for_each_block)};
}

std::string Device::settings_line(const Algorithm& algorithm) const {
  return fmt::format("{} on {}: {}", label_and_address(), algorithm.name, describe(card.on(&algorithm)));
}

std::string Device::label_and_address() const { return gpu ? fmt::format("{} ({})", label, gpu->pci_address) : label; }

bool may_use_gpus(const Settings& settings) {
  const auto is_cpu = [](const DeviceChoice& choice) {
    return choice.kind == DeviceChoice::Kind::cpu && !choice.excludes;
  };
  return settings.devices.empty() || !std::ranges::all_of(settings.devices, is_cpu);
}

std::vector<Device> select_devices(const Settings& settings, const std::vector<GpuInfo>& gpus) {
  std::vector<Device> devices = chosen_devices(settings, gpus);
  std::vector<Device*> cards;
  for (Device& device : devices) {
    device.autotune = settings.autotune;
    device.shared_memory_limit = u32(settings.shared_kilobytes) << 10;
    device.second_table = settings.second_table;
    device.meets_new_blocks = settings.command == Command::mine;
    device.rate_window_seconds = std::max(settings.rate_window_seconds, 2);
    if (device.gpu) cards.push_back(&device);
  }
  deal_rules(settings.card_rules, cards, gpus);
  if (cards.empty()) return devices;

  const std::vector<CardSettings> card_settings = settings_for(settings, cards.size());
  for (size_t i = 0; i < cards.size(); i++) {
    cards[i]->card.base = card_settings[i];
    if (std::ranges::count(cards, cards[i]->gpu_index, &Device::gpu_index) > 1) {
      cards[i]->label = fmt::format("GPU T{}", i);
    }
  }
  leave_out_unusable(devices, !settings.devices.empty() && !takes_every_gpu(settings.devices));
  return devices;
}

std::vector<size_t> devices_matching(const DeviceChoices& choices, const std::vector<Device>& devices,
                                     const std::vector<GpuInfo>& gpus) {
  std::vector<size_t> matching;
  for (size_t i = 0; i < devices.size(); i++) {
    const std::optional<u32> index = devices[i].gpu ? std::optional(devices[i].gpu_index) : std::nullopt;
    if (is_matched(choices, gpus, index)) matching.push_back(i);
  }
  return matching;
}

}  // namespace warpminer
