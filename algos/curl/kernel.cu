// Curl-P on the GPU, a nonce to each bit of a word.
//
// A state is a ring of threads, each with a run of trits in registers. A run's length is a power of three, so when
// trits are laid out for the next four rounds (see spacing()), the same register moves in every thread: one shuffle a
// word, and no shared memory. Those rounds then need only 15 trits from the neighbours. The price is that rings fill
// 27 of a warp's 32 threads. The logic unit bounds the kernel, at two instructions a trit; it is busy three quarters of
// the time, as the registers leave room for only two warps a scheduler to cover each other's shuffles.
#include "algos/curl/stretch.hpp"
#include "algos/primitives/pace.hpp"
#include "algos/search/cuda_pipeline.hpp"

namespace warpminer::curl {
namespace {

constexpr u32 whole_warp = ~0U;
constexpr int run_trits = 81;
constexpr int ring_threads = state_trits / run_trits;
constexpr int rings = 32 / ring_threads;  // in a warp
constexpr int pass_rounds = 4;
static_assert(full_rounds % pass_rounds == 0);

using Run = std::array<Slice<u32>, run_trits>;

constexpr int head_words = (2 * run_trits + 3) / 4;
constexpr int palette_words = 256 + 11;  // the rings' palettes start in different banks

struct Job {
  std::array<std::array<u32, ring_threads>, head_words> head;  // each thread's run of Stretch::head, four to a word
  const RowTrits* row_trits;
  u32 digit_trits;
  u32 row_nonces;
  u32 row_groups;
  u32 first_group;
  u32 end_group;
  u32 first;
  u32 count;
  u32 weight;
  u32 offset;  // of the stretch in its batch
  HitQueue* hits;
};

WARPMINER_DEVICE Slice<u32> from_lane(const Slice<u32>& trit, u32 lane) {
  return {__shfl_sync(whole_warp, trit.low, int(lane)), __shfl_sync(whole_warp, trit.high, int(lane))};
}

// A thread's place in its ring. The five threads that are left over copy the first five.
struct Seat {
  u32 ring;
  u32 thread;

  // The lane of the ring's thread `times * thread + offset`.
  [[nodiscard]] WARPMINER_DEVICE u32 lane(u32 times, u32 offset) const {
    u32 result = ring * ring_threads + (times * thread + offset) % ring_threads;
    asm volatile("" : "+r"(result));  // or it is computed again in every pass
    return result;
  }
};

// Where a thread's shuffles come from.
struct Sources {
  std::array<u32, ring_threads> spaced;
  u32 before;
  u32 after;

  WARPMINER_DEVICE explicit Sources(Seat seat) : before(seat.lane(1, ring_threads - 1)), after(seat.lane(1, 1)) {
    WARPMINER_UNROLL
    for (int i = 0; i < ring_threads; i++) spaced[i] = seat.lane(spacing(pass_rounds), i);
  }
};

WARPMINER_DEVICE Slice<u32> laid_out(const Run& run, int i, const Sources& sources) {
  constexpr int by = spacing(pass_rounds);
  const int trit = i * by % state_trits;
  return from_lane(run[trit % run_trits], sources.spaced[trit / run_trits]);
}

WARPMINER_DEVICE Slice<u32> joined(const Run& run, int i, int stride, const Sources& sources) {
  const Slice<u32>& other = run[(i + stride + run_trits) % run_trits];
  const bool own = i + stride >= 0 && i + stride < run_trits;
  return join(run[i], own ? other : from_lane(other, stride < 0 ? sources.before : sources.after));
}

// A laying out and four rounds. They go along the run as a wave, each `lag` steps behind the laying out and from its
// `first` trit on, so that it finds its inputs, and the shuffles are spread among the logic. Left alone, the assembler
// would still bunch them at the start, so it is stopped after each `fence` steps.
WARPMINER_DEVICE Run four_rounds(const Run& run, const Sources& sources) {
  constexpr int fence = 12;
  struct Round {
    int stride;
    int first;
    int lag;
  };
  // The gaps between the lags are the least that will do: with less, a round would read trits that are not made yet.
  constexpr std::array<Round, pass_rounds> rounds{{{-8, 8, 20}, {4, 8, 24}, {-2, 10, 26}, {1, 10, 27}}};
  std::array<Run, pass_rounds + 1> after{};
  WARPMINER_UNROLL
  for (int step = 0; step < run_trits + rounds.back().lag; step++) {
    if (step < run_trits) after[0][step] = laid_out(run, step, sources);
    WARPMINER_UNROLL
    for (int round = 0; round < pass_rounds; round++) {
      const int done = step - rounds[round].lag;
      if (done < 0 || done >= run_trits) continue;
      const int i = (rounds[round].first + done) % run_trits;
      after[round + 1][i] = joined(after[round], i, rounds[round].stride, sources);
    }
    if (step % fence == fence - 1) end_step(Pace::gentle);
  }
  return after.back();
}

// The trits that the tail needs, in spacing(8): lane l holds numbers l, l + 32, ...
constexpr int window_first = block_trits - int(most_weight) - (128 + 32 + 8 + 2);
using Window = std::array<Slice<u32>, 9>;

// Each round moves the window's start to its first trit that is still right.
template <int stride>
WARPMINER_DEVICE void tail_round(Window& window, u32 lane) {
  constexpr int distance = stride < 0 ? -stride : stride;
  const auto join_with = [](const Slice<u32>& early, const Slice<u32>& late) {
    return stride > 0 ? join(early, late) : join(late, early);
  };
  if constexpr (distance >= 32) {
    WARPMINER_UNROLL
    for (int i = 0; i <= distance / 32; i++) window[i] = join_with(window[i], window[i + distance / 32]);
  } else {
    const Slice<u32> offered = lane < distance ? window[1] : window[0];
    window[0] = join_with(window[0], from_lane(offered, lane + distance));
    if constexpr (distance > 1) window[1] = join_with(window[1], from_lane(window[1], lane + distance));
  }
  if constexpr (distance > 1) tail_round<stride / -2>(window, lane);
}

// Lane i writes the eight functions of counting trit i.
WARPMINER_DEVICE void write_palette(const Job& job, u32 group, u32 lane, u32* palette) {
  const u32 row = group / job.row_groups;
  const u32 row_trits = 2 * job.digit_trits;
  const bool in_row = lane < row_trits;
  const auto& source = job.row_trits->trits[in_row ? lane : min(lane - row_trits, job.digit_trits)];
  const u32 at = in_row ? group % job.row_groups : row / 32;
  const auto word = [&](u32 bits) { return in_row ? bits : -(bits >> row % 32 & 1); };
  const auto functions = functions_of(Slice<u32>{word(__ldg(&source.low[at])), word(__ldg(&source.high[at]))});
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) palette[32 * i + lane] = functions[i];
}

// Lane i holds the hash's trit 211 + i, and reports the group's nonce i.
WARPMINER_DEVICE void report(const Job& job, u32 group, u32 lane, const Slice<u32>& trit) {
  u32 nonzero = lane + job.weight >= 32 ? ~(trit.low & trit.high) : 0;
#if __CUDA_ARCH__ >= 800
  nonzero = __reduce_or_sync(whole_warp, nonzero);
#else
  for (int distance = 16; distance > 0; distance /= 2) nonzero |= __shfl_xor_sync(whole_warp, nonzero, distance);
#endif
  if ((nonzero >> lane & 1) != 0) return;
  const u32 column = group % job.row_groups * 32 + lane;
  const u32 offset = group / job.row_groups * job.row_nonces + column - job.first;
  if (column < job.row_nonces && offset < job.count) job.hits->push(job.offset + offset);
}

__global__ void __launch_bounds__(32, 8) search(const WARPMINER_IN_PLACE Job job) {
  __shared__ std::array<std::array<u32, ring_threads>, head_words> head;
  __shared__ std::array<u32, size_t{rings} * state_trits> scratch;  // the palettes, then half a state at a time

  const u32 lane = threadIdx.x;
  const Seat seat{lane / ring_threads % rings, lane % ring_threads};
  const Sources sources(seat);
  const bool seated = lane < rings * ring_threads;
  if (lane < ring_threads) {
    for (int i = 0; i < head_words; i++) head[i][lane] = job.head[i][lane];
  }

  for (u32 group = job.first_group + blockIdx.x * rings; group < job.end_group; group += gridDim.x * rings) {
    WARPMINER_UNROLL
    for (int ring = 0; ring < rings; ring++) write_palette(job, group + ring, lane, &scratch[ring * palette_words]);
    __syncwarp();

    // A dot product picks a byte and makes an address of it, off the logic unit.
    const auto from_palette = [&](int i) {
      const u32 address = __dp4a(head[i / 4][seat.thread], 4U << i % 4 * 8, 4 * palette_words * seat.ring);
      return *reinterpret_cast<const u32*>(reinterpret_cast<const u8*>(scratch.data()) + address);
    };
    Run run{};
    WARPMINER_UNROLL
    for (int i = 0; i < run_trits; i++) run[i] = {from_palette(2 * i), from_palette(2 * i + 1)};

    WARPMINER_ROLLED
    for (int pass = 0; pass < full_rounds / pass_rounds; pass++) run = four_rounds(run, sources);

    // The tail's trits lie in few threads of a ring, so they are dealt out to the whole warp.
    std::array<Window, rings> windows{};
    WARPMINER_UNROLL
    for (const auto half : {&Slice<u32>::low, &Slice<u32>::high}) {
      __syncwarp();
      WARPMINER_UNROLL
      for (int i = 0; i < run_trits; i++) {
        if (seated) scratch[lane * run_trits + i] = run[i].*half;
      }
      __syncwarp();
      WARPMINER_UNROLL
      for (u32 i = 0; i < 9; i++) {
        constexpr u32 by = spacing(tail_rounds);
        const u32 trit = (window_first + lane + 32 * i) * by % state_trits;
        WARPMINER_UNROLL
        for (int ring = 0; ring < rings; ring++) windows[ring][i].*half = scratch[ring * state_trits + trit];
      }
    }
    __syncwarp();

    WARPMINER_UNROLL
    for (int ring = 0; ring < rings; ring++) tail_round<-128>(windows[ring], lane);
    WARPMINER_UNROLL
    for (int ring = 0; ring < rings; ring++) report(job, group + ring, lane, windows[ring][0]);
  }
}

class Pipeline final : public CudaPipeline {
 public:
  Pipeline(const Counting& counting, const Card& card)
      : counting_(counting), blocks_(resident_blocks(card, search, 32)) {
    check(cudaMemcpy(row_trits_.get(), make_row_trits(counting).get(), sizeof(RowTrits), cudaMemcpyHostToDevice),
          "copying the table of nonces");
    check(cudaStreamSynchronize(nullptr), "copying the table of nonces");
  }

  [[nodiscard]] BatchShape shape() const override { return {.granularity = u64{blocks_} * rings * 32}; }

  void launch(const CudaBatch& batch) override {
    for (const Stretch& stretch : stretches_of(counting_, batch.work, {batch.first, batch.count})) {
      Job job{.row_trits = row_trits_.get(),
              .digit_trits = counting_.digit_trits,
              .row_nonces = counting_.row_nonces(),
              .row_groups = counting_.row_groups(),
              .first_group = group_of(stretch.first),
              .end_group = group_of(stretch.first + stretch.count - 1) + 1,
              .first = stretch.first,
              .count = stretch.count,
              .weight = stretch.weight,
              .offset = u32(stretch.first_nonce - batch.first),
              .hits = batch.hits};
      for (int trit = 0; trit < state_trits; trit++) {
        const int i = trit % run_trits;
        const u32 pair = stretch.head[trit].low | stretch.head[trit].high << 8;
        job.head[i / 2][trit / run_trits] |= pair << i % 2 * 16;
      }
      const u32 blocks = std::min(blocks_, blocks_for<u32>(job.end_group - job.first_group, rings));
      search<<<blocks, 32, 0, batch.stream>>>(job);
    }
  }

 private:
  [[nodiscard]] u32 group_of(u32 at) const {
    return at / counting_.row_nonces() * counting_.row_groups() + at % counting_.row_nonces() / 32;
  }

  Counting counting_;
  u32 blocks_;
  DeviceArray<RowTrits> row_trits_ = device_array<RowTrits>(1);
};

}  // namespace

std::unique_ptr<Searcher> cuda_searcher(const Counting& counting, const CudaSetup& setup) {
  return drive_pipeline(std::make_unique<Pipeline>(counting, open_card(setup.device, setup.shared_memory_limit)),
                        setup);
}

}  // namespace warpminer::curl
