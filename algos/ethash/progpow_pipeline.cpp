// Keeps a card supplied with ProgPoW's kernels: the next period's is compiled while this one's runs.
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <future>
#include <map>

#include "algos/ethash/pipeline.hpp"
#include "algos/ethash/splice.hpp"
#include "cuda/jit.hpp"

namespace warpminer::ethash {
namespace {

using progpow::KernelShape;

// A pool's servers may disagree for a moment on the height, so the period before stays loaded too.
constexpr size_t most_loaded = 2;

constexpr std::chrono::milliseconds slice{100};

class ProgpowPipeline final : public DatasetPipeline {
 public:
  ProgpowPipeline(const Card& card, const Coin& coin)
      : DatasetPipeline(card, shapes_of(coin)),
        coin_(coin),
        card_(card),
        rules_(coin.progpow.value()),
        shapes_(kernel_shapes(rules_, card.shared_bytes)) {}

  [[nodiscard]] BatchShape shape() const override {
    return {.granularity = u64{card_.multiprocessors} * shapes_[0].threads};
  }

  [[nodiscard]] std::vector<std::string> variants() const override {
    std::vector<std::string> names;
    for (const KernelShape& shape : shapes_) {
      names.push_back(fmt::format("{} threads with {} each, {}", shape.threads,
                                  shape.hashes == 1 ? "one hash" : "two hashes",
                                  shape.table_copies == 1 ? "one table" : "eight tables"));
    }
    return names;
  }

  [[nodiscard]] double trial_seconds() const override { return seconds_a_shape; }

  [[nodiscard]] std::optional<u64> program_of(const Work& work) const override { return period_of(work); }

  void settle_on(size_t variant) override { only_variant_ = variant; }

  [[nodiscard]] bool ready_for(const Work& work) const override {
    return DatasetPipeline::ready_for(work) && find(period_of(work)) != nullptr;
  }

  Preparation prepare(const Work& work, ByteView cache) override {
    const u64 period = period_of(work);
    if (find(period) == nullptr) compile_when_free(period);
    Preparation done = DatasetPipeline::prepare(work, cache);
    if (DatasetPipeline::ready_for(work) && find(period) == nullptr && is_compiled(period)) load(work, cache);
    if (!ready_for(work)) done.part = std::min(done.part, 0.999);
    return done;
  }

  void launch(const CudaBatch& batch) override {
    const Program* program = find(period_of(batch.work));
    if (program == nullptr) throw std::logic_error("the program is of another period");
    launch(*program, batch);
  }

 private:
  using MachineCode = std::map<size_t, Bytes>;  // by variant

  struct Program {
    u64 period;
    std::map<size_t, LoadedKernel> kernels;
  };

  [[nodiscard]] u64 period_of(const Work& work) const { return rules_.period(work.height); }

  [[nodiscard]] const Program* find(u64 period) const {
    const auto found = std::ranges::find(loaded_, period, &Program::period);
    return found == loaded_.end() ? nullptr : &*found;
  }

  // One at a time, however fast the periods come. After a jump, that of the expected period runs to its end first.
  void compile_when_free(u64 period) {
    using namespace std::chrono_literals;
    if (compiling_.valid() && (compiling_period_ == period || compiling_.wait_for(0s) != std::future_status::ready))
      return;
    compiling_period_ = period;
    compiling_ = std::async(std::launch::async, [this, period, only = only_variant_] {
      select_device(card_.device);
      MachineCode code;
      for (size_t variant = 0; variant < shapes_.size(); variant++) {
        if (only.value_or(variant) != variant) continue;
        code[variant] = compile_ptx(splice(progpow::skeleton_ptx, rules_, period, shapes_[variant]));
      }
      return code;
    });
  }

  bool is_compiled(u64 period) const {
    return compiling_.wait_for(slice) == std::future_status::ready && compiling_period_ == period;
  }

  void load(const Work& work, ByteView cache) {
    Program program{period_of(work), {}};
    for (const auto& [variant, code] : compiling_.get()) {
      const KernelShape& shape = shapes_[variant];
      program.kernels.try_emplace(variant, code, progpow::kernel_name, shape.threads, shape.shared_bytes());
    }
    check_program(program, work, cache);
    if (loaded_.size() == most_loaded) loaded_.pop_front();
    loaded_.push_back(std::move(program));
    compile_when_free(period_of(work) + 1);
  }

  // A kernel tells no digest. But one that finds a nonce at its digest's top word, and not at one less, has that word.
  void check_program(const Program& program, Work work, ByteView cache) {
    const auto offset = u32(program.period % 32);
    const u32 top = Target::from_digest(coin_.verify(work, offset, cache).digest).top_word();
    for (const auto& [variant, kernel] : program.kernels) {
      const auto is_found_at = [&, which = variant](u32 target) {
        constexpr const char* doing = "trying a new program";
        work.goal = Target::with_top_word(target);
        check(cudaMemsetAsync(trial_hits_.get(), 0, sizeof(HitQueue), trial_stream_.get()), doing);
        launch(program, {work, 0, 32, trial_hits_.get(), nullptr, trial_stream_.get(), which});
        const Hits hits = hits_in(trial_stream_.wait_and_read(trial_hits_.get(), doing), 0);
        return std::ranges::count(hits.nonces, offset) != 0;
      };
      if (is_found_at(top) && (top == 0 || !is_found_at(top - 1))) continue;
      throw std::runtime_error(fmt::format(
          "the program of period {} gives another hash than the CPU: lower any overclock, or try another driver",
          program.period));
    }
  }

  void launch(const Program& program, const CudaBatch& batch) {
    const KernelShape& shape = shapes_[batch.variant];
    progpow::Launch parameter{
        begin_search(batch, 4), {rules_, header_of(batch.work)}, rules_.rounds, shape.table_copies};
    const u32 blocks = std::min(card_.multiprocessors, blocks_for(batch.count, shape.threads));
    program.kernels.at(batch.variant).launch(blocks, batch.stream, &parameter);
  }

  const Coin& coin_;
  const Card card_;
  const progpow::Rules& rules_;
  const std::vector<KernelShape> shapes_;
  std::optional<size_t> only_variant_;
  std::deque<Program> loaded_;
  WaitedStream trial_stream_;
  DeviceArray<HitQueue> trial_hits_ = device_array<HitQueue>(1);
  u64 compiling_period_ = 0;
  std::future<MachineCode> compiling_;  // last, as its thread reads the others until it is destroyed
};

}  // namespace

std::unique_ptr<DatasetPipeline> progpow_pipeline(const Card& card, const Coin& coin) {
  return std::make_unique<ProgpowPipeline>(card, coin);
}

}  // namespace warpminer::ethash
