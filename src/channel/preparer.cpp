#include "src/channel/preparer.hpp"

#include <algorithm>

#include "base/clock.hpp"
#include "src/worker/known_answer.hpp"

namespace warpminer {

void Preparer::take(message::Cache cache) {
  const bool is_in_use = cache_.memory && cache.epoch == cache_.epoch;
  next_cache_ = is_in_use ? message::Cache() : std::move(cache);
  channel_.send(message::Mapped{}, Wait::yes);
}

bool Preparer::is_ready_for(const Work& work) const {
  return !algorithm_.dataset || (built_ == work.epoch && !owes_answer_ && searcher_.ready_for(work));
}

// A new ProgPoW period usually takes one call, and then the engine hears nothing.
bool Preparer::prepare(const Work& work) {
  if (built_ != work.epoch && building_ != work.epoch) begin_building(work.epoch);
  message::Cache earlier;  // stays mapped until the searcher has seen its successor
  if (next_cache_.memory) earlier = std::exchange(cache_, std::exchange(next_cache_, {}));

  Preparation done;
  try {
    done = searcher_.prepare(work, cache_.memory->bytes());
  } catch (const DatasetTooLarge& error) {
    building_ = built_ = std::nullopt;
    owes_answer_ = false;
    channel_.send(message::TooLarge{work.epoch, error.what()}, Wait::yes);
    return false;
  }
  mended_items_ += done.mended_items;
  if (searcher_.ready_for(work)) {
    finish(work, done.builds_ahead);
  } else {
    owes_answer_ = true;
    channel_.send(message::Preparing{.epoch = work.epoch, .part = done.part}, Wait::yes);
  }
  return true;
}

void Preparer::begin_building(u64 epoch) {
  building_ = epoch;
  built_.reset();
  owes_answer_ = true;
  began_ = monotonic_seconds();
  channel_.send(message::Preparing{.epoch = epoch, .begins_dataset = true}, Wait::yes);
  // The most is free while the searcher has no dataset, as before its first.
  if (free_bytes_ != nullptr) room_bytes_ = std::max(room_bytes_, free_bytes_());
}

void Preparer::finish(const Work& work, bool builds_ahead) {
  if (!std::exchange(is_tested_, true)) check_searcher_on(algorithm_, searcher_, work, cache_.memory->bytes());
  building_.reset();
  built_ = work.epoch;
  if (!std::exchange(owes_answer_, false) && mended_items_ == 0) return;
  const double now = monotonic_seconds();
  channel_.send(message::Prepared{.epoch = work.epoch,
                                  .time = now,
                                  .seconds = now - began_,
                                  .mended_items = std::exchange(mended_items_, 0),
                                  .room_bytes = room_bytes_,
                                  .builds_ahead = builds_ahead},
                Wait::yes);
}

void Preparer::inspect() {
  const bool is_spoiled = built_ && !searcher_.is_intact();
  if (is_spoiled) built_.reset();
  channel_.send(message::Inspected{is_spoiled}, Wait::yes);
}

}  // namespace warpminer
