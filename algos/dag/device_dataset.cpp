#include "algos/dag/device_dataset.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/clock.hpp"
#include "cuda/devices.hpp"

namespace warpminer::dag {
namespace {

constexpr const char* building = "building the dataset";
constexpr u32 warp_items = 32;
constexpr u32 least_slice_items = 1 << 18;
constexpr double slice_seconds = 0.1;
constexpr u32 most_passes = 12;

}  // namespace

void refuse(u64 needed, u64 free) {
  throw DatasetTooLarge(fmt::format("{} MB of device memory are needed and {} MB are free",
                                    blocks_for<u64>(needed, 1 << 20), free >> 20));
}

u64 checksum_of(ByteView bytes) {
  u64 sum = 0;
  for (size_t i = 0; i < bytes.size() / 8; i++) {
    u64 word = 0;
    std::memcpy(&word, &bytes[8 * i], 8);
    sum += checksum_term(word, i);
  }
  return sum;
}

Preparation DeviceDataset::build(u64 epoch, const Shape& shape, ByteView cache) {
  if (holds(epoch)) return {};
  cache = cache.first(shape.cache_bytes());
  if (epoch_ != epoch) {
    allocate(shape);
    upload(cache);
    epoch_ = epoch;
    return {.part = 0};
  }

  build_slice();
  const u64 mended = building_->next_item == shape_.items ? finish_pass(cache) : 0;
  if (!building_) return {.mended_items = mended};
  // Two passes are usual, and share nearly all of the way.
  const double passes = building_->pass + double(building_->next_item) / shape_.items;
  return {.part = 0.495 * std::min(passes, 2.0) + 0.005 * passes / most_passes, .mended_items = mended};
}

bool DeviceDataset::is_intact() {
  if (!epoch_ || building_ || sums_to(items(), shape_.items, checksum_)) return true;
  drop();
  return false;
}

void DeviceDataset::allocate(const Shape& shape) {
  const u64 held = !items_ ? 0 : building_ ? shape_.device_bytes() : shape_.dataset_bytes();
  if (const u64 room = free_device_memory() + held; room < shape.device_bytes()) refuse(shape.device_bytes(), room);
  drop();
  shape_ = shape;
  slice_items_ = least_slice_items;
  try {
    items_ = device_array<Item>(shape.items);
    building_ = {device_array<Item>(shape.cache_items), device_array<bool>(blocks_for(shape.items, warp_items)),
                 device_array<Tally>(1)};
  } catch (const CudaError&) {
    // The driver may hold back some of what it calls free, and other programs allocate too.
    if (cudaGetLastError() != cudaErrorMemoryAllocation) throw;
    drop();
    refuse(shape.device_bytes(), free_device_memory());
  }
}

// Whatever was built from an earlier copy is in doubt again.
void DeviceDataset::upload(ByteView cache) {
  cudaStream_t stream = stream_.get();
  check(cudaMemcpyAsync(building_->cache.get(), cache.data(), cache.size(), cudaMemcpyHostToDevice, stream), building);
  check(cudaMemsetAsync(building_->settled.get(), 0, blocks_for(shape_.items, warp_items), stream), building);
  check(cudaMemsetAsync(building_->tally.get(), 0, sizeof(Tally), stream), building);
  stream_.wait(building);
}

void DeviceDataset::build_slice() {
  const u32 first = building_->next_item;
  const u32 count = std::min(slice_items_, shape_.items - first);
  const double start = monotonic_seconds();
  launch_build({.items = items(),
                .cache = building_->cache.get(),
                .cache_items = Divisor(shape_.cache_items),
                .parents = shape_.parents,
                .first = first,
                .end = first + count,
                .settled = building_->pass == 0 ? nullptr : building_->settled.get(),
                .tally = building_->tally.get()},
               stream_.get());
  stream_.wait(building);
  building_->next_item += count;

  // Later passes skip most items, so their speed says nothing.
  if (building_->pass != 0 || count != slice_items_) return;
  const double fitting = count * std::min(8.0, slice_seconds / (monotonic_seconds() - start));
  slice_items_ = std::max(u32(std::min<double>(fitting, shape_.items)) / least_slice_items, 1U) * least_slice_items;
}

// Returns the items that it has mended.
u64 DeviceDataset::finish_pass(ByteView cache) {
  building_->next_item = 0;
  if (building_->pass++ == 0) return 0;

  const Tally tally = stream_.wait_and_read(building_->tally.get(), building);
  u64 mended = tally.differing_items - std::exchange(building_->reported_items, tally.differing_items);
  // Two builds from a damaged cache would agree.
  if (!sums_to(building_->cache.get(), shape_.cache_items, checksum_of(cache))) {
    upload(cache);
    building_->reported_items = 0;
    mended++;
  }
  if (mended == 0) {
    checksum_ = tally.checksum;
    building_.reset();
  } else if (building_->pass == most_passes) {
    drop();
    throw std::runtime_error("the dataset comes out differently each time it is built: lower the memory clock");
  }
  return mended;
}

// A wrong sum may be a wrong read, which leaves the memory as it should be. A right one is no accident.
bool DeviceDataset::sums_to(const Item* items, u32 count, u64 checksum) {
  constexpr const char* summing = "checking the dataset";
  for (int attempt = 0; attempt < 3; attempt++) {
    check(cudaMemsetAsync(sum_.get(), 0, sizeof(u64), stream_.get()), summing);
    launch_checksum(items, count, sum_.get(), multiprocessors_, stream_.get());
    if (stream_.wait_and_read(sum_.get(), summing) == checksum) return true;
  }
  return false;
}

void DeviceDataset::drop() {
  epoch_.reset();
  building_.reset();
  items_.reset();
}

}  // namespace warpminer::dag
