// A dataset on a card. Memory that is overclocked may mine well and still spoil a build, so each item is kept only once
// two builds agree on it, and the sum of those is the measure of the dataset from then on.
#pragma once

#include <optional>

#include "algos/dag/cache.hpp"
#include "algos/searcher.hpp"
#include "cuda/runtime.hpp"

namespace warpminer::dag {

class DeviceDataset {
 public:
  struct Tally {
    u64 checksum;  // of the items that two builds agreed on
    u64 differing_items;
  };

  explicit DeviceDataset(const Card& card) : multiprocessors_(card.multiprocessors) {}

  [[nodiscard]] bool holds(u64 epoch) const { return epoch_ == epoch && !building_; }

  // One slice, as Searcher::prepare. If the new dataset could not fit even in the old one's place, the old one stays.
  Preparation build(u64 epoch, const Shape& shape, ByteView cache);

  // If not, the dataset is dropped.
  bool is_intact();

  [[nodiscard]] Item* items() const { return items_.get(); }
  [[nodiscard]] const Shape& shape() const { return shape_; }

  // The sum of (2i + 1) * x[i] over its 64-bit words x.
  [[nodiscard]] u64 checksum() const { return checksum_; }

 private:
  // What is needed only meanwhile.
  struct Building {
    DeviceArray<Item> cache;
    DeviceArray<bool> settled;  // for each warp's items
    DeviceArray<Tally> tally;
    u32 pass = 0;
    u32 next_item = 0;
    u64 reported_items = 0;
  };

  void allocate(const Shape& shape);
  void upload(ByteView cache);
  void build_slice();
  u64 finish_pass(ByteView cache);
  bool sums_to(const Item* items, u32 count, u64 checksum);
  void drop();

  u32 multiprocessors_;
  WaitedStream stream_;
  DeviceArray<u64> sum_ = device_array<u64>(1);
  std::optional<u64> epoch_;
  Shape shape_;
  DeviceArray<Item> items_;
  std::optional<Building> building_;
  u32 slice_items_ = 0;
  u64 checksum_ = 0;
};

// The kernels. The items from `first` on, which is a multiple of 32, are only written if `settled` is null.
struct BuildStep {
  Item* items;
  const Item* cache;
  Divisor cache_items;
  u32 parents;
  u32 first;
  u32 end;
  bool* settled;
  DeviceDataset::Tally* tally;
};
void launch_build(const BuildStep& step, cudaStream_t stream);
void launch_checksum(const Item* items, u32 count, u64* sum, u32 multiprocessors, cudaStream_t stream);

WARPMINER_INLINE u64 checksum_term(u64 word, u64 index) { return (2 * index + 1) * word; }
u64 checksum_of(ByteView bytes);

// Throws DatasetTooLarge.
[[noreturn]] void refuse(u64 needed, u64 free);

}  // namespace warpminer::dag
