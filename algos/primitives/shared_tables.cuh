// Byte tables in shared memory, read at random without bank conflicts.
//
// A warp's 64-bit load is served in two halves of 16 lanes, and is free of conflicts if each lane of a half has a pair
// of banks to itself. So a sheet has a row of 16 slots for each byte value, and lanes never meet in a slot.
#pragma once

#include "algos/primitives/byte_tables.hpp"

namespace warpminer::sheet {

constexpr u32 slots = 16;
constexpr u32 row_bytes = 8 * slots;
constexpr u32 words = 256 * slots;
constexpr u32 bytes = 8 * words;

// The whole block calls this, and must synchronise before it reads.
template <class Entry>
WARPMINER_DEVICE void fill(u64* memory, Entry entry) {
  for (u32 i = threadIdx.x; i < words; i += blockDim.x) memory[i] = entry(i / slots, i % slots);
}

// The address of a slot in the first row.
WARPMINER_DEVICE u32 column(const u64* memory, u32 slot) { return u32(__cvta_generic_to_shared(memory + slot)); }

// Where slot s holds table s % 4: the columns in which lane l finds table k ^ (l % 4), for k from 0 to 3.
WARPMINER_DEVICE std::array<u32, 4> staggered_columns(const u64* memory) {
  const u32 slot = threadIdx.x % slots;
  return {column(memory, slot), column(memory, slot ^ 1), column(memory, slot ^ 2), column(memory, slot ^ 3)};
}

// Chooses one of a word's four bytes for read().
WARPMINER_DEVICE u32 selector(u32 byte) { return row_bytes << 8 * byte; }

// A dot product picks the byte and makes its address in one instruction, which runs on the multiplier's pipe.
WARPMINER_DEVICE u64 read(u32 column, u32 word, u32 selector, u32 later_sheets = 0) {
  return static_cast<const u64*>(__cvta_shared_to_generic(__dp4a(word, selector, column)))[later_sheets * words];
}

WARPMINER_DEVICE u64 read_byte(u32 column, u64 word, int byte, u32 later_sheets = 0) {
  return read(column, u32(word >> 32 * (byte / 4)), selector(byte % 4), later_sheets);
}

}  // namespace warpminer::sheet

namespace warpminer {

// A circulant table in 1, 2 or 4 sheets, each turned by one byte more. More sheets spare the ALU, which pays only where
// it has other work to do during the look-ups.
template <int sheets = 1>
class SharedCirculant {
 public:
  static constexpr int turns = sheets;
  static constexpr u32 shared_bytes = sheets * sheet::bytes;

  // The whole block constructs it together.
  WARPMINER_DEVICE SharedCirculant(u64* memory, const ByteTable& table)
      : column_(sheet::column(memory, threadIdx.x % sheet::slots)) {
    WARPMINER_UNROLL
    for (int turn = 0; turn < turns; turn++) {
      sheet::fill(memory + turn * sheet::words, [&](u32 value, u32 /*slot*/) { return rotl(table[value], 8 * turn); });
    }
    __syncthreads();
  }

  [[nodiscard]] WARPMINER_DEVICE u64 entry(int turn, u64 word, int byte) const {
    return sheet::read_byte(column_, word, byte, turn);
  }

 private:
  u32 column_;
};

}  // namespace warpminer
