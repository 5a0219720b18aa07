#include "src/api/metrics.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"

namespace warpminer {
namespace {

using Reading = std::optional<double>;

std::string label(std::string_view name, std::string_view value) {
  std::string escaped;
  for (const char c : printable(value)) {
    if (c == '\\' || c == '"') escaped += '\\';
    escaped += c;
  }
  return fmt::format("{}=\"{}\"", name, escaped);
}

std::string labels_of(const DeviceStatus& device, size_t /*index*/) {
  return label("device", device.label) + ',' + label("pci", device.gpu ? device.gpu->pci_address : "");
}

// Two pools may have one name.
std::string labels_of(const PoolStatus& pool, size_t index) {
  return fmt::format("pool=\"{}\",{}", index, label("name", pool.name));
}

std::string labels_of(const GroupStatus& group, size_t index) {
  return fmt::format("group=\"{}\",{}", index, label("algorithm", group.algorithm));
}

Reading scaled(std::optional<u32> value, double factor) { return value ? Reading(*value * factor) : std::nullopt; }

// The samples of one metric must stand together, after its help.
class Page {
 public:
  void metric(std::string_view name, std::string_view help) {
    name_ = fmt::format("warpminer_{}", name);
    heading_ =
        fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help, name.ends_with("_total") ? "counter" : "gauge");
  }

  void sample(const std::string& labels, Reading value) {
    if (!value) return;
    text_ += std::exchange(heading_, "") + name_ + (labels.empty() ? "" : '{' + labels + '}');
    text_ += fmt::format(" {}\n", *value);
  }

  void single(std::string_view name, std::string_view help, double value) {
    metric(name, help);
    sample("", value);
  }

  template <typename T, typename Read>
  void each(const std::vector<T>& items, std::string_view name, std::string_view help, Read read) {
    metric(name, help);
    for (size_t i = 0; i < items.size(); i++) sample(labels_of(items[i], i), read(items[i]));
  }

  void outcomes(const std::string& labels, const auto& shares) {
    sample(labels + R"(,outcome="accepted")", shares.accepted);
    sample(labels + R"(,outcome="refused")", shares.refused);
    sample(labels + R"(,outcome="stale")", shares.stale);
    sample(labels + R"(,outcome="unanswered")", shares.unanswered);
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::string name_;
  std::string heading_;
};

void add_devices(Page& page, const std::vector<DeviceStatus>& devices) {
  using D = const DeviceStatus&;
  page.metric("device_info", "Always 1. The labels name the device.");
  for (D d : devices) {
    page.sample(labels_of(d, 0) + ',' + label("name", d.name) + ',' + label("uuid", d.gpu ? d.gpu->uuid : ""), 1);
  }
  page.metric("device_group_info", "Always 1. The labels name the device's group and its present algorithm.");
  for (D d : devices) {
    page.sample(labels_of(d, 0) + ',' + label("group", std::to_string(d.group)) + ',' + label("algorithm", d.algorithm),
                1);
  }
  page.metric("device_state", "1 for the state that the device is in, 0 for the others.");
  for (D d : devices) {
    for (int state = 0; state <= int(DeviceState::failed); state++) {
      page.sample(labels_of(d, 0) + ',' + label("state", name_of(DeviceState(state))), int(d.state) == state);
    }
  }
  page.metric("device_shares_total", "Shares that the device found, by their fate.");
  for (D d : devices) page.outcomes(labels_of(d, 0), d.shares);

  const auto each = [&](std::string_view name, std::string_view help, auto read) {
    page.each(devices, name, help, read);
  };
  each("device_hashes_total", "Hashes in finished batches.", [](D d) { return d.hashes; });
  each("device_hashes_per_second", "The counted rate.", [](D d) { return d.counted_rate; });
  each("device_steady_hashes_per_second", "The counted rate, as it would be in the benchmark's order of stages.",
       [](D d) { return d.steady_rate(); });
  each("device_audited_hashes_per_second", "The rate that the hits confirmed by the CPU imply.",
       [](D d) { return d.audited_rate; });
  each("device_unstable", "1 if the audited rate is well below the counted one.", [](D d) { return d.unstable; });
  each("device_wrong_results_total", "Results that failed the CPU's check.", [](D d) { return d.wrong_results; });
  each("device_failures_total", "Times that the device's worker failed or hung.", [](D d) { return d.failures; });
  each("device_epoch", "The epoch of the job's dataset.", [](D d) { return d.epoch ? *d.epoch : Reading(); });
  each("device_dataset_built_ratio", "How much of that dataset is built, from 0 to 1.",
       [](D d) { return d.dataset_built; });
  each("device_dataset_faults_total", "Times that a dataset was spoiled or had to be mended.",
       [](D d) { return d.dataset_faults; });
  each("device_temperature_celsius", "The card's temperature.", [](D d) { return scaled(d.sensors.celsius, 1); });
  each("device_memory_temperature_celsius", "That of its memory.",
       [](D d) { return scaled(d.sensors.memory_celsius, 1); });
  each("device_fan_ratio", "The fan's speed, from 0 to 1.", [](D d) { return scaled(d.sensors.fan_percent, 0.01); });
  each("device_power_watts", "The card's power draw.", [](D d) { return scaled(d.sensors.milliwatts, 1e-3); });
  each("device_energy_joules_total", "What the card has drawn.", [](D d) { return d.joules; });
  each("device_power_limit_watts", "Its limit.", [](D d) { return scaled(d.sensors.limit_milliwatts, 1e-3); });
  each("device_core_clock_hertz", "The core clock.", [](D d) { return scaled(d.sensors.core_mhz, 1e6); });
  each("device_memory_clock_hertz", "The memory clock.", [](D d) { return scaled(d.sensors.memory_mhz, 1e6); });
  each("device_throttled", "1 if the driver holds the clocks down.", [](D d) { return !d.sensors.throttling.empty(); });
}

void add_pools(Page& page, const std::vector<PoolStatus>& pools) {
  using P = const PoolStatus&;
  page.metric("pool_shares_total", "Shares for the pool, by their fate.");
  for (size_t i = 0; i < pools.size(); i++) page.outcomes(labels_of(pools[i], i), pools[i]);

  const auto each = [&](std::string_view name, std::string_view help, auto read) {
    page.each(pools, name, help, read);
  };
  each("pool_active", "1 for the pool in use.", [](P p) { return p.active; });
  each("pool_preferred", "1 for its group's first choice. The others are backups.", [](P p) { return p.preferred; });
  each("pool_ready", "1 if the pool is connected and has sent a job.",
       [](P p) { return p.state == PoolStatus::State::ready; });
  each("pool_blocks_total", "Accepted shares that were blocks.", [](P p) { return p.blocks; });
  each("pool_disconnects_total", "Lost connections.", [](P p) { return p.disconnects; });
  each("pool_difficulty", "The difficulty of a share.", [](P p) { return p.job ? p.job->difficulty : Reading(); });
  each("pool_latency_seconds", "The time that the last answer to a share took.", [](P p) { return p.ping_seconds; });
}

}  // namespace

std::string metrics_text(const Status& status) {
  Page page;
  page.metric("info", "Always 1. The labels name the version and the present algorithm.");
  page.sample(label("version", WARPMINER_VERSION) + ',' + label("algorithm", status.algorithm), 1);
  page.single("uptime_seconds", "The time since the start.", status.uptime_seconds);
  page.single("waiting_seconds_total", "The time spent without a job.", status.waiting_seconds);
  page.single("scheduled_pause", "1 while --pause-between holds.", status.paused_until ? 1 : 0);
  page.single("pool_side_hashes_per_second", "The rate that the accepted shares of the last ten minutes imply.",
              status.pool_side_rate);
  using G = const GroupStatus&;
  page.each(status.groups, "group_hashes_per_second", "The counted rate of the group's devices.",
            [](G g) { return g.counted_rate; });
  page.each(status.groups, "group_pool_side_hashes_per_second", "The rate that its accepted shares imply.",
            [](G g) { return g.pool_side_rate; });
  add_devices(page, status.devices);
  add_pools(page, status.pools);
  return page.text();
}

}  // namespace warpminer
