#include "src/console/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "src/console/rate.hpp"
#include "src/status/health.hpp"

namespace warpminer {
namespace {

using Row = std::vector<std::string>;

std::string reading(std::optional<u32> value, std::string_view unit, u32 divisor = 1) {
  return value ? fmt::format("{}{}", (*value + divisor / 2) / divisor, unit) : "";
}

std::string efficiency(std::optional<double> hashes_per_joule) {
  return hashes_per_joule ? format_efficiency(*hashes_per_joule) : "";
}

std::string shares(const auto& counts) {
  return fmt::format("{}/{}/{}", counts.accepted, counts.refused, counts.stale);
}

// The time is written as the log's own, by which the line that tells more can be found.
std::string dated_reason(const DeviceStatus& device) {
  std::tm local{};
  std::array<char, 32> since{};
  std::strftime(since.data(), since.size(), "%F %T", localtime_r(&device.since, &local));
  return fmt::format("since {}: {}", since.data(), device.reason);
}

std::string notes(const DeviceStatus& device) {
  std::string text;
  const auto note = [&](const std::string& words) { text += (text.empty() ? "" : "; ") + words; };
  if (!device.reason.empty()) note(dated_reason(device));
  if (device.unstable) note("unstable");
  if (device.wrong_results != 0) note(fmt::format("wrong results: {}", device.wrong_results));
  if (device.dataset_faults != 0) note(fmt::format("dataset faults: {}", device.dataset_faults));
  if (device.failures != 0) note(fmt::format("failures: {}", device.failures));
  if (!device.sensors.throttling.empty()) note("held by " + device.sensors.throttling);
  return text;
}

Row row_of(const DeviceStatus& device) {
  const SensorReadings& sensors = device.sensors;
  std::string name = device.name.substr(device.name.starts_with("NVIDIA ") ? 7 : 0, 24);
  return {device.label,
          std::move(name),
          std::string(name_of(device.state)),
          format_rate(device.counted_rate),
          format_rate(device.audited_rate),
          shares(device.shares),
          reading(sensors.celsius, " C"),
          reading(sensors.memory_celsius, " C"),
          reading(sensors.fan_percent, "%"),
          reading(sensors.milliwatts, " W", 1000),
          efficiency(device.hashes_per_joule()),
          sensors.core_mhz ? reading(sensors.core_mhz, "/") + reading(sensors.memory_mhz, "") : "",
          notes(device)};
}

Row group_row(const Status& status, size_t index) {
  const GroupStatus& group = status.groups.at(index);
  std::optional<u32> milliwatts;
  double metered_rate = 0;
  for (const DeviceStatus& device : status.devices) {
    if (device.group != index || device.sensors.milliwatts.value_or(0) == 0) continue;
    milliwatts = milliwatts.value_or(0) + *device.sensors.milliwatts;
    metered_rate += device.earning_rate();
  }
  const auto minutes = u64(status.uptime_seconds / 60);
  return {status.groups.size() == 1 ? "Rig" : fmt::format("Group {}", index),
          group.algorithm,
          fmt::format("up {}:{:02}", minutes / 60, minutes % 60),
          format_rate(group.counted_rate),
          format_rate(group.audited_rate),
          shares(group.shares),
          "",
          "",
          "",
          reading(milliwatts, " W", 1000),
          milliwatts ? efficiency(metered_rate * 1000 / *milliwatts) : ""};
}

Row row_of(const PoolStatus& pool, size_t index) {
  const bool is_mined = pool.active && pool.state == PoolStatus::State::ready;
  return {std::to_string(index),
          pool.name,
          pool.algorithm != nullptr ? std::string(pool.algorithm->name) : "",
          printable(pool.user),
          is_mined ? "mining" : std::string(name_of(pool.state)),
          shares(pool),
          pool.ping_seconds > 0 ? fmt::format("{:.0f} ms", 1000 * pool.ping_seconds) : "",
          pool.state == PoolStatus::State::failed ? pool.last_error : ""};
}

// The first `text_columns` and the last are aligned left.
std::vector<std::string> aligned(std::vector<Row> rows, size_t text_columns) {
  const size_t columns = rows[0].size();
  for (Row& row : rows) row.resize(columns);
  std::vector<std::string> lines(rows.size());
  for (size_t column = 0; column < columns; column++) {
    size_t width = 0;
    for (size_t row = 1; row < rows.size(); row++) width = std::max(width, rows[row][column].size());
    if (width == 0) continue;
    width = std::max(width, rows[0][column].size());
    const bool left = column < text_columns || column + 1 == columns;
    for (size_t row = 0; row < rows.size(); row++) {
      const std::string& cell = rows[row][column];
      const std::string padding(width - cell.size(), ' ');
      lines[row] += (left ? cell + padding : padding + cell) + "  ";
    }
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return lines;
}

}  // namespace

std::vector<std::string> device_table(const Status& status) {
  std::vector<Row> rows{{"Device", "Name", "State", "Rate", "Audited", "Acc/Ref/Stale", "Temp", "Memory", "Fan",
                         "Power", "Efficiency", "MHz", "Notes"}};
  for (size_t group = 0; group < status.groups.size(); group++) {
    for (const DeviceStatus& device : status.devices) {
      if (device.group == group) rows.push_back(row_of(device));
    }
    rows.push_back(group_row(status, group));
  }
  return aligned(std::move(rows), 3);
}

std::string summary_line(const Status& status) {
  const ShareCounts all = shares_of(status);
  std::optional<double> joules;
  u64 failures = 0;
  for (const DeviceStatus& device : status.devices) {
    if (device.joules) joules = joules.value_or(0) + *device.joules;
    failures += device.failures;
  }
  const auto clock = [](double seconds) {
    return fmt::format("{}:{:02}:{:02}", u64(seconds) / 3600, u64(seconds) / 60 % 60, u64(seconds) % 60);
  };
  return fmt::format(
      "Summary: up {}, idle {}; shares accepted {}, refused {}, stale {}, unanswered {}; blocks {}; restarts {}{}",
      clock(status.uptime_seconds), clock(status.waiting_seconds), all.accepted, all.refused, all.stale, all.unanswered,
      all.blocks, failures, joules ? fmt::format("; {:.3f} kWh", *joules / 3.6e6) : "");
}

std::vector<std::string> pool_table(const Status& status) {
  std::vector<Row> rows{{"Pool", "Name", "Algorithm", "User", "State", "Acc/Ref/Stale", "Latency", "Notes"}};
  for (size_t i = 0; i < status.pools.size(); i++) rows.push_back(row_of(status.pools[i], i));
  return aligned(std::move(rows), 5);
}

}  // namespace warpminer
