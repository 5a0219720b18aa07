// The stages that are Lyra2, on a GPU.
#pragma once

#include "algos/primitives/lyra2_slots.cuh"
#include "algos/stages/form.hpp"
#include "algos/stages/kernels.hpp"

namespace warpminer::stages {

// As many slots as the kernel was launched with.
template <class Slot>
struct Lyra2Slots : SlotRing {
  static constexpr u32 shared_bytes = Slot::bytes;

  WARPMINER_DEVICE Lyra2Slots(const BufferForm& /*form*/, const StageJob& /*job*/)
      : SlotRing(launched_bytes() / shared_bytes) {}
  WARPMINER_DEVICE ~Lyra2Slots() { close(); }

  static WARPMINER_DEVICE u32 launched_bytes() {
    u32 bytes = 0;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
    return bytes;
  }
};

struct Lyra2v2Form : BufferForm {
  using Slot = SlotOf<8, 4>;  // of which every card has room for four
  using BufferForm::BufferForm;

  WARPMINER_DEVICE std::array<u32, 8> operator()(const SlotRing& ring, const Input<u32>& words) const {
    return lyra2_in_slot<lyra2::v2, Slot>(ring, first_words<8>(words));
  }
};

struct Lyra2reHalvesForm : BufferForm {
  using Slot = FullSlot<8>;
  using BufferForm::BufferForm;

  WARPMINER_DEVICE Words<u32> operator()(const SlotRing& ring, const Input<u32>& words) const {
    Words<u32> halves = first_words<16>(words);
    WARPMINER_ROLLED
    for (int i = 0; i < 2; i++) {
      halves = join_words(first_words<8, 8>(halves),
                          lyra2_in_slot<lyra2::re, Slot, Pace::gentle>(ring, first_words<8>(halves)));
    }
    return halves;
  }
};

}  // namespace warpminer::stages
