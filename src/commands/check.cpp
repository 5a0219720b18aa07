// --check: logs in to every pool, and says what each card would do. No card is opened, so its rate is an estimate.
#include <map>
#include <set>
#include <thread>

#include "algos/catalogue.hpp"
#include "base/clock.hpp"
#include "base/duration.hpp"
#include "base/text.hpp"
#include "src/commands/commands.hpp"
#include "src/commands/find_devices.hpp"
#include "src/commands/process.hpp"
#include "src/console/log.hpp"
#include "src/console/rate.hpp"
#include "src/engine/group_plan.hpp"
#include "src/keeper/keeper.hpp"
#include "src/mining/source_inbox.hpp"
#include "src/rig/card_guard.hpp"
#include "stratum/policy/check_settings.hpp"

namespace warpminer {
namespace {

constexpr size_t most_at_once = 32;
constexpr double most_silent_seconds = 20;
constexpr double most_seconds = 60;       // for every dialect's turn
constexpr double settling_seconds = 1;    // some pools send their difficulty, or hang up, after the first job
constexpr u64 context_bytes = 300 << 20;  // that CUDA takes of a card small enough for it to matter

// One attempt to get work.
class Visit {
 public:
  Visit(PoolSettings pool, double now) : ends_(now + most_seconds) {
    pool.retries = 0;
    pool.timeout = std::min(pool.timeout, most_silent_seconds);
    source_ = open_work_source({std::move(pool)}, [this](SourceEvent event) { inbox_.post(std::move(event)); });
  }

  // Empty until it is over.
  std::optional<PoolStatus> result(double now) {
    const SourceInbox::News news = inbox_.take();
    for (const SourceMessage& message : news.messages) log::debug("{}", message.text);
    PoolStatus status = source_->pools().front();
    if (status.job) ends_ = std::min(ends_, now + settling_seconds);
    if (news.gave_up) ends_ = now;
    if (now < ends_) return std::nullopt;
    if (status.disconnects != 0) status.job.reset();
    if (status.last_error.empty()) status.last_error = fmt::format("it sent no work in {:g} s", most_seconds);
    return status;
  }

 private:
  double ends_;
  SourceInbox inbox_;
  std::unique_ptr<WorkSource> source_;
};

// By the numbers of the enabled pools.
std::map<size_t, PoolStatus> visit_pools(const std::vector<PoolSettings>& pools) {
  std::map<size_t, PoolStatus> results;
  std::map<size_t, Visit> visits;
  for (size_t next = 0; next < pools.size() || !visits.empty();) {
    const double now = monotonic_seconds();
    for (; next < pools.size() && visits.size() < most_at_once; next++) {
      if (!pools[next].disabled) visits.try_emplace(next, pools[next], now);
    }
    for (auto visit = visits.begin(); visit != visits.end();) {
      const std::optional<PoolStatus> result = visit->second.result(now);
      if (result) results[visit->first] = *result;
      visit = result ? visits.erase(visit) : std::next(visit);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return results;
}

// 0 where there is nothing to go by.
double rough_rate(const Algorithm& algorithm, const GroupPlan& group, const std::vector<Device>& devices) {
  const Listing& listing = listing_of(algorithm);
  double rate = 0;
  for (const size_t index : group.devices) {
    const std::optional<GpuInfo>& gpu = devices[index].gpu;
    if (listing.clocks == 0 || !gpu) continue;
    const double transfers = 2e6 * gpu->memory_clock_mhz;
    rate += listing.rough_rate(1e6 * gpu->multiprocessors * gpu->core_clock_mhz, transfers * gpu->memory_bus_bits / 8);
  }
  return rate;
}

void print_line(std::string_view line) { fmt::print("{}\n", printable(line, 1000)); }

void print_pool(size_t number, const PoolSettings& pool, const PoolStatus& status, double rate) {
  print_line(fmt::format("Pool {}, {}, for {} {}: {}", number, pool.label(), pool.algorithm->name, pool.payee_text(),
                         status.job ? "ok" : "FAILED"));
  if (!status.job) return print_line("  " + status.last_error);
  const Job& job = *status.job;
  print_line(fmt::format("  dialect {}, work after {:.0f} ms, difficulty {}",
                         status.dialect.empty() ? "http" : status.dialect, 1000 * status.login_seconds,
                         difficulty_text(job.difficulty, job.unit)));
  const double hashes = 1 / job.target.probability();
  std::string line =
      fmt::format("  a {} takes {} hashes", job.solo ? "block" : "share", difficulty_text(hashes, Target::largest()));
  if (rate > 0) line += fmt::format(": {}, at an estimated {}", duration_text(hashes / rate), format_rate(rate));
  print_line(line);
}

// As the keeper reads them, which is asked to set nothing.
class CardReadings {
 public:
  CardReadings(const std::vector<Device>& devices, const Platform& platform) : may_set_(platform.may_set_cards) {
    std::set<std::string> cards;
    for (const Device& device : devices) {
      if (device.gpu) cards.insert(device.gpu->uuid);
    }
    if (cards.empty()) return;
    Keeper keeper(platform.faults);
    for (const std::string& uuid : cards) keeper.ask(uuid, {});
    for (const double deadline = monotonic_seconds() + most_silent_seconds;
         readings_.size() < cards.size() && monotonic_seconds() < deadline;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      for (const message::CardReport& report : keeper.tend(monotonic_seconds()))
        readings_[report.uuid] = report.readings;
    }
    keeper.finish();
  }

  [[nodiscard]] std::string flaw(const GpuInfo& gpu, const CardSettings& wanted) const {
    const auto found = readings_.find(gpu.uuid);
    const std::string stop =
        foreseen_stop(wanted, found != readings_.end() ? found->second : SensorReadings(), may_set_());
    if (!stop.empty()) return "WOULD NOT MINE: " + stop;
    const bool sets = wanted.locked_core_mhz || wanted.locked_memory_mhz || wanted.core_offset_mhz ||
                      wanted.memory_offset_mhz || wanted.fan;
    return sets && !may_set_() ? "WOULD NOT BE SET: only root may set its clocks and its fan" : "";
  }

 private:
  bool (*may_set_)();
  std::map<std::string, SensorReadings> readings_;
};

// `epoch` is empty if no pool has told it. False if anything is amiss.
bool print_device(const Device& device, const Algorithm& algorithm, std::optional<u64> epoch,
                  const CardReadings& cards) {
  print_line(device.settings_line(algorithm));
  if (const std::string flaw = device.gpu ? cards.flaw(*device.gpu, device.card.on(&algorithm)) : ""; !flaw.empty()) {
    print_line("  " + flaw);
    return false;
  }
  if (!device.gpu || !algorithm.dataset) return true;
  if (!epoch) {
    print_line("  the dataset's size is unknown without a pool");
    return true;
  }
  const u64 needed = algorithm.dataset->sizes(*epoch).device_bytes + context_bytes;
  const bool fits = needed <= device.gpu->memory_bytes;
  const KeptFile* const file = algorithm.dataset->file;
  const bool is_for_each_block = algorithm.dataset->is_for_each_block;
  const std::string dataset =
      file != nullptr ? std::string(file->name) : fmt::format("{} {}", is_for_each_block ? "block" : "epoch", *epoch);
  print_line(fmt::format("  {} needs {} MB of its {} MB: {}", dataset, needed >> 20, device.gpu->memory_bytes >> 20,
                         fits ? "ok" : "TOO LITTLE MEMORY"));
  if (fits && is_for_each_block && 2 * needed > device.gpu->memory_bytes) {
    print_line("  a second table does not fit, so it would pause at each block");
  }
  return fits;
}

// For each algorithm of the group, in the epoch with the largest dataset.
bool print_devices(const GroupPlan& group, const std::vector<Device>& devices,
                   const std::map<size_t, PoolStatus>& pools, const CardReadings& cards) {
  std::map<std::string_view, std::pair<const Algorithm*, std::optional<u64>>> mined;
  for (const auto& [number, status] : pools) {
    if (group.settings.pools[number].disabled) continue;
    auto& [algorithm, epoch] = mined[status.algorithm->name];
    algorithm = status.algorithm;
    if (!status.job || !algorithm->dataset) continue;
    const auto sizes = algorithm->dataset->sizes;
    if (!epoch || sizes(*epoch).device_bytes < sizes(status.job->epoch).device_bytes) epoch = status.job->epoch;
  }
  bool are_sound = true;
  for (const size_t index : group.devices) {
    for (const auto& [name, coin] : mined) are_sound &= print_device(devices[index], *coin.first, coin.second, cards);
  }
  return are_sound;
}

}  // namespace

ExitStatus run_check(const CommandContext& context) {
  const Settings& settings = context.settings;
  check_settings(settings.pools);
  const std::vector<Device> devices = find_devices(settings, context.platform);
  const Grouping grouping = plan_groups(settings, devices, gpus_for(settings));
  for (const std::string& warning : grouping.warnings) log::warning("{}", warning);

  const std::map<size_t, PoolStatus> pools = visit_pools(settings.pools);
  size_t failed = 0;
  for (const auto& [number, status] : pools) {
    double rate = 0;
    for (const GroupPlan& group : grouping.groups) {
      if (!group.settings.pools[number].disabled) rate = rough_rate(*status.algorithm, group, devices);
    }
    print_pool(number, settings.pools[number], status, rate);
    failed += status.job ? 0 : 1;
  }
  const CardReadings cards(devices, context.platform);
  bool are_sound = true;
  for (const GroupPlan& group : grouping.groups) are_sound &= print_devices(group, devices, pools, cards);

  if (failed != 0) fmt::print("{} of {} pools gave no work.\n", failed, pools.size());
  if (failed == 0 && are_sound)
    fmt::print("All is well{}. Nothing was mined, and nothing was set.\n",
               grouping.warnings.empty() ? "" : ", but for the warnings above");
  flush_output();
  if (failed != 0) return ExitStatus::no_pool;
  return are_sound ? ExitStatus::success : ExitStatus::device_failed;
}

}  // namespace warpminer
