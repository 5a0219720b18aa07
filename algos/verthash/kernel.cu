// Verthash on the GPU.
//
// Layout: two threads share a hash, so that a read is one request, and each keeps half of its 128 seek words in
// registers. With no shared memory the whole L1 serves the reads in flight, on a small card as on a large one. Only the
// digest's top word is computed. Half of the reads would span two sectors, so where memory is free they go to a second
// copy of the file, which is shifted by 16 bytes.
// Bound: the number of random reads that the memory serves.
#include <algorithm>

#include "algos/dag/checked_table.hpp"
#include "algos/dag/quarters.cuh"
#include "algos/primitives/word_arrays.hpp"
#include "algos/search/cuda_pipeline.hpp"
#include "algos/verthash/stages.hpp"

namespace warpminer::verthash {
namespace {

using dag::CheckedTable;
using dag::whole_warp;

constexpr u32 threads = 128;
constexpr u32 block_hashes = threads / 2;
constexpr u32 steps = 4;  // of a turn of the loop. With more, the assembler runs out of registers

struct Launch {
  Header header;
  const dag::Item* even;  // the copies for such places
  const dag::Item* odd;
  dag::Divisor places;
  u32 first;
  u32 count;
  u32 target;
  HitQueue* hits;
};

using Seeks = std::array<u32, 64>;

// Keccak needs the registers first. Inlined, it would push these words to the stack for the whole hash.
__device__ __noinline__ void fill_half(Seeks& seeks, const Header& header, u32 half, u32 nonce) {
  WARPMINER_ROLLED
  for (u32 i = 0; i < 4; i++) {
    const std::array<u32, 16> words = header.seeks(4 * half + i, nonce);
    WARPMINER_UNROLL
    for (u32 k = 0; k < 16; k++) seeks[16 * i + k] = words[k];
  }
}

__global__ __launch_bounds__(threads, 5) void search_file(const WARPMINER_IN_PLACE Launch launch) {
  const u32 half = threadIdx.x % 2;
  const u32 offset = blockIdx.x * block_hashes + threadIdx.x / 2;
  const u32 nonce = launch.first + offset;
  auto top_word = u32(launch.header.start(nonce)[3] >> 32);  // of use only in the thread that reads the upper halves
  Seeks on_stack;
  fill_half(on_stack, launch.header, half, nonce);

  // Registers have no index, so the words move through them, and are used as they pass the front.
  Seeks seeks = first_words<64>(on_stack);
  u32 accumulator = first_accumulator;
  WARPMINER_ROLLED
  for (u32 done = 0; done < reads; done += steps) {
    WARPMINER_UNROLL
    for (u32 i = 0; i < steps; i++) {
      const u32 seek = __shfl_sync(whole_warp, seeks[i], int(done / 64), 2);
      const u32 place = launch.places.remainder(take_in(__funnelshift_l(seek, seek, done / 128), accumulator));
      const dag::Item* const file = place % 2 == 0 ? launch.even : launch.odd;
      const auto [words] = dag::read_quarter(file, place + half);
      top_word = take_in(top_word, words[3]);
      WARPMINER_UNROLL
      for (int reader = 0; reader < 2; reader++) {
        const u32 after = take_in(take_in(take_in(take_in(accumulator, words[0]), words[1]), words[2]), words[3]);
        accumulator = __shfl_sync(whole_warp, after, reader, 2);
      }
    }
    seeks = join_words(first_words<64 - steps, steps>(seeks), first_words<steps>(seeks));
  }
  if (half == 1 && top_word <= launch.target && offset < launch.count) launch.hits->push(offset);
}

class FilePipeline final : public CudaPipeline {
 public:
  FilePipeline(const Card& card, bool may_copy) : card_(card), may_copy_(may_copy) {}

  [[nodiscard]] BatchShape shape() const override {
    return {.granularity = u64{resident_blocks(card_, search_file, threads)} * block_hashes};
  }

  // A card whose address cache reaches less far may lose by the second copy.
  [[nodiscard]] std::vector<std::string> variants() const override { return {"two copies", "one copy"}; }

  void settle_on(size_t variant) override {
    if (variant == 0) return;
    may_copy_ = false;
    check(cudaDeviceSynchronize(), "searching a batch");
    if (copies_.size() == 2) copies_.pop_back();
  }

  [[nodiscard]] bool ready_for(const Work& /*work*/) const override {
    return !copies_.empty() && std::ranges::all_of(copies_, &CheckedTable::is_ready);
  }

  Preparation prepare(const Work& /*work*/, ByteView file) override {
    if (copies_.empty()) allocate(file);
    const auto unready = std::ranges::find_if_not(copies_, &CheckedTable::is_ready);
    if (unready == copies_.end()) return {};
    if (!unready->is_written()) fill_chunk(*unready, file);
    Preparation done{.part = 0, .mended_items = unready->is_written() ? unready->check(stream_) : 0};
    for (const CheckedTable& copy : copies_) done.part += copy.part_written() / double(copies_.size());
    return done;
  }

  bool is_intact() override {
    u32 spoiled = 0;
    for (CheckedTable& copy : copies_) spoiled += copy.is_ready() ? copy.check(stream_) : 0;
    return spoiled == 0;
  }

  void launch(const CudaBatch& batch) override {
    if (!ready_for(batch.work)) throw std::logic_error("the card lacks the data file");
    const Launch launch{.header = Header(batch.work),
                        .even = copies_.front().items(),
                        .odd = (batch.variant == 0 ? copies_.back() : copies_.front()).items(),
                        .places = dag::Divisor(places_in(u64{copies_.front().size()} * sizeof(dag::Item))),
                        .first = u32(batch.first),
                        .count = batch.count,
                        .target = std::get<Target>(batch.work.goal).top_word(),
                        .hits = batch.hits};
    search_file<<<blocks_for(batch.count, block_hashes), threads, 0, batch.stream>>>(launch);
  }

 private:
  void allocate(ByteView file) {
    const auto items = u32(file.size() / sizeof(dag::Item));
    std::optional<CheckedTable> copy = CheckedTable::allocate(card_, items);
    if (!copy) dag::refuse(dag::checked_table_bytes(items), free_device_memory());
    copies_.push_back(std::move(*copy));
    copy = may_copy_ ? CheckedTable::allocate(card_, items, CheckedTable::courtesy_bytes, 16) : std::nullopt;
    if (copy) copies_.push_back(std::move(*copy));
  }

  // The second copy comes from the first, as a riser may carry only 250 MB a second. Its sums are still the file's.
  void fill_chunk(CheckedTable& copy, ByteView file) {
    constexpr const char* doing = "copying the data file";
    const auto [first, end, sum_on_card] = copy.take(1, stream_.get());
    const ByteView chunk = file.subspan(first * sizeof(dag::Item), (end - first) * sizeof(dag::Item));
    const u64 sum = dag::checksum_of(chunk);
    const void* const source =
        &copy == &copies_.front() ? static_cast<const void*>(chunk.data()) : copies_.front().items() + first;
    check(cudaMemcpyAsync(copy.items() + first, source, chunk.size(), cudaMemcpyDefault, stream_.get()), doing);
    check(cudaMemcpyAsync(sum_on_card, &sum, sizeof sum, cudaMemcpyHostToDevice, stream_.get()), doing);
    stream_.wait(doing);
  }

  Card card_;
  bool may_copy_;
  WaitedStream stream_;
  std::vector<CheckedTable> copies_;
};

}  // namespace

std::unique_ptr<Searcher> cuda_searcher(const CudaSetup& setup) {
  return make_cuda_searcher<FilePipeline>(setup, setup.second_table);
}

}  // namespace warpminer::verthash
