// The stages' kernels as the host sees them.
#pragma once

#include "algos/stages/stage.hpp"
#include "cuda/hit_queue.hpp"
#include "cuda/runtime.hpp"

namespace warpminer::tiger {
struct HostTables;
}

namespace warpminer::stages {

// Quarter q of buffer n is the 16 bytes at quarters[q * stride + n], so a warp reads and writes whole lines.
struct DeviceBuffers {
  uint4* quarters = nullptr;
  u32 stride = 0;
};

// The buffers that take one side of a branch.
struct BufferList {
  u32* numbers = nullptr;
  u32* count = nullptr;
};

struct StageJob {
  DeviceBuffers buffers;
  u32 count = 0;
  BufferList list;      // if there is one, it takes the place of `count`
  u32 first_nonce = 0;  // buffer 0's
  bool clears_rest = false;
  HitQueue* hits = nullptr;  // if not null, the digest is compared with `target` and not stored
  u32 target = 0;
  u32 first_offset = 0;                            // buffer 0's, for a hit
  const tiger::HostTables* tiger_boxes = nullptr;  // on the device
};

// Its parameters are a form, and a StageJob.
struct StageKernel {
  const void* function;
  u32 threads;
  u32 shared_bytes;
  u32 shared_bytes_before_sm_70;
  u32 most_copies;  // of that shared memory, which the kernel can use if the card has room: 1, 2 or 4
  Bytes (*form_for)(ByteView message);
};

// The stages are in two files, which compile side by side. Each gives nothing for those of the other.
std::optional<StageKernel> alu_kernel(Stage stage);
std::optional<StageKernel> table_kernel(Stage stage);

// It takes only a header, and only reports hits.
StageKernel skein_sha256_kernel();

// Adds each of the first `count` buffers to sides[0] if its first byte has a bit of the mask, or else to sides[1].
void sort_into_sides(DeviceBuffers buffers, u32 count, u8 mask, const std::array<BufferList, 2>& sides,
                     cudaStream_t stream);

}  // namespace warpminer::stages
