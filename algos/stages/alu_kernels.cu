// The stages that use no shared memory. The ALU bounds them, so each gives the multiplier what that can take.
#include "algos/stages/arx_forms.hpp"
#include "algos/stages/blake.hpp"
#include "algos/stages/jh.hpp"
#include "algos/stages/kernel.cuh"
#include "algos/stages/luffa.hpp"
#include "algos/stages/shabal.hpp"
#include "algos/stages/simd512.hpp"
#include "algos/stages/sm3.hpp"

namespace warpminer::stages {
namespace {

template <size_t distance>
struct FoldForm : BufferForm {
  using BufferForm::BufferForm;

  WARPMINER_DEVICE std::array<u32, 8> operator()(NoTables /*tables*/, const Input<u32>& words) const {
    return xor_words(first_words<8>(words), first_words<8, distance / 4>(words));
  }
};

constexpr u32 sorting_threads = 1024;

// A block counts its own first, as the whole card's additions to one counter would take turns.
__global__ void __launch_bounds__(sorting_threads)
    sort_buffers(DeviceBuffers buffers, u32 count, u32 mask, BufferList first_side, BufferList second_side) {
  __shared__ u32 places[2];
  if (threadIdx.x < 2) places[threadIdx.x] = 0;
  __syncthreads();
  const u32 number = blockIdx.x * sorting_threads + threadIdx.x;
  const bool exists = number < count;
  const bool first = exists && (buffers.quarters[number].x & mask) != 0;
  u32 place = 0;
  if (first) place = atomicAdd(&places[0], 1);
  if (exists && !first) place = atomicAdd(&places[1], 1);
  __syncthreads();
  if (threadIdx.x < 2) {
    places[threadIdx.x] = atomicAdd(threadIdx.x == 0 ? first_side.count : second_side.count, places[threadIdx.x]);
  }
  __syncthreads();
  if (exists) (first ? first_side.numbers + places[0] : second_side.numbers + places[1])[place] = number;
}

}  // namespace

std::optional<StageKernel> alu_kernel(Stage stage) {
  switch (stage) {
    case Stage::blake:  // with 128 registers it spills
      return kernel_of<blake::Form, NoDeviceTables, 384, Warps::in_step>();
    case Stage::bmw:
      return kernel_of<BmwForm>();
    case Stage::jh:
      return kernel_of<jh::Form>();
    case Stage::keccak:
      return kernel_of<KeccakForm>();
    case Stage::skein:
      return kernel_of<SkeinForm>();
    case Stage::luffa:
      return kernel_of<luffa::Form>();
    case Stage::cubehash:
      return kernel_of<CubehashForm>();
    case Stage::simd:  // its transform takes all 255 registers
      return kernel_of<simd::Form, NoDeviceTables, 256, Warps::in_step>();
    case Stage::shabal:
      return kernel_of<shabal::Form>();
    case Stage::sha512:
      return kernel_of<Sha512Form>();
    case Stage::haval:
      return kernel_of<HavalForm>();
    case Stage::sha256:
      return kernel_of<Sha256Form>();
    case Stage::sm3:
      return kernel_of<sm3::Form>();
    case Stage::fold16:
      return kernel_of<FoldForm<16>>();
    case Stage::fold32:
      return kernel_of<FoldForm<32>>();
    default:
      return {};
  }
}

StageKernel skein_sha256_kernel() {
  return kernel_of<SkeinSha256Form, NoDeviceTables, 512, Warps::in_step, Place::alone>();
}

void sort_into_sides(DeviceBuffers buffers, u32 count, u8 mask, const std::array<BufferList, 2>& sides,
                     cudaStream_t stream) {
  sort_buffers<<<blocks_for(count, sorting_threads), sorting_threads, 0, stream>>>(buffers, count, mask, sides[0],
                                                                                   sides[1]);
}

}  // namespace warpminer::stages
