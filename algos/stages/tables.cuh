// The stages' tables in shared memory, read at random without bank conflicts.
#pragma once

#include "algos/primitives/streebog.cuh"
#include "algos/primitives/tiger.cuh"
#include "algos/stages/fugue.hpp"
#include "algos/stages/groestl.hpp"
#include "algos/stages/hamsi.hpp"
#include "algos/stages/kernels.hpp"
#include "algos/stages/table_forms.hpp"

namespace warpminer::stages {

template <class T>
WARPMINER_DEVICE T* table_memory() {
  extern __shared__ u64 stage_tables[];
  return reinterpret_cast<T*>(stage_tables);
}

// The loads below are in assembly: given an array, the compiler adds its base with one more instruction for each. It
// does not know that they read memory, so their addresses must come from here, after the barrier.
WARPMINER_DEVICE u32 address_once_filled(const void* memory) {
  __syncthreads();
  auto address = u32(__cvta_generic_to_shared(memory));
  asm volatile("" : "+r"(address)::"memory");
  return address;
}

// A sheet has a copy of a table of 256 words in every bank. Its entries are then 128 bytes apart, so one dot product,
// on the multiplier, picks a byte and makes its address.
constexpr u32 word_sheet_bytes = 256 * 128;

// Each sheet holds the table turned left by one more byte. Gives the address of this thread's first entry.
WARPMINER_DEVICE u32 fill_word_sheets(const WordTable& table, u32 sheets) {
  for (u32 i = threadIdx.x; i < sheets * word_sheet_bytes / 4; i += blockDim.x) {
    table_memory<u32>()[i] = rotl(table[i / 32 % 256], int(i / 32 / 256 * 8));
  }
  return address_once_filled(table_memory<u32>() + threadIdx.x % 32);
}

// As HostWordTable. Before sm_70 a block has room for one sheet, and the ALU turns the entries of odd bytes.
class SharedWordTable {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
  static constexpr int sheets = 1;
#else
  static constexpr int sheets = 2;
#endif

 public:
  static constexpr u32 shared_bytes = 2 * word_sheet_bytes;
  static constexpr u32 shared_bytes_before_sm_70 = word_sheet_bytes;

  WARPMINER_DEVICE SharedWordTable(const auto& /*form*/, const StageJob& /*job*/)
      : first_(fill_word_sheets(aes::table, sheets)) {}
  WARPMINER_DEVICE SharedWordTable(const fugue::Form& /*form*/, const StageJob& /*job*/)
      : first_(fill_word_sheets(fugue::table, sheets)) {}

  [[nodiscard]] WARPMINER_DEVICE u32 entry(u32 word, int byte) const {
    u32 value = 0;
    asm("ld.shared.u32 %0, [%1];"
        : "=r"(value)
        : "r"(__dp4a(word, 128U << 8 * byte, first_) + byte % sheets * word_sheet_bytes));
    return rotl(value, 8 * (byte % 2 - byte % sheets));
  }

 private:
  u32 first_;
};

// As groestl::HostSbox. The width of the load puts the byte in its place, and a negative weight complements the index.
class SharedSbox {
 public:
  static constexpr u32 shared_bytes = word_sheet_bytes;

  WARPMINER_DEVICE SharedSbox(const groestl::Form& /*form*/, const StageJob& /*job*/)
      : first_(fill_word_sheets(groestl::sbox_in_top_byte, 1)) {}

  template <int place, bool complement>
  [[nodiscard]] WARPMINER_DEVICE u32 entry(u32 word, int byte) const {
    const u32 weight = 128U << 8 * byte;
    const u32 address = complement ? add_weighted(word, weight, int(first_ + 255 * 128)) : __dp4a(word, weight, first_);
    u32 value = 0;
    if constexpr (place == 0) asm("ld.shared.u8 %0, [%1 + 3];" : "=r"(value) : "r"(address));
    if constexpr (place == 1) asm("ld.shared.u16 %0, [%1 + 2];" : "=r"(value) : "r"(address));
    if constexpr (place == 3) asm("ld.shared.u32 %0, [%1];" : "=r"(value) : "r"(address));
    return value;
  }

 private:
  u32 first_;
};

// As hamsi::PlainExpansion, four bits at a time. The 16 entries for two words of the expansion fill the banks once.
class SharedExpansion {
 public:
  static constexpr u32 shared_bytes = 16 * 8 * 16 * 8;

  WARPMINER_DEVICE SharedExpansion(const hamsi::Form& /*form*/, const StageJob& /*job*/) {
    for (u32 i = threadIdx.x; i < shared_bytes / 4; i += blockDim.x) {
      const u32 nibble = i / 256;
      const u32 word = i / 32 % 8 * 2 + i % 2;
      u32 sum = 0;
      for (u32 bit = 0; bit < 4; bit++) sum ^= (i / 2 >> bit & 1) * hamsi::code[16 * (4 * nibble + bit) + word];
      table_memory<u32>()[i] = sum;
    }
    first_ = address_once_filled(table_memory<u32>());
  }

  WARPMINER_DEVICE Words<u32> operator()(u32 low, u32 high) const {
    Words<u32> m{};
    WARPMINER_UNROLL
    for (u32 byte = 0; byte < 8; byte++) {
      const u32 word = byte < 4 ? low : high;
      const u32 lower = __dp4a(word & 0x0f0f0f0f, 8U << 8 * (byte % 4), first_) + 2048 * byte;
      const u32 upper = __dp4a(word >> 4 & 0x0f0f0f0f, 8U << 8 * (byte % 4), first_) + 2048 * byte + 1024;
      WARPMINER_UNROLL
      for (u32 pair = 0; pair < 8; pair++) {
        const uint2 a = load(lower + 128 * pair);
        const uint2 b = load(upper + 128 * pair);
        m[2 * pair] ^= a.x ^ b.x;
        m[2 * pair + 1] ^= a.y ^ b.y;
      }
    }
    return m;
  }

 private:
  static WARPMINER_DEVICE uint2 load(u32 address) {
    uint2 words{};
    asm("ld.shared.v2.u32 {%0, %1}, [%2];" : "=r"(words.x), "=r"(words.y) : "r"(address));
    return words;
  }

  u32 first_ = 0;
};

struct WhirlpoolTables : SharedCirculant<> {
  WARPMINER_DEVICE WhirlpoolTables(const WhirlpoolForm& form, const StageJob& /*job*/)
      : SharedCirculant(table_memory<u64>(), form.table) {}
};

struct TigerTables : DeviceTigerTables {
  WARPMINER_DEVICE TigerTables(const TigerForm& /*form*/, const StageJob& job)
      : DeviceTigerTables(table_memory<u64>(), *job.tiger_boxes) {}
};

struct GostTables : DeviceStreebogTables {
  WARPMINER_DEVICE GostTables(const GostForm& /*form*/, const StageJob& /*job*/)
      : DeviceStreebogTables(table_memory<u64>()) {}
};

}  // namespace warpminer::stages
