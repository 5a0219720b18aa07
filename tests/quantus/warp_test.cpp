// The tensor kernels' own code, with their trays and fragments, on a warp of host threads.
#include <gtest/gtest.h>

#include <thread>

#include "algos/quantus/kernel_model.hpp"
#include "algos/quantus/tensor_middle.cuh"

namespace warpminer::quantus {
namespace {

template <class Products>
void expect_the_integer_kernels_words() {
  const Line line = line_from(diagonal);  // any state will do
  const Weights& weights = partial_round_weights();
  ASSERT_EQ(weights.bytes.size(), weights_bytes);
  std::ranges::copy(weights.bytes, model::shared.begin());

  std::array<std::jthread, 32> warp;
  pthread_barrier_init(&model::barrier, nullptr, warp.size());
  for (u32 lane = 0; lane < warp.size(); lane++) {
    warp[lane] = std::jthread([&, lane] {
      model::lane = lane;
      const TensorMiddle<Products> middle(weights.constants, 0, weights_bytes, lane);
      EXPECT_EQ(top_word<compiled_adder>(line, lane, middle),
                modelled_top_word(Unit::integer, compiled_adder, line, lane));
    });
  }
  for (std::jthread& lane : warp) lane.join();
  pthread_barrier_destroy(&model::barrier);
}

TEST(QuantusWarp, SumsByMmaSync) { expect_the_integer_kernels_words<WarpProducts>(); }
TEST(QuantusWarp, SumsByWgmma) { expect_the_integer_kernels_words<GroupProducts>(); }

}  // namespace
}  // namespace warpminer::quantus
