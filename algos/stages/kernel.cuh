// The kernel of any stage, in any place of a chain.
//
// Layout: one thread a hash, and one grid that fills the card and strides through the buffers, so that a block fills
// its tables once. A stage moves 128 bytes of device memory a hash, which hides under its arithmetic.
// Bound: the ALU, or the loads from shared memory, as each file of kernels says.
#pragma once

#include <cstring>

#include "algos/stages/form.hpp"
#include "algos/stages/kernels.hpp"

namespace warpminer::stages {

enum class Warps : u8 {
  free,
  in_step,       // they start each hash together, and so share what the instruction cache fetches
  taking_turns,  // each calls the form equally often, past the end of the buffers if need be
};

enum class Place : u8 { anywhere, alone };

// What the whole block constructs together, from the form and the job, before it hashes.
struct NoDeviceTables : NoTables {
  static constexpr u32 shared_bytes = 0;

  WARPMINER_DEVICE NoDeviceTables(const auto& /*form*/, const StageJob& /*job*/) {}
};

WARPMINER_DEVICE Words<u32> load_buffer(DeviceBuffers buffers, u32 number) {
  Words<u32> words{};
  WARPMINER_UNROLL
  for (u32 q = 0; q < 4; q++) {
    const uint4 quarter = buffers.quarters[q * buffers.stride + number];
    words[4 * q] = quarter.x;
    words[4 * q + 1] = quarter.y;
    words[4 * q + 2] = quarter.z;
    words[4 * q + 3] = quarter.w;
  }
  return words;
}

WARPMINER_DEVICE void prefetch_buffer(DeviceBuffers buffers, u32 number) {
  WARPMINER_UNROLL
  for (u32 q = 0; q < 4; q++) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(buffers.quarters + (q * buffers.stride + number)));
  }
}

template <class Form, class Tables, u32 threads, Warps warps, Place place>
__global__ void __launch_bounds__(threads, 1) run_stage(const WARPMINER_IN_PLACE Form form, const StageJob job) {
  const Tables tables(form, job);
  constexpr bool alone = place == Place::alone;
  const bool listed = !alone && job.list.numbers != nullptr;
  const u32 count = listed ? *job.list.count : job.count;
  const auto number_at = [&](u32 index) { return listed ? job.list.numbers[index] : index; };
  const u32 stride = gridDim.x * blockDim.x;
  // Neighbouring warps of the grid are in different blocks, so that a last turn which is not full spreads evenly.
  const u32 first = (threadIdx.x / 32 * gridDim.x + blockIdx.x) * 32 + threadIdx.x % 32;

  WARPMINER_ROLLED
  for (u32 start = 0; start < count; start += stride) {
    if constexpr (warps == Warps::in_step) __syncthreads();
    const u32 index = start + first;
    if (warps != Warps::taking_turns && index >= count) continue;
    const u32 number = number_at(min(index, count - 1));

    Input<u32> input{};
    bool from_header = alone;
    if constexpr (Form::takes_header) {
      from_header |= form.from_header;
      if (from_header) input = input_with_nonce(form, job.first_nonce + number);
    }
    if (!from_header) {
      input = input_with_buffer(form, load_buffer(job.buffers, number));
      if (index + stride < count) prefetch_buffer(job.buffers, number_at(index + stride));
    }

    const auto digest = form(tables, input);
    if (warps == Warps::taking_turns && index >= count) continue;
    const bool clears_rest = from_header || job.clears_rest;
    const auto word = [&](u32 i) { return i < digest.size() ? digest[i] : clears_rest ? 0 : input[i]; };
    if (alone || job.hits != nullptr) {
      if (word(7) <= job.target) job.hits->push(job.first_offset + number);
    } else {
      WARPMINER_UNROLL
      for (u32 q = 0; q < 4; q++) {
        uint4& quarter = job.buffers.quarters[q * job.buffers.stride + number];
        if (4 * q < digest.size()) {
          quarter = {word(4 * q), word(4 * q + 1), word(4 * q + 2), word(4 * q + 3)};
        } else if (clears_rest) {
          quarter = {};
        }
      }
    }
  }
}

template <class Form>
Bytes bytes_of(const Form& form) {
  static_assert(std::is_trivially_copyable_v<Form> && sizeof(Form) + sizeof(StageJob) <= 4096);
  Bytes bytes(sizeof form);
  std::memcpy(bytes.data(), &form, sizeof form);
  return bytes;
}

template <class Form, class Tables = NoDeviceTables, u32 threads = 512, Warps warps = Warps::free,
          Place place = Place::anywhere>
StageKernel kernel_of() {
  static_assert(Tables::shared_bytes <= 64 << 10, "Turing has no more");
  u32 on_old_cards = Tables::shared_bytes;
  if constexpr (requires { Tables::shared_bytes_before_sm_70; }) on_old_cards = Tables::shared_bytes_before_sm_70;
  return {.function = reinterpret_cast<const void*>(run_stage<Form, Tables, threads, warps, place>),
          .threads = threads,
          .shared_bytes = Tables::shared_bytes,
          .shared_bytes_before_sm_70 = on_old_cards,
          .most_copies = warps == Warps::taking_turns ? 4 : 1,
          .form_for = [](ByteView message) { return bytes_of(Form(message)); }};
}

}  // namespace warpminer::stages
