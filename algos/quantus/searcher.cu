// Offers the kernels that the card can run. Which is fastest depends on its tensor cores and on its power limit.
#include <algorithm>
#include <functional>

#include "algos/quantus/integer_kernel.cuh"
#include "algos/quantus/searcher.hpp"
#include "algos/quantus/sponge.hpp"
#include "algos/quantus/tensor_kernel.cuh"
#include "algos/search/cuda_pipeline.hpp"

namespace warpminer::quantus {
namespace {

class Pipeline final : public CudaPipeline {
 public:
  explicit Pipeline(const Card& card) {
    offer("integer", card, search_integer, integer_threads, 0);
    offer_tensor_kernel<WarpProducts>("mma.sync", card);
    offer_tensor_kernel<GroupProducts>("wgmma", card);
  }

  [[nodiscard]] BatchShape shape() const override {
    return {.granularity = kernels_.front().resident_threads, .default_most = line_points};
  }

  [[nodiscard]] std::vector<std::string> variants() const override {
    std::vector<std::string> names(kernels_.size());
    std::ranges::transform(kernels_, names.begin(), &Kernel::name);
    return names;
  }

  [[nodiscard]] double trial_seconds() const override { return seconds_a_kernel; }

  void launch(const CudaBatch& batch) override {
    const Points points{u32(batch.first), batch.count, std::get<Target>(batch.work.goal).top_word(), batch.hits};
    kernels_.at(batch.variant).launch(line_from(line_origin(batch.work)), points, batch.stream);
  }

 private:
  struct Kernel {
    std::string name;
    u32 resident_threads;
    std::function<void(const Line&, const Points&, cudaStream_t)> launch;
  };

  template <class... More>
  void offer(std::string name, const Card& card, void (*kernel)(Line, Points, More...), u32 threads, u32 shared_bytes,
             const More&... more) {
    const u32 blocks = resident_blocks(card, kernel, threads, shared_bytes);
    const auto launch = [=](const Line& line, const Points& points, cudaStream_t stream) {
      kernel<<<std::min(blocks, blocks_for(points.count, threads)), threads, shared_bytes, stream>>>(line, points,
                                                                                                     more...);
    };
    kernels_.push_back({std::move(name), blocks * threads, launch});
  }

  template <class Products>
  void offer_tensor_kernel(std::string name, const Card& card) {
    bool is_built = false;
    check(cudaMemcpyFromSymbol(&is_built, has_loaded_products<Products>, sizeof is_built), "loading a kernel");
    if (!is_built || card.shared_bytes < tensor_shared_bytes) return;

    const Weights& weights = partial_round_weights();
    if (!weights_) {
      weights_ = device_array<Pair>(weights_bytes / sizeof(Pair));
      check(cudaMemcpy(weights_.get(), weights.bytes.data(), weights_bytes, cudaMemcpyHostToDevice), "copying weights");
      check(cudaStreamSynchronize(nullptr), "copying weights");  // the batches' streams do not wait for this one
    }
    offer(std::move(name), card, search_tensor<Products>, tensor_threads, tensor_shared_bytes,
          DeviceWeights{weights_.get(), weights.constants});
  }

  std::vector<Kernel> kernels_;
  DeviceArray<Pair> weights_;
};

}  // namespace

std::unique_ptr<Searcher> cuda_searcher(const CudaSetup& setup) { return make_cuda_searcher<Pipeline>(setup); }

}  // namespace warpminer::quantus
