#include "src/audit/caches.hpp"

#include <algorithm>

#include "src/audit/kept_file.hpp"
#include "src/console/log.hpp"

namespace warpminer {
namespace {

constexpr size_t most_caches = 2;

std::string name_of(Caches::Key key) { return fmt::format("{} epoch {}", key.algorithm->name, key.epoch); }

// A kept file has lines of its own.
bool is_worth_a_line(Caches::Key key) {
  const Dataset& dataset = *key.algorithm->dataset;
  return dataset.file == nullptr && dataset.sizes(key.epoch).cache_bytes != 0;
}

}  // namespace

Caches::~Caches() {
  if (build_) build_->stop.request_stop();
}

SealedMemory::Shared Caches::tend(std::optional<Key> wanted, std::optional<Key> foreseen, double now) {
  if (build_ && build_->result.wait_for(std::chrono::seconds(0)) == std::future_status::ready) collect(now);
  for (Kept& kept : kept_) {
    if (kept.key == wanted || kept.key == foreseen) kept.wanted_at = now;
  }
  std::erase_if(kept_, [&](const Kept& kept) { return now > kept.wanted_at + keep_seconds; });
  forget_changed_files(now);

  const auto find = [&](std::optional<Key> key) {
    return std::ranges::find_if(kept_, [&](const Kept& kept) { return kept.key == key; });
  };
  if (const auto found = find(wanted); found != kept_.end()) {
    std::iter_swap(kept_.begin(), found);
    if (foreseen && foreseen != wanted && !build_ && kept_.size() < most_caches) start(*foreseen, true, now);
    return kept_.front().memory;
  }
  if (build_) {
    stop_for(wanted);
  } else if (wanted) {
    start(*wanted, false, now);
  }
  return nullptr;
}

void Caches::forget_changed_files(double now) {
  if (now < next_look_at_files_) return;
  next_look_at_files_ = now + 0.25;
  std::erase_if(kept_, [](const Kept& kept) {
    if (!kept.memory->has_changed()) return false;
    log::warning("{} has changed or cannot be read any more, and is checked again",
                 kept.key.algorithm->dataset->file->name);
    return true;
  });
}

void Caches::start(Key key, bool is_ahead, double now) {
  if (kept_.size() == most_caches) kept_.pop_back();
  const u64 size = key.algorithm->dataset->sizes(key.epoch).cache_bytes;
  if (is_worth_a_line(key)) {
    log::info("Building the cache for {} ({} MB){}", name_of(key), (size + (1 << 20) - 1) >> 20,
              is_ahead ? ", ahead of time" : "");
  }
  const std::stop_source stop;
  const auto make = [key, size, named = data_file_, token = stop.get_token()] {
    if (key.algorithm->dataset->file != nullptr) return fetch_kept_file(*key.algorithm, named, token);
    const auto fill = [&](std::span<u8> bytes) { key.algorithm->dataset->build_cache(key.epoch, bytes, token); };
    SealedMemory::Shared memory = SealedMemory::make("cache of " + name_of(key), size, fill);
    return token.stop_requested() ? nullptr : memory;
  };
  build_ = Build{key, is_ahead, now, stop, std::async(std::launch::async, make)};
}

// Every other build runs to its end, or a pool that flips between two epochs would never get either.
void Caches::stop_for(std::optional<Key> wanted) {
  if (build_->key == wanted) {
    build_->is_ahead = false;
  } else if (build_->is_ahead || !wanted || wanted->algorithm != build_->key.algorithm || !stopped_last_) {
    build_->stop.request_stop();
  }
}

void Caches::collect(double now) {
  Build build = *std::exchange(build_, std::nullopt);
  SealedMemory::Shared memory = build.result.get();
  stopped_last_ = !memory && !build.is_ahead;
  if (!memory) return;
  if (is_worth_a_line(build.key))
    log::info("Built the cache for {} in {:.1f} s", name_of(build.key), now - build.began);
  kept_.push_back({build.key, std::move(memory), now});
}

}  // namespace warpminer
