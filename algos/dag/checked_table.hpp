// Device memory that is written in chunks, each with a sum that its writer works out beside it. So reading a chunk
// back shows whether overclocked memory has spoiled it, and only that one is written again.
#pragma once

#include <set>

#include "algos/dag/device_dataset.hpp"

namespace warpminer::dag {

class CheckedTable {
 public:
  static constexpr u32 chunk_items = 1 << 19;

  // Whole chunks, but for the table's last.
  struct Run {
    u32 first_item = 0;
    u32 end_item = 0;
    u64* sums = nullptr;  // on the device: for each of them, the sum of checksum_term() over its words
  };

  // Empty unless so much memory then stays free. The items begin `shift` bytes after an aligned address.
  static std::optional<CheckedTable> allocate(const Card& card, u32 items, u64 left_free = 0, u32 shift = 0);

  // What a second table must leave to other programs, and to a desktop.
  static constexpr u64 courtesy_bytes = 256 << 20;

  [[nodiscard]] Item* items() const { return reinterpret_cast<Item*>(memory_.get() + shift_); }
  [[nodiscard]] u32 size() const { return size_; }
  [[nodiscard]] bool is_written() const { return unwritten_.empty(); }
  [[nodiscard]] bool is_ready() const { return is_written() && is_checked_; }
  [[nodiscard]] double part_written() const { return 1 - double(unwritten_.size()) / chunks(); }

  void start_over();

  // The next 1 to `most` unwritten chunks, which the caller now writes. Their sums are cleared on the stream.
  Run take(u32 most, cudaStream_t stream);

  // Its chunk is unwritten again.
  void doubt(u32 item) { unwritten_.insert(item / chunk_items); }

  // Waits for the stream, and doubts each chunk that differs from its sum. Returns how many are in doubt, and throws if
  // some have been so after every attempt.
  u32 check(const WaitedStream& stream);

 private:
  CheckedTable(const Card& card, u32 items, u32 shift);
  [[nodiscard]] u32 chunks() const { return blocks_for(size_, chunk_items); }
  [[nodiscard]] std::set<u32> misread(const std::set<u32>& suspects, const WaitedStream& stream) const;

  u32 multiprocessors_;
  u32 size_;
  u32 shift_;
  DeviceArray<u8> memory_;
  DeviceArray<u64> sums_;  // as written, and then as read
  std::set<u32> unwritten_;
  bool is_checked_ = false;
  u32 failed_checks_ = 0;  // in a row
};

}  // namespace warpminer::dag
