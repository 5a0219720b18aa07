// Octopus on the GPU, in one kernel, so that the tensor cores of some blocks work while others wait for their pages.
//
// Layout: a warp has a group of nonces, and a block up to eight, which are the rows of its products. Each thread makes
// the coefficients of its nonce. The warps then divide the points among them, for all the block's groups (tiles.hpp).
// A thread does the two Keccak hashes of its own nonce. Between them, eight threads share their eight nonces, four at a
// time, and each has a quarter of an item from either half of a page.
// Bound: the device's memory.
#include <algorithm>
#include <utility>

#include "algos/dag/pipeline.hpp"
#include "algos/octopus/products.cuh"
#include "algos/primitives/pace.hpp"

namespace warpminer::octopus {
namespace {

constexpr u32 team = 8;
constexpr u32 together = 4;

// About the time that a block takes for its groups.
constexpr u32 turn_clocks = 200'000;

// Two jobs come each second, and a node may refuse what the two batches in flight find for the one before. So a batch
// takes under 3 ms.
constexpr u32 turns_a_batch = 13;

struct Launch {
  Search search;
  Words8 header;
  const Tile* tiles;
  u32 delay;  // of each block after the one before, in clocks
};

// A warp's shared memory. The spare quarters spread its neighbours' coefficients, and its own values, over the banks.
struct Group {
  union {
    Coefficients coefficients;
    Stash stash;
  } nonces[group_nonces];
  Quarter spare;
  Quarter values[group_nonces][page_reads / 4 + 1];
};
static_assert(sizeof(Group) % 32 == 16);

__global__ __launch_bounds__(32 * steps) void fill_tiles(Tile* all, Points points) {
  fill_tile(all[blockIdx.x], points, blockIdx.x, threadIdx.x / 32, threadIdx.x % 32);
}

// Rows that a small block has no group for repeat its last.
WARPMINER_DEVICE void evaluate_groups(const Tile* all, Group* groups) {
  const u32 lane = threadIdx.x % 32;
  const u32 count = blockDim.x / 32;
  Group& group = groups[min(lane / 4, count - 1)];
  const auto rows_of = [&](u32 place, u32 step) { return group.nonces[place].coefficients[step]; };
  WARPMINER_ROLLED
  for (u32 tile = __shfl_sync(whole_warp, threadIdx.x / 32, 0); tile < tiles; tile += count) {
    const Quarter values{evaluate_tile(all[tile], lane, rows_of, Multiply<newest_instruction>{})};
    if (lane / 4 < count) group.values[place_of(tile)][first_read_of(tile) / 4 + lane % 4] = values;
  }
}

// Lane l has the words that choose reads 4l to 4l + 3, so it takes those values too.
WARPMINER_DEVICE void mix_pages(const Search& search, Group& group, u32 first_place) {
  const u32 lane = threadIdx.x % team;
  std::array<std::array<Quarter, 2>, together> states;
  std::array<Quarter, together> keys;
  WARPMINER_UNROLL
  for (u32 k = 0; k < together; k++) {
    const Stash& stash = group.nonces[first_place + k].stash;
    states[k] = {stash.start[lane % 4], stash.start[lane % 4]};
    keys[k] = group.values[first_place + k][lane];
    WARPMINER_UNROLL
    for (u32 word = 0; word < 4; word++) keys[k].words[word] ^= stash.start[0].words[0] ^ (4 * lane + word);
  }
  WARPMINER_ROLLED
  for (u32 chooser = 0; chooser < team; chooser++) {
    WARPMINER_UNROLL
    for (u32 word = 0; word < 4; word++) {
      std::array<std::array<Quarter, 2>, together> pages;
      WARPMINER_UNROLL
      for (u32 k = 0; k < together; k++) {
        const u32 key =
            __shfl_sync(whole_warp, fold(keys[k].words[word], states[k][0].words[word]), int(chooser), team);
        const u32 index = search.places.remainder(key) * 4 * page_items + lane;
        const auto* own = reinterpret_cast<const Item*>(quarters_of(search.dataset) + index);
        pages[k] = {read_quarter(own, 0), read_quarter(own, team)};
      }
      end_step(Pace::gentle);  // or the assembler staggers the reads
      WARPMINER_UNROLL
      for (u32 k = 0; k < together; k++) states[k] = {fold(states[k][0], pages[k][0]), fold(states[k][1], pages[k][1])};
    }
  }
  WARPMINER_UNROLL
  for (u32 k = 0; k < together; k++) {
    group.nonces[first_place + k].stash.mix[lane / 4].words[lane % 4] = fold(fold(states[k][0]), fold(states[k][1]));
  }
}

// Work is counted from the start of the first nonce's group. A block starts on its own number, and claims the rest.
__global__ __launch_bounds__(32 * most_groups, 2) void search_octopus(const WARPMINER_IN_PLACE Launch launch) {
  const auto& [search, header, all_tiles, delay] = launch;
  extern __shared__ Group groups[];
  __shared__ u32 claimed;
  const u32 place = threadIdx.x % 32;
  const auto skipped = u32(search.first % group_nonces);
  Group& group = groups[threadIdx.x / 32];
  Stash& own = group.nonces[place].stash;
  for (const auto start = u32(clock()); u32(clock()) - start < blockIdx.x * delay;) continue;
  for (u32 base = blockIdx.x * blockDim.x; base < skipped + search.count;) {
    const u32 offset = base + threadIdx.x - skipped;  // wraps past any count for those that are skipped
    const u64 nonce = search.first - skipped + base + threadIdx.x;
    group.nonces[place].coefficients = as_rows(coefficients_of(header, nonce));
    __syncthreads();
    if (threadIdx.x == 0) claimed = atomicAdd(search.taken, blockDim.x);
    evaluate_groups(all_tiles, groups);
    __syncthreads();
    base = gridDim.x * blockDim.x + __shfl_sync(whole_warp, claimed, 0);

    store_words(own.start, seed_of(header, load_words<page_reads>(group.values[place])));
    __syncwarp();
    WARPMINER_ROLLED
    for (u32 done = 0; done < team; done += together) mix_pages(search, group, place / team * team + done);
    __syncwarp();
    search.report(offset, final_digest(load_words<16>(own.start), load_words<8>(own.mix)));
  }
}

class OctopusPipeline final : public DatasetPipeline {
 public:
  // Where two whole blocks do not fit a multiprocessor, two smaller ones overlap better, but waste rows.
  OctopusPipeline(const Card& card, ShapeOf shapes) : DatasetPipeline(card, std::move(shapes)) {
    const auto groups_in = [](u32 bytes) { return std::clamp<u32>((bytes - 1024) / sizeof(Group), 1, most_groups); };
    const u32 whole = groups_in(card.shared_bytes);
    const u32 halved = groups_in(card.shared_bytes / 2);
    if (halved < whole && halved >= most_groups / 2) offer(card, halved);
    offer(card, whole);  // last, as that sets the kernel's limit of shared memory
  }

  [[nodiscard]] BatchShape shape() const override {
    const u64 turn = u64{grids_.front().blocks} * grids_.front().groups * group_nonces;
    return {.granularity = turn, .default_most = turns_a_batch * turn};
  }

  [[nodiscard]] std::vector<std::string> variants() const override {
    std::vector<std::string> names;
    for (const Grid& grid : grids_) names.push_back(std::to_string(grid.groups) + " groups a block");
    return names;
  }

  void launch(const CudaBatch& batch) override {
    const Grid& grid = grids_.at(batch.variant);
    const u32 threads = grid.groups * group_nonces;
    const u32 blocks = std::min(grid.blocks, blocks_for(u32(batch.first % group_nonces) + batch.count, threads));
    const Launch launch{begin_search(batch, page_items), header_of(batch.work), tiles_for(batch), grid.delay};
    search_octopus<<<blocks, threads, grid.groups * sizeof(Group), batch.stream>>>(launch);
  }

 private:
  struct Grid {
    u32 groups;
    u32 blocks;
    u32 delay;
  };

  struct Slot {
    DeviceArray<Tile> on_device = device_array<Tile>(tiles);
    std::optional<Words8> header;  // that they were filled for
  };

  // Blocks that are alone on their multiprocessors would keep in step, and leave the memory idle while they multiply.
  void offer(const Card& card, u32 groups) {
    const u32 blocks = resident_blocks(card, search_octopus, groups * group_nonces, groups * u32(sizeof(Group)));
    grids_.insert(grids_.begin(), {groups, blocks, blocks == card.multiprocessors ? turn_clocks / blocks : 0});
  }

  // Each batch in flight has its own, as it may be of another job.
  const Tile* tiles_for(const CudaBatch& batch) {
    auto& [own, header] = slots_[batches_++ % slots_.size()];
    if (std::exchange(header, header_of(batch.work)) != header_of(batch.work)) {
      fill_tiles<<<tiles, 32 * steps, 0, batch.stream>>>(own.get(), points_of(*header));
    }
    return own.get();
  }

  std::vector<Grid> grids_;
  std::array<Slot, Searcher::most_in_flight> slots_;
  size_t batches_ = 0;
};

}  // namespace

std::unique_ptr<Searcher> cuda_searcher(Shape (*shapes)(u64 stage), const CudaSetup& setup) {
  return make_cuda_searcher<OctopusPipeline>(setup, shapes);
}

}  // namespace warpminer::octopus
