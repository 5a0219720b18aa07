// warpminer with simulated cards, the toy algorithms, and less patience with a card that fails.
#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "algos/registry.hpp"
#include "cards.hpp"
#include "searcher.hpp"
#include "src/commands/program.hpp"
#include "toy.hpp"

namespace warpminer::simulated {
namespace {

std::vector<GpuInfo> list_cards() {
  const CudaBuild build{.version = 13010, .machine_code = {75, 86}, .ptx = {75}};
  std::vector<GpuInfo> cards(card_count());
  while (!cards.empty() && card_state(0)["waking"] == Json(true)) {
    record(0, "waking");
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  for (int card = 0; card < std::ssize(cards); card++) {
    const int architecture = int(card_state(card)["sm"].integer().value_or(75));
    const int driver = int(card_state(card)["driver"].integer().value_or(build.version));
    cards[card] = {.name = std::string(card_state(card)["name"].string().value_or("Simulated GPU")),
                   .pci_address = fmt::format("0000:{:02x}:00.0", card + 1),
                   .uuid = uuid_of(card),
                   .compute_major = architecture / 10,
                   .compute_minor = architecture % 10,
                   .multiprocessors = 68,
                   .core_clock_mhz = 1800,
                   .memory_clock_mhz = 7000,
                   .memory_bus_bits = 256,
                   .memory_bytes = u64(card_state(card)["total_mb"].integer().value_or(8192)) << 20,
                   .unusable = why_unusable(build, architecture, driver)};
  }
  std::erase_if(cards, [](const GpuInfo& card) { return card_state(card_with_uuid(card.uuid))["gone"] == Json(true); });
  return cards;
}

int own_card() { return card_with_uuid(std::getenv("CUDA_VISIBLE_DEVICES")); }

std::unique_ptr<Searcher> open_card(const Algorithm& algorithm, const CudaSetup& setup) {
  return make_searcher(own_card(), algorithm, setup);
}

u64 free_bytes() { return u64(card_state(own_card())["free_mb"].integer().value_or(0)) << 20; }

std::vector<const Algorithm*> algorithms() {
  std::vector<const Algorithm*> known{&toy_dataset(), &toy()};
  if (!machine_state()["only_toys"].boolean().value_or(false)) {
    known.insert(known.end(), all_algorithms().begin(), all_algorithms().end());
  }
  if (machine_state()["small_verthash"].boolean().value_or(false)) {
    std::erase(known, find_algorithm("verthash"));
    known.push_back(&small_verthash());
  }
  return known;
}

u32 cards_on_bus() { return u32(machine_state()["cards_on_bus"].integer().value_or(card_count())); }

FaultPolicy fault_policy() {
  const Json machine = machine_state();
  const auto seconds = [&](const char* key, double usual) { return machine[key].number().value_or(usual); };
  return {.first_pause_seconds = 0.125,
          .retry_seconds = seconds("retry_seconds", 30),
          .hang_seconds = 3,
          .start_seconds = seconds("start_seconds", 20),
          .sensor_seconds = seconds("sensor_seconds", 5),
          .keeper_seconds = seconds("keeper_seconds", 20),
          .cooling_seconds = seconds("cooling_seconds", 15),
          .inspect_seconds = seconds("inspect_seconds", 60),
          .memory_seconds = seconds("memory_seconds", 1),
          .idle_seconds = seconds("idle_seconds", 10),
          .ledger_seconds = seconds("ledger_seconds", 0.5)};
}

AlertTimes alert_times() {
  const Json alerts = machine_state()["alerts"];
  const auto seconds = [&](const char* key, double usual) { return alerts[key].number().value_or(usual); };
  const AlertTimes real;
  return {.look = seconds("look", 0.25),
          .grace = seconds("grace", 3),
          .long_grace = seconds("long_grace", real.long_grace),
          .calm = seconds("calm", 2),
          .rate_span = seconds("rate_span", real.rate_span),
          .summary = seconds("summary", real.summary),
          .heartbeat = seconds("heartbeat", real.heartbeat),
          .first_retry = seconds("first_retry", 1),
          .request = seconds("request", real.request),
          .hook = seconds("hook", real.hook),
          .backlog = seconds("backlog", real.backlog),
          .last_words = seconds("last_words", real.last_words)};
}

}  // namespace
}  // namespace warpminer::simulated

int main(int argc, char** argv) {
  using namespace warpminer;
  const std::vector<const Algorithm*> algorithms = simulated::algorithms();
  return run_program(argc, argv,
                     {.algorithms = algorithms,
                      .list_gpus = simulated::list_cards,
                      .open_gpu = simulated::open_card,
                      .free_gpu_bytes = simulated::free_bytes,
                      .cards_on_bus = simulated::cards_on_bus,
                      .may_set_cards = [] { return simulated::card_state(0)["nvml"].string() != "denied"; },
                      .faults = simulated::fault_policy()},
                     simulated::alert_times());
}
