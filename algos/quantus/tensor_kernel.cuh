// Quantus with the partial rounds' linear part on the tensor cores. weights.hpp has the method.
//
// Layout: one thread a hash, and one block of 640 on each multiprocessor, which takes most of its registers. The block
// needs 88,064 bytes of shared memory: the weights, and a tray for each warp.
// Bound: the scheduler's dispatch port, as in integer_kernel.cuh. The seventh powers take most of its time. A
// product of matrices holds it too, for about 7 cycles as mma.sync, so the turns sum as few pairs as they can.
// Hopper lowers its clock by 8% while the tensor cores work.
#pragma once

#include "algos/quantus/batch.cuh"
#include "algos/quantus/tensor_middle.cuh"

namespace warpminer::quantus {

// From partial_round_weights().
struct DeviceWeights {
  const Pair* bytes;
  TurnConstants constants;
};

constexpr u32 tensor_threads = 640;
constexpr u32 tensor_shared_bytes = weights_bytes + tensor_threads / 32 * tray_bytes;

// Whether the code being compiled has the instructions. If not, the kernel traps.
template <class Products>
constexpr bool has_products =
#if defined(__CUDA_ARCH_FEAT_SM90_ALL)
    true;
#elif __CUDA_ARCH__ >= 800
    std::is_same_v<Products, WarpProducts>;
#else
    false;
#endif

// Tells the host. A card's compute capability does not: it may run older machine code, or the driver's of older PTX.
template <class Products>
__device__ bool has_loaded_products = has_products<Products>;

template <class Products>
__global__ void __launch_bounds__(tensor_threads, 1)
    search_tensor(const WARPMINER_IN_PLACE Line line, const Points points,
                  const WARPMINER_IN_PLACE DeviceWeights weights) {
  if constexpr (has_products<Products>) {
    extern __shared__ __align__(block_bytes) Pair shared_weights[];
    for (u32 i = threadIdx.x; i < weights_bytes / sizeof(Pair); i += tensor_threads) {
      shared_weights[i] = weights.bytes[i];
    }
    if constexpr (std::is_same_v<Products, GroupProducts>) publish_to_products();
    __syncthreads();
    const auto start = Shared(__cvta_generic_to_shared(shared_weights));
    const Shared tray = start + weights_bytes + threadIdx.x / 32 * tray_bytes;
    search_batch<tensor_threads>(line, points,
                                 TensorMiddle<Products>(weights.constants, start, tray, threadIdx.x % 32));
  } else {
    __trap();
  }
}

}  // namespace warpminer::quantus
