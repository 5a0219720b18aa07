// What can be known of ProgPoW's kernels without a card.
#include "algos/ethash/splice.hpp"

#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <cstdio>

#include "tests/ethash/cases.hpp"

namespace warpminer::progpow {
namespace {

using ethash::family;
using ethash::Member;

// The assembler holds PTX to the version that its first line names.
bool assembles(const std::string& ptx, int architecture) {
  FILE* assembler = popen(fmt::format("'{}' -Werror -arch=sm_{} -o /dev/null -", PTXAS, architecture).c_str(), "w");
  std::fputs(ptx.c_str(), assembler);
  return pclose(assembler) == 0;
}

TEST(SplicedKernels, AssembleAsCuda12ForOldAndNewCards) {
  const std::array architectures = CUDART_VERSION < 13000 ? std::array{61, 75, 86, 90} : std::array{75, 86, 90, 120};
  u64 count = 0;
  for (const Member& member : family) {
    if (!member.coin->progpow) continue;
    for (const KernelShape& shape : kernel_shapes(*member.coin->progpow, 227 << 10)) {
      const u64 period = count * count * count * 1'000'003;
      const int architecture = architectures[count++ % architectures.size()];
      const std::string ptx = splice(skeleton_ptx, *member.coin->progpow, period, shape);
      EXPECT_TRUE(ptx.starts_with(".version 8.0\n"));
      EXPECT_NE(ptx.find("ld.shared.u32 t"), std::string::npos);
      EXPECT_TRUE(assembles(ptx, architecture)) << member.name << " " << period << " sm_" << architecture;
    }
  }
}

// A block gets 48 kB on Pascal, 64 on Turing, 96 on Volta, 99 on later GeForce cards, and 163 on an A100.
TEST(KernelShapes, FitEveryCard) {
  for (const Member& member : family) {
    if (!member.coin->progpow) continue;
    for (const u32 kilobytes : {48, 64, 96, 99, 163, 227}) {
      const std::vector<KernelShape> shapes = kernel_shapes(*member.coin->progpow, kilobytes << 10);
      EXPECT_LE(shapes.size(), ethash::most_shapes);
      EXPECT_LE(shapes.at(0).shared_bytes(), 99 << 10);
      for (const KernelShape& shape : shapes) {
        EXPECT_LE(shape.shared_bytes(), kilobytes << 10);
        EXPECT_GE(shape.threads, 256);
      }
    }
  }
}

}  // namespace
}  // namespace warpminer::progpow
