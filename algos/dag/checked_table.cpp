#include "algos/dag/checked_table.hpp"

#include <algorithm>
#include <ranges>

namespace warpminer::dag {
namespace {

std::set<u32> all_below(u32 count) {
  const auto numbers = std::views::iota(0U, count);
  return {numbers.begin(), numbers.end()};
}

}  // namespace

CheckedTable::CheckedTable(const Card& card, u32 items, u32 shift)
    : multiprocessors_(card.multiprocessors),
      size_(items),
      shift_(shift),
      memory_(device_array<u8>(u64{items} * sizeof(Item) + shift)),
      sums_(device_array<u64>(size_t{2} * chunks())),
      unwritten_(all_below(chunks())) {}

std::optional<CheckedTable> CheckedTable::allocate(const Card& card, u32 items, u64 left_free, u32 shift) {
  if (free_device_memory() < checked_table_bytes(items) + left_free) return std::nullopt;
  try {
    return CheckedTable(card, items, shift);
  } catch (const CudaError&) {
    if (cudaGetLastError() != cudaErrorMemoryAllocation) throw;
    return std::nullopt;
  }
}

void CheckedTable::start_over() {
  unwritten_ = all_below(chunks());
  failed_checks_ = 0;
}

CheckedTable::Run CheckedTable::take(u32 most, cudaStream_t stream) {
  is_checked_ = false;
  const u32 first = *unwritten_.begin();
  u32 end = first;
  while (end - first < most && unwritten_.erase(end) != 0) end++;
  warpminer::check(cudaMemsetAsync(&sums_[first], 0, (end - first) * sizeof(u64), stream), "building the table");
  return {first * chunk_items, std::min(end * chunk_items, size_), &sums_[first]};
}

// A wrong sum may be a wrong read, which leaves the memory as it should be.
u32 CheckedTable::check(const WaitedStream& stream) {
  constexpr u32 most_failed_checks = 12;
  std::set<u32> suspects = all_below(chunks());
  for (int attempt = 0; attempt < 3 && !suspects.empty(); attempt++) suspects = misread(suspects, stream);
  unwritten_.merge(suspects);
  is_checked_ = true;
  failed_checks_ = is_written() ? 0 : failed_checks_ + 1;
  if (failed_checks_ == most_failed_checks) {
    throw std::runtime_error("the table comes out wrong each time it is written: lower the clocks");
  }
  return u32(unwritten_.size());
}

std::set<u32> CheckedTable::misread(const std::set<u32>& suspects, const WaitedStream& stream) const {
  constexpr const char* doing = "checking the table";
  u64* const as_read = &sums_[chunks()];
  warpminer::check(cudaMemsetAsync(as_read, 0, chunks() * sizeof(u64), stream.get()), doing);
  for (const u32 chunk : suspects) {
    const u32 first = chunk * chunk_items;
    launch_checksum(items() + first, std::min(chunk_items, size_ - first), as_read + chunk, multiprocessors_,
                    stream.get());
  }
  stream.wait(doing);
  std::vector<u64> sums(size_t{2} * chunks());
  warpminer::check(cudaMemcpy(sums.data(), sums_.get(), sums.size() * sizeof(u64), cudaMemcpyDeviceToHost), doing);
  std::set<u32> differing = suspects;
  std::erase_if(differing, [&](u32 chunk) { return sums[chunk] == sums[chunks() + chunk]; });
  return differing;
}

}  // namespace warpminer::dag
