#include <cstring>

#include "algos/stages/launcher.hpp"
#include "tests/gpu.hpp"
#include "tests/stages/cases.hpp"

namespace warpminer::stages {
namespace {

void run_on_card(StageLauncher& launcher, Call call, std::vector<Bytes>& buffers, ByteView header, u32 first_nonce) {
  const auto count = u32(buffers.size());
  std::vector<uint4> quarters(4 * buffers.size());
  const auto in_buffer = [&](size_t i) { return &buffers[i % count][16 * (i / count)]; };
  for (size_t i = 0; i < quarters.size(); i++) std::memcpy(&quarters[i], in_buffer(i), 16);
  const auto on_device = device_array<uint4>(quarters.size());
  check(cudaMemcpy(on_device.get(), quarters.data(), count * buffer_size, cudaMemcpyHostToDevice), "sending buffers");
  launcher.launch(call, header, {.buffers = {on_device.get(), count}, .count = count, .first_nonce = first_nonce},
                  nullptr);
  check(cudaMemcpy(quarters.data(), on_device.get(), count * buffer_size, cudaMemcpyDeviceToHost), "reading buffers");
  for (size_t i = 0; i < quarters.size(); i++) std::memcpy(in_buffer(i), &quarters[i], 16);
}

TEST(GpuStages, EachIsRightWithAllOfTheSharedMemoryOrWithASmallerCards) {
  REQUIRE_GPU();
  for (const u32 limit : {0, 99 << 10, 64 << 10}) {
    SCOPED_TRACE(limit);
    StageLauncher launcher(open_card(0, limit));
    expect_every_stage_to_be_right([&](auto&&... arguments) { run_on_card(launcher, arguments...); });
  }
}

TEST(GpuStages, TheCardSearchesAnyPlan) {
  REQUIRE_GPU();
  expect_any_plan_to_be_searched([](const PlanOf& plan_of) { return cuda_searcher(plan_of, {}); });
}

// Each is several pieces, with a last turn that is not full.
TEST(GpuStages, TwoLargeBatchesInFlightFindWhatSmallOnesFind) {
  REQUIRE_GPU();
  Plan plan = parse_plan("blake echo/simd lyra2_v2/(shabal,tiger+0) bmw/keccak", 0x18);
  const auto searcher = cuda_searcher([&](ByteView /*header*/) { return plan; }, {});
  const Work work = work_with_target(seeded_bytes(header_size, 1), 0x000fffff);
  constexpr u64 large = 7'500'003;
  searcher->submit(work, {0, large});
  searcher->submit(work, {large, large});
  std::vector<u64> found = sorted_hits(*searcher);
  std::ranges::copy(sorted_hits(*searcher), std::back_inserter(found));
  EXPECT_NEAR(double(found.size()), 2 * large / 4096.0, 300);
  for (const u64 nonce : found) ASSERT_TRUE(meets(reference(plan, with_nonce(work.message, u32(nonce))), work.goal));

  std::vector<u64> found_in_small;
  for (u64 first = 0; first < 2 * large; first += 30'000) {
    searcher->submit(work, {first, std::min<u64>(30'000, 2 * large - first)});
    std::ranges::copy(sorted_hits(*searcher), std::back_inserter(found_in_small));
  }
  EXPECT_EQ(found, found_in_small);
}

TEST(GpuStages, ACardWithTooLittleSharedMemoryIsRefusedAtOnce) {
  REQUIRE_GPU();
  const auto plan_of = [](ByteView /*header*/) { return parse_plan("blake jh/gost", 1); };
  EXPECT_THROW(cuda_searcher(plan_of, {.shared_memory_limit = 48 << 10}), CudaError);
}

}  // namespace
}  // namespace warpminer::stages
