// ProgPoW on the GPU, without its program. This file becomes PTX, and splice.cpp fills in each period's instructions.
//
// Layout: one block a multiprocessor, with the table in shared memory. A thread does the two Keccak-f[800] of its own
// nonce. Between them, 16 threads are the lanes of their 16 nonces, one or two at a time, so that each read is one
// whole row. A round asks for its row first, and needs it last. Bound: the device's memory on most cards. On Hopper it
// is shared memory, as 32 random lookups take 3.5 turns of its banks. With eight copies of the table, each on four
// banks and read by four lanes, they take 3.
#include "algos/dag/quarters.cuh"
#include "algos/ethash/search.hpp"
#include "algos/primitives/pace.hpp"

namespace warpminer::progpow {
namespace {

using namespace dag;

using Registers = std::array<u32, most_registers>;

struct Stash {
  Quarter start[2];
  Quarter mix[2];
};
static_assert(sizeof(Stash) == thread_bytes);

// A comment in the PTX, with the names of the registers and of four inputs.
#define WARPMINER_FOUR(r, i) "+r"(r[i]), "+r"(r[i + 1]), "+r"(r[i + 2]), "+r"(r[i + 3])
#define WARPMINER_SIXTEEN(r, i) \
  WARPMINER_FOUR(r, i), WARPMINER_FOUR(r, i + 4), WARPMINER_FOUR(r, i + 8), WARPMINER_FOUR(r, i + 12)
#define WARPMINER_MARKER(name, r, a, b, c, d)                                                                   \
  asm volatile("// splice " name                                                                                \
               " %0 %1 %2 %3 %4 %5 %6 %7 %8 %9 %10 %11 %12 %13 %14 %15 %16 %17 %18 %19 %20 %21 %22 %23 %24 %25" \
               " %26 %27 %28 %29 %30 %31 %32 %33 %34 %35"                                                       \
               : WARPMINER_SIXTEEN(r, 0), WARPMINER_SIXTEEN(r, 16)                                              \
               : "r"(a), "r"(b), "r"(c), "r"(d))

template <u32 registers, u32 hashes>
WARPMINER_DEVICE void mix_rows(const Launch& launch, Stash* stashes, u32 table_address) {
  const u32 lane = threadIdx.x % lanes;
  std::array<Registers, hashes> states{};
  WARPMINER_UNROLL
  for (u32 k = 0; k < hashes; k++) {
    Kiss99 draw(stashes[k].start[0].words[0], stashes[k].start[0].words[1], lane, lane);
    WARPMINER_UNROLL
    for (u32 i = 0; i < registers; i++) states[k][i] = draw();
  }

  u32 round = 0;
  WARPMINER_ROLLED
  do {
    std::array<Quarter, hashes> rows;
    WARPMINER_UNROLL
    for (u32 k = 0; k < hashes; k++) {
      const u32 key = __shfl_sync(whole_warp, states[k][0], int(round), lanes);
      rows[k] =
          read_quarter(launch.search.dataset, launch.search.places.remainder(key) * lanes + (lane ^ round) % lanes);
    }
    WARPMINER_UNROLL
    for (Registers& state : states) WARPMINER_MARKER("steps", state, table_address, 0, 0, 0);
    end_step(Pace::gentle);  // or the assembler uses the row, and so waits for it, early in the program
    WARPMINER_UNROLL
    for (u32 k = 0; k < hashes; k++) {
      const std::array<u32, 4>& row = rows[k].words;
      WARPMINER_MARKER("row", states[k], row[0], row[1], row[2], row[3]);
    }
  } while (++round != launch.rounds);

  WARPMINER_UNROLL
  for (u32 k = 0; k < hashes; k++) {
    u32 sum = fnv_basis;
    WARPMINER_UNROLL
    for (u32 i = 0; i < registers; i++) sum = fnv1a(sum, states[k][i]);
    sum = fnv1a(fnv1a(fnv_basis, sum), __shfl_xor_sync(whole_warp, sum, 8));
    if (lane < 8) stashes[k].mix[lane / 4].words[lane % 4] = sum;
  }
}

template <u32 registers, u32 hashes>
WARPMINER_DEVICE void search_progpow(const Launch& launch) {
  extern __shared__ Quarter memory[];
  const Search& search = launch.search;
  const u32 copies = launch.table_copies;  // of a word, which lie side by side
  auto* const table = reinterpret_cast<u32*>(memory);
  auto* const stashes = reinterpret_cast<Stash*>(table + table_words * copies);
  for (u32 i = threadIdx.x; i < table_words; i += blockDim.x) {
    const u32 word = search.dataset[i / 16][i % 16];
    WARPMINER_ROLLED
    for (u32 copy = 0; copy < copies; copy++) table[i * copies + copy] = word;
  }
  __syncthreads();
  const auto table_address = u32(__cvta_generic_to_shared(table + (threadIdx.x & (copies - 1))));

  Stash& own = stashes[threadIdx.x];
  for (u32 base = search.claim(); base < search.count; base = search.claim()) {
    const u32 offset = base + threadIdx.x % 32;
    store_words(own.start, launch.seal.start(search.first + offset));
    __syncwarp();
    WARPMINER_ROLLED
    for (u32 turn = 0; turn < lanes; turn += hashes) {
      mix_rows<registers, hashes>(launch, &stashes[threadIdx.x / lanes * lanes + turn], table_address);
    }
    __syncwarp();
    search.report(offset, launch.seal.digest(load_words<8>(own.start), load_words<8>(own.mix)));
  }
}

}  // namespace

#define WARPMINER_SKELETON(registers, hashes)                                                        \
  extern "C" __global__ void search_##registers##_##hashes(const WARPMINER_IN_PLACE Launch launch) { \
    search_progpow<registers, hashes>(launch);                                                       \
  }
WARPMINER_SKELETON(16, 2)
WARPMINER_SKELETON(32, 1)
WARPMINER_SKELETON(32, 2)

}  // namespace warpminer::progpow
