// NeoScrypt on the GPU, in one kernel.
//
// Layout: that of romix.cuh, with sixteen lanes to a row. The second walk reuses the first one's scratchpad, and one
// more row there keeps the first one's result. The KDF's salt lies on the warp's desk, a column for each lane, which is
// free of bank conflicts at any position. A block takes 18 kB of shared memory, so that Turing runs three and other
// consumer cards five.
// Bound: the ALU, and on a consumer card device memory too.
#include "algos/scrypt/neoscrypt.hpp"
#include "algos/scrypt/romix.cuh"
#include "algos/search/cuda_pipeline.hpp"

namespace warpminer::neoscrypt {
namespace {

using namespace romix;
using Pad = Scratchpad<row_words>;
using Rows = Thinning<Mixer<Core::salsa>::rows>;

constexpr u32 threads = 64;

// Before sm_80 a fetched row passes through registers. Shared memory leaves those cards enough of them.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
constexpr u32 fewest_blocks = 4;
#else
constexpr u32 fewest_blocks = 8;
#endif

// One copy serves the block, and each thread puts its nonce in as it reads.
struct HeaderRing {
  struct alignas(8) Entry {
    u32 word;
    u32 nonce_mask;
  };
  using Table = std::array<Entry, row_words + 16>;  // the longest read does not wrap

  const Table& table;
  u32 nonce;

  [[nodiscard]] WARPMINER_DEVICE u32 at(u32 index) const {
    const Entry entry = table[index];
    return entry.word | (nonce & entry.nonce_mask);
  }
};

struct SaltRing {
  u32* column;

  [[nodiscard]] WARPMINER_DEVICE u32& at(u32 index) const { return column[index % row_words * warp_size]; }
  WARPMINER_DEVICE void flip(u32 index, u32 bits) const { at(index) ^= bits; }
};

// The first row of the first walk is where the second one starts.
template <class ChaCha, class Salsa>
WARPMINER_DEVICE void walk_both_ways(Pad& scratchpad, Rows thinning, Row<u32>& row) {
  fill<ChaCha>(scratchpad, thinning, row);
  wander<ChaCha>(scratchpad, thinning, row);
  scratchpad.fetch(0);
  scratchpad.take_from_desk(row, 0, true);
  scratchpad.store(thinning.stored_rows());
  fill<Salsa>(scratchpad, thinning, row);
  wander<Salsa>(scratchpad, thinning, row);
  scratchpad.fetch(thinning.stored_rows());
  scratchpad.take_from_desk(row, ~0U, false);
}

template <Pipe pipe, u32 chacha_moved, u32 salsa_moved>
__global__ __launch_bounds__(threads, fewest_blocks) void search_neoscrypt(const WARPMINER_IN_PLACE Header header,
                                                                           u32 first, u32 count, u32 target,
                                                                           HitQueue* hits, uint4* memory,
                                                                           Rows thinning) {
  __shared__ std::array<Pad::Desk, threads / warp_size> desks;
  __shared__ HeaderRing::Table table;
  for (u32 i = threadIdx.x; i < table.size(); i += threads) {
    const u32 word = i % row_words % header.size();
    table[i] = word == header.size() - 1 ? HeaderRing::Entry{0, ~0U} : HeaderRing::Entry{header[word], 0};
  }
  __syncthreads();

  const u32 offset = blockIdx.x * threads + threadIdx.x;
  const u32 lane = threadIdx.x % warp_size;
  Pad::Desk& desk = desks[threadIdx.x / warp_size];
  Pad scratchpad(memory + u64{offset / warp_size} * (thinning.stored_rows() + 1) * Pad::pieces * warp_size, desk, lane);
  const HeaderRing ring{table, first + offset};
  const SaltRing salt{reinterpret_cast<u32*>(&desk) + lane};

  Row<u32> row;
  WARPMINER_UNROLL
  for (u32 i = 0; i < row_words; i++) row[i] = ring.at(i);
  WARPMINER_ROLLED
  for (bool is_last = false;; is_last = true) {  // a loop, so that there is one copy of the KDF
    __syncwarp();
    WARPMINER_UNROLL
    for (u32 i = 0; i < row_words; i++) salt.at(i) = row[i];
    kdf<pipe>(ring, salt, row);
    if (is_last) break;
    __syncwarp();
    walk_both_ways<Mixer<Core::chacha, pipe, chacha_moved>, Mixer<Core::salsa, pipe, salsa_moved>>(scratchpad, thinning,
                                                                                                   row);
  }
  if (row[7] <= target && offset < count) hits->push(offset);
}

class Pipeline final : public CudaPipeline {
 public:
  explicit Pipeline(const Card& card) : thinning_(thinning_for<Mixer<Core::salsa>>(card)) {
    // A quarter of ChaCha's rotations by whole bytes, and an eighth of Salsa's.
    constexpr Kernel balanced = search_neoscrypt<Pipe::multiplier, 0x2121, 0x0021>;
    variants_ = {{"some rotations on the multiplier", balanced, thinning_},
                 {"additions on the multiplier", search_neoscrypt<Pipe::multiplier, 0, 0>, thinning_},
                 {"additions on the ALU", search_neoscrypt<Pipe::any, 0, 0>, thinning_}};
    if (const Rows half{Mixer<Core::salsa>::rows / 2}; half.left_out != thinning_.left_out) {
      variants_.push_back({"half of the rows", balanced, half});
    }
    resident_ = u64{resident_blocks(card, balanced, threads)} * threads;
  }

  [[nodiscard]] BatchShape shape() const override {
    return {.granularity = resident_,
            .default_most = resident_,
            .scratch_bytes_per_nonce = (thinning_.stored_rows() + 1) * sizeof(Row<u32>),
            .fewest = threads};
  }

  [[nodiscard]] std::vector<std::string> variants() const override {
    std::vector<std::string> names;
    for (const Variant& variant : variants_) names.emplace_back(variant.name);
    return names;
  }

  void launch(const CudaBatch& batch) override {
    const auto& [name, kernel, thinning] = variants_[batch.variant];
    kernel<<<blocks_for(batch.count, threads), threads, 0, batch.stream>>>(
        le_words<u32, 20>(batch.work.message.data()), u32(batch.first), batch.count,
        std::get<Target>(batch.work.goal).top_word(), batch.hits, static_cast<uint4*>(batch.scratch), thinning);
  }

 private:
  using Kernel = void (*)(Header, u32, u32, u32, HitQueue*, uint4*, Rows);

  struct Variant {
    std::string_view name;
    Kernel kernel;
    Rows thinning;
  };

  Rows thinning_;
  std::vector<Variant> variants_;
  u64 resident_ = 0;
};

}  // namespace

std::unique_ptr<Searcher> cuda_searcher(const CudaSetup& setup) { return make_cuda_searcher<Pipeline>(setup); }

}  // namespace warpminer::neoscrypt
