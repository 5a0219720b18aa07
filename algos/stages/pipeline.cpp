// Any plan on a GPU: a kernel for each stage, over buffers in device memory.
//
// A batch goes through the plan in pieces, so memory does not limit its size. Each of the two batches in flight has its
// own buffers and stream, and so fills the card while a kernel of the other starts or drains.
#include <algorithm>
#include <bit>
#include <utility>

#include "algos/primitives/tiger.hpp"
#include "algos/search/cuda_pipeline.hpp"
#include "algos/stages/launcher.hpp"

namespace warpminer::stages {

LoadedStage::LoadedStage(const Card& card, const StageKernel& kernel)
    : kernel_(kernel),
      shared_bytes_(card.architecture < 70 ? kernel.shared_bytes_before_sm_70 : kernel.shared_bytes),
      buffer_form_(kernel.form_for(Bytes(buffer_size))) {
  if (kernel.most_copies > 1) {
    shared_bytes_ *= std::bit_floor(std::clamp(card.shared_bytes / shared_bytes_, 1U, kernel.most_copies));
  }
  blocks_ = resident_blocks(card, kernel.function, kernel.threads, shared_bytes_);
}

void LoadedStage::launch(ByteView header, StageJob job, cudaStream_t stream) const {
  Bytes form = header.empty() ? buffer_form_ : kernel_.form_for(header);
  std::array<void*, 2> parameters{form.data(), &job};
  check(cudaLaunchKernel(kernel_.function, blocks_, kernel_.threads, parameters.data(), shared_bytes_, stream),
        "launching a stage");
}

StageLauncher::StageLauncher(const Card& card) : card_(card), tiger_boxes_(device_array<tiger::HostTables>(1)) {
  check(cudaMemcpy(tiger_boxes_.get(), &tiger::host_tables(), sizeof(tiger::HostTables), cudaMemcpyHostToDevice),
        "copying Tiger's tables");
  check(cudaStreamSynchronize(nullptr), "copying Tiger's tables");  // the batches' streams do not wait for this one
}

const LoadedStage& StageLauncher::loaded(Stage stage) {
  std::optional<LoadedStage>& place = stages_.at(size_t(stage));
  if (!place) {
    const std::optional<StageKernel> kernel = alu_kernel(stage);
    place.emplace(card_, kernel ? *kernel : table_kernel(stage).value());
  }
  return *place;
}

void StageLauncher::launch(Call call, ByteView header, StageJob job, cudaStream_t stream) {
  job.clears_rest = call.clears_rest;
  job.tiger_boxes = tiger_boxes_.get();
  loaded(call.stage).launch(header, job, stream);
}

namespace {

// One batch's.
class Workspace {
 public:
  static constexpr u64 bytes_per_nonce = buffer_size + 2 * sizeof(u32);

  explicit Workspace(u32 capacity)
      : capacity_(capacity),
        quarters_(device_array<uint4>(4 * size_t{capacity})),
        lists_(device_array<u32>(2 + 2 * size_t{capacity})) {}

  [[nodiscard]] u32 capacity() const { return capacity_; }
  [[nodiscard]] DeviceBuffers buffers() const { return {quarters_.get(), capacity_}; }

  // Either list has room for every buffer.
  std::array<BufferList, 2> sort(u32 count, u8 mask, cudaStream_t stream) {
    u32* counts = lists_.get();
    const std::array<BufferList, 2> sides{{{counts + 2, counts}, {counts + 2 + capacity_, counts + 1}}};
    check(cudaMemsetAsync(counts, 0, 2 * sizeof(u32), stream), "clearing the lists of a branch");
    sort_into_sides(buffers(), count, mask, sides, stream);
    return sides;
  }

 private:
  u32 capacity_;
  DeviceArray<uint4> quarters_;
  DeviceArray<u32> lists_;
};

class ChainPipeline final : public CudaPipeline {
 public:
  ChainPipeline(const Card& card, PlanOf plan_of)
      : plan_of_(std::move(plan_of)),
        launcher_(card),
        skein_sha256_(card, skein_sha256_kernel()),
        granularity_(card.multiprocessors * 1536) {
    // A card that cannot run the chain is so refused at once. Only `gost` is too large for some, and no header's order
    // leaves that out.
    for (const Step& step : plan_of_(Bytes(header_size))) {
      for (const auto* side : {&step.calls, &step.otherwise}) {
        for (const Call& call : *side) launcher_.loaded(call.stage);
      }
    }
    const BatchShape piece{.default_most = std::min(16 * granularity_, most_bytes / bytes_per_nonce),
                           .scratch_bytes_per_nonce = bytes_per_nonce};
    const auto capacity = u32(fit_batch(piece, 0, free_device_memory()).most);
    for (int i = 0; i < Searcher::most_in_flight; i++) workspaces_.emplace_back(capacity);
  }

  [[nodiscard]] BatchShape shape() const override { return {.granularity = granularity_}; }

  void launch(const CudaBatch& batch) override {
    const Plan plan = plan_of_(batch.work.message);
    Workspace& workspace = workspaces_[launched_++ % workspaces_.size()];
    StageJob job{.buffers = workspace.buffers(),
                 .count = batch.count,
                 .first_nonce = u32(batch.first),
                 .hits = batch.hits,
                 .target = std::get<Target>(batch.work.goal).top_word()};
    if (plan == fused_plan_) return skein_sha256_.launch(batch.work.message, job, batch.stream);

    const auto pieces = blocks_for<u64>(batch.count, workspace.capacity());
    const u64 even_part = blocks_for(batch.count, u32(pieces));
    const auto piece = u32(std::min<u64>(blocks_for(even_part, granularity_) * granularity_, workspace.capacity()));
    for (; job.first_offset < batch.count; job.first_offset += piece, job.first_nonce += piece) {
      job.count = std::min(piece, batch.count - job.first_offset);
      launch_piece(plan, batch, job, workspace);
    }
  }

 private:
  static constexpr u64 bytes_per_nonce = Searcher::most_in_flight * Workspace::bytes_per_nonce;
  static constexpr u64 most_bytes = u64{512} << 20;

  void launch_piece(const Plan& plan, const CudaBatch& batch, StageJob job, Workspace& workspace) {
    ByteView header = batch.work.message;
    for (const Step& step : plan) {
      const auto lists =
          step.mask != 0 ? workspace.sort(job.count, step.mask, batch.stream) : std::array<BufferList, 2>{};
      for (size_t side = 0; side < 2; side++) {
        const std::vector<Call>& calls = side == 0 ? step.calls : step.otherwise;
        job.list = lists[side];
        for (const Call& call : calls) {
          job.hits = &step == &plan.back() && &call == &calls.back() ? batch.hits : nullptr;
          launcher_.launch(call, std::exchange(header, {}), job, batch.stream);
        }
      }
    }
  }

  PlanOf plan_of_;
  StageLauncher launcher_;
  const Plan fused_plan_ = parse_plan("skein sha256");
  LoadedStage skein_sha256_;
  u64 granularity_;  // whole turns for blocks of 256, 384 or 512 threads
  std::vector<Workspace> workspaces_;
  size_t launched_ = 0;
};

}  // namespace

std::unique_ptr<Searcher> cuda_searcher(const PlanOf& plan_of, const CudaSetup& setup) {
  return make_cuda_searcher<ChainPipeline>(setup, plan_of);
}

}  // namespace warpminer::stages
