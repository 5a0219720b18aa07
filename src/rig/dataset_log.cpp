#include "src/rig/dataset_log.hpp"

#include <cmath>

#include "src/console/log.hpp"

namespace warpminer {

std::string dataset_name(const Algorithm& algorithm, u64 epoch) {
  const Dataset& dataset = *algorithm.dataset;
  if (dataset.file != nullptr) return fmt::format("the card's copy of {}", dataset.file->name);
  if (dataset.is_for_each_block) return fmt::format("the table of {} block {}", algorithm.name, epoch);
  return fmt::format("the dataset of {} epoch {}", algorithm.name, epoch);
}

void DatasetLog::progress(const Algorithm& algorithm, u64 epoch, double part, double now) {
  constexpr double interval_seconds = 2;
  if (now < next_progress_) return;
  next_progress_ = now + interval_seconds;
  log::detail("{}: building {}, {:.0f}%", label_, dataset_name(algorithm, epoch), std::floor(100 * part));
}

void DatasetLog::too_large(const std::string& shortage, const Algorithm& algorithm, u64 epoch) {
  const std::string dataset = fmt::format("{} {}", algorithm.name, algorithm.dataset->sizes(epoch).device_bytes);
  if (std::exchange(too_large_, dataset) == dataset) return;
  log::warning("{} rests until a job fits or the memory is free: {}", full_label_, shortage);
}

void DatasetLog::built(const Algorithm& algorithm, const message::Prepared& news, bool is_first,
                       bool wants_second_table) {
  const Dataset& dataset = *algorithm.dataset;
  const std::string name = dataset_name(algorithm, news.epoch);
  const u64 megabytes = dataset.sizes(news.epoch).device_bytes >> 20;
  next_progress_ = 0;
  if (std::exchange(too_large_, "").empty() && dataset.is_for_each_block && !is_first) {
    log::detail("{}: paused for {:.2f} s for {}", label_, news.seconds, name);
  } else {
    log::info("{}: built {} ({} MB) in {:.1f} s", label_, name, megabytes, news.seconds);
  }

  const bool pauses = dataset.is_for_each_block && wants_second_table && !news.builds_ahead;
  if (!std::exchange(told_of_pauses_, pauses) && pauses) {
    log::info("{} has no {} MB free for the next block's table, so it pauses at each block. That counts in its rate",
              full_label_, megabytes);
  }
}

void DatasetLog::mended(u64 items) const {
  log::warning("{}: {} item{} of its dataset came out wrong and had to be mended. Lower its memory clock", full_label_,
               items, items == 1 ? "" : "s");
}

void DatasetLog::spoiled() const {
  log::warning("{}: its dataset was spoiled, and is built again. Lower its memory clock", full_label_);
}

}  // namespace warpminer
