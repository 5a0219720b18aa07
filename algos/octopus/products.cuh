// A warp's product of 16 rows and 8 columns of 32 bytes, on each kind of card.
#pragma once

#include "algos/dag/quarters.cuh"
#include "algos/octopus/tiles.hpp"

namespace warpminer::octopus {

// In order of age: a card that has one has those before it too.
enum class Instruction : u8 { dp4a, m8n8k16, m16n8k32 };

#if __CUDA_ARCH__ >= 800
constexpr Instruction newest_instruction = Instruction::m16n8k32;
#elif __CUDA_ARCH__ >= 750
constexpr Instruction newest_instruction = Instruction::m8n8k16;
#else
constexpr Instruction newest_instruction = Instruction::dp4a;
#endif

template <Instruction instruction>
struct Multiply {
  WARPMINER_DEVICE void operator()(Sums& sums, const Rows& rows, const Column& column) const {
    const std::array<u32, 4>& a = rows.words;
    const std::array<u32, 2>& b = column.words;
    if constexpr (instruction == Instruction::m16n8k32) {
      asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
          "{%0, %1, %2, %3};"
          : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
          : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
    } else {
      WARPMINER_UNROLL
      for (u32 i = 0; i < 4; i++) multiply_eight_rows(sums[i % 2 * 2], sums[i % 2 * 2 + 1], a[i], b[i / 2]);
    }
  }

 private:
  // Of 16 bytes.
  WARPMINER_DEVICE static void multiply_eight_rows(u32& even, u32& odd, u32 a, u32 b) {
    if constexpr (instruction == Instruction::m8n8k16) {
      asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+r"(even), "+r"(odd)
          : "r"(a), "r"(b));
    } else {
      const int quarter = int(threadIdx.x % 4);
      WARPMINER_UNROLL
      for (int other = 0; other < 4; other++) {
        const u32 row = other == 0 ? a : __shfl_xor_sync(whole_warp, a, other);
        even = __dp4a(row, __shfl_sync(whole_warp, b, 8 * quarter + (quarter ^ other)), even);
        odd = __dp4a(row, __shfl_sync(whole_warp, b, 8 * quarter + 4 + (quarter ^ other)), odd);
      }
    }
  }
};

}  // namespace warpminer::octopus
