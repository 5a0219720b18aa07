// A card's tables: that of the present block, and where memory is free that of the next, which is built beside the
// search in short kernels. So a new block, an order or the end of the run never waits for a whole table.
#include <random>
#include <utility>

#include "algos/autolykos/autolykos.hpp"
#include "algos/autolykos/kernels.hpp"
#include "algos/search/cuda_pipeline.hpp"

namespace warpminer::autolykos {
namespace {

using dag::CheckedTable;

constexpr const char* building = "building the table";

struct BlockTable {
  CheckedTable memory;
  u32 elements;
  u32 height;
};

class TablePipeline final : public CudaPipeline {
 public:
  TablePipeline(const Card& card, Growth growth, bool builds_ahead)
      : card_(card), growth_(growth), builds_ahead_(builds_ahead) {}

  // Its kernels still write to a table.
  ~TablePipeline() override { cudaStreamSynchronize(builder_.get()); }

  [[nodiscard]] BatchShape shape() const override { return {.granularity = resident_searches(card_)}; }

  [[nodiscard]] bool ready_for(const Work& work) const override {
    return present_ && present_->height == work.epoch && present_->memory.is_ready();
  }

  Preparation prepare(const Work& work, ByteView /*cache*/) override {
    move_to(u32(work.epoch));
    CheckedTable& memory = present_->memory;
    Preparation done;
    if (!memory.is_written()) {
      build(*present_, std::max(card_.multiprocessors / 12, 1U), Building::alone);
      builder_.wait(building);
    }
    if (memory.is_written() && !memory.is_ready()) {
      compare_samples();
      done.mended_items = memory.check(builder_);
    }
    if (memory.is_ready()) plan_next();
    done.part = memory.part_written();
    done.builds_ahead = next_.has_value();
    return done;
  }

  bool is_intact() override {
    return !present_ || !present_->memory.is_ready() || present_->memory.check(builder_) == 0;
  }

  void launch(const CudaBatch& batch) override {
    if (!ready_for(batch.work)) throw std::logic_error("the table is of another block");
    build_ahead(batch.count);
    launch_search({.table = present_->memory.items(),
                   .elements = present_->elements,
                   .places = dag::Divisor(present_->elements),
                   .message = message_of(batch.work),
                   .first = batch.first,
                   .count = batch.count,
                   .target = std::get<Target>(batch.work.goal).top_word(),
                   .hits = batch.hits},
                  batch.stream);
  }

 private:
  // A table that could not fit even in the place of both leaves them as they are.
  void move_to(u32 height) {
    if (present_ && present_->height == height) return;
    // One step back makes the present table the next.
    if (next_ && (next_->height == height || present_->height == height + 1)) std::swap(present_, next_);
    if (reuse(present_, height)) return;

    const u64 needed = dag::checked_table_bytes(items_for(growth_(height)));
    u64 room = free_device_memory();
    for (const auto* held : {&present_, &next_}) room += *held ? u64{(*held)->memory.size()} * sizeof(dag::Item) : 0;
    if (room < needed) dag::refuse(needed, room);
    builder_.wait(building);
    next_.reset();
    replace(present_, height, 0);
    if (!present_) dag::refuse(needed, free_device_memory());
  }

  void plan_next() {
    const u32 height = present_->height + 1;
    if (builds_ahead_ && !reuse(next_, height)) replace(next_, height, CheckedTable::courtesy_bytes);
  }

  bool reuse(std::optional<BlockTable>& table, u32 height) const {
    if (!table || table->elements != growth_(height)) return false;
    if (std::exchange(table->height, height) != height) table->memory.start_over();
    return true;
  }

  void replace(std::optional<BlockTable>& table, u32 height, u64 left_free) const {
    table.reset();
    const u32 elements = growth_(height);
    std::optional<CheckedTable> memory = CheckedTable::allocate(card_, items_for(elements), left_free);
    if (memory) table = {std::move(*memory), elements, height};
  }

  void build(BlockTable& table, u32 chunks, Building how) {
    const CheckedTable::Run run = table.memory.take(chunks, builder_.get());
    launch_build({table.memory.items(), run, table.height, claims_.get()}, how, card_, builder_.get());
  }

  // The runs in flight must last until the next batch is queued, however large -i makes this one.
  void build_ahead(u32 batch) {
    for (const Event& run_done : runs_) {
      if (!next_ || next_->memory.is_written()) return;
      if (!has_happened(run_done)) continue;
      build(*next_, 1 + (batch >> 25), Building::beside_search);
      check(cudaEventRecord(run_done.get(), builder_.get()), building);
    }
  }

  // The sums show what the memory has spoiled, and this what the card has miscomputed.
  void compare_samples() {
    constexpr u32 samples = 32;
    builder_.wait(building);
    for (u32 i = 0; i < samples; i++) {
      const u32 index = i == 0 ? present_->elements - 1 : u32(random_() % present_->elements);
      const Number* const on_card = reinterpret_cast<const Number*>(present_->memory.items()) + index;
      if (builder_.wait_and_read(on_card, building) != plain_element(index, present_->height)) {
        present_->memory.doubt(index / 2);
      }
    }
  }

  Card card_;
  Growth growth_;
  bool builds_ahead_;
  DeviceArray<BuildClaims> claims_ = device_array<BuildClaims>(1);
  WaitedStream builder_{make_urgent_stream()};
  std::array<Event, 3> runs_{make_sleeping_event(), make_sleeping_event(), make_sleeping_event()};
  std::minstd_rand random_{std::random_device()()};
  std::optional<BlockTable> present_;
  std::optional<BlockTable> next_;  // only beside a present one
};

}  // namespace

std::unique_ptr<Searcher> cuda_searcher(const CudaSetup& setup, Growth growth) {
  return make_cuda_searcher<TablePipeline>(setup, growth, setup.second_table);
}

}  // namespace warpminer::autolykos
