#include "src/mining/epoch_outlook.hpp"

#include <cmath>
#include <numeric>

#include "src/console/log.hpp"

namespace warpminer {
namespace {

constexpr double day_seconds = 86'400;

}  // namespace

EpochCalendar::EpochCalendar(const Dataset& dataset, u64 epoch, std::optional<u64> height) : dataset_(dataset) {
  if (height && epoch_at(*height) == epoch) {
    height_ = height;
    return;
  }
  // Epochs need not be numbered in their order, so this goes through them all.
  constexpr int most_epochs = 10'000;
  constexpr u64 longest_epoch = 1 << 20;
  u64 start = 0;
  for (int i = 0; i < most_epochs && !height_; i++) {
    const std::optional<u64> next = next_start(start, start + longest_epoch);
    if (!next) break;
    if (epoch_at(start) == epoch) height_ = *next - 1;
    start = *next;
  }
}

std::optional<u64> EpochCalendar::epoch_at(u64 height) const {
  try {
    return dataset_.epoch(height);
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

// The first height up to `last` that is not in the epoch of `from`.
std::optional<u64> EpochCalendar::next_start(u64 from, u64 last) const {
  const std::optional<u64> epoch = epoch_at(from);
  if (last <= from || epoch_at(last) == epoch) return std::nullopt;
  while (last - from > 1) {
    const u64 middle = std::midpoint(from, last);
    (epoch_at(middle) == epoch ? from : last) = middle;
  }
  return last;
}

u64 EpochCalendar::height_after(double seconds) const {
  return *height_ + u64(std::ceil(seconds / std::max(dataset_.block_seconds, 0.1)));
}

std::optional<u64> EpochCalendar::next_epoch(double seconds) const {
  const std::optional<u64> start = height_ ? next_start(*height_, height_after(seconds)) : std::nullopt;
  return start ? epoch_at(*start) : std::nullopt;
}

std::optional<double> EpochCalendar::seconds_until_outgrown(u64 bytes, double most_seconds) const {
  for (std::optional<u64> start = height_; start && (start = next_start(*start, height_after(most_seconds)));) {
    const std::optional<u64> epoch = epoch_at(*start);
    if (epoch && dataset_.sizes(*epoch).device_bytes > bytes) return double(*start - *height_) * dataset_.block_seconds;
  }
  return std::nullopt;
}

void EpochOutlook::look(const Job& job) {
  constexpr double ahead_seconds = 1800;
  const std::optional<Dataset>& dataset = job.algorithm->dataset;
  // A pool's whims cost nothing here, as a cache takes far longer than a calendar.
  if (!dataset || !rig_.cache() || rig_.has_no_room()) {
    seen_ = {};
    return;
  }
  if (const std::tuple place{job.algorithm, job.epoch, job.height}; std::exchange(seen_, place) != place) {
    rig_.foresee(EpochCalendar(*dataset, job.epoch, job.height).next_epoch(ahead_seconds));
  }

  constexpr size_t most_weighed = 1000;
  if (weighed_.size() > most_weighed) weighed_.clear();
  const u64 occasion =
      dataset->is_for_each_block ? u64(double(job.epoch) * dataset->block_seconds / day_seconds) : job.epoch;
  for (const DeviceRunner& runner : rig_.devices()) {
    const bool has_dataset = runner.room_bytes() != 0 && runner.speed() > 0;
    if (has_dataset && weighed_.emplace(&runner, job.algorithm, occasion).second) warn_if_outgrown(runner, job);
  }
}

void EpochOutlook::warn_if_outgrown(const DeviceRunner& runner, const Job& job) {
  // For the kernels, which the driver loads after the room was measured.
  constexpr u64 spare_bytes = 32 << 20;
  const u64 room = runner.room_bytes() - std::min(runner.room_bytes(), spare_bytes);
  const EpochCalendar calendar(*job.algorithm->dataset, job.epoch, job.height);
  const std::optional<double> seconds =
      calendar.seconds_until_outgrown(room, job.algorithm->dataset->warning_days * day_seconds);
  if (!seconds) return;
  const double days = std::round(*seconds / day_seconds);
  log::warning("{} can mine this coin for {}: its dataset will then outgrow the card's {} MB of free memory",
               runner.device().label_and_address(),
               days < 2 ? "a day or so at most" : fmt::format("about {:.0f} more days", days),
               runner.room_bytes() >> 20);
}

}  // namespace warpminer
