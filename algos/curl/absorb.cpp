#include "algos/curl/absorb.hpp"

#include "algos/primitives/blake2b.hpp"

namespace warpminer::curl {
namespace {

// One state, a bit for each trit. Trits are never reordered: trit i lies at place i * step_, where a round leaves it.
// A round then joins the ring with a turned copy of itself.
class PackedState {
 public:
  PackedState() { ring_.fill({~u64{0}, ~u64{0}}); }

  void overwrite(std::span<const Trit> trits) {
    u32 place = 0;
    for (const Trit trit : trits) {
      Slice<u64>& word = ring_[place / 64];
      const u64 bit = u64{1} << place % 64;
      word.low = (word.low & ~bit) | bit * u64{trit <= 0};
      word.high = (word.high & ~bit) | bit * u64{trit >= 0};
      place = (place + step_) % state_trits;
    }
  }

  void permute() {
    for (int round = 0; round < rounds; round++) {
      repeat_ring();
      step_ = step_ * spacing(1) % state_trits;
      WARPMINER_UNROLL
      for (u32 i = 0; i < words; i++) ring_[i] = join(ring_[i], bits_from(i + step_ / 64, step_ % 64));
    }
  }

  [[nodiscard]] State trits() const {
    State state{};
    for (u32 i = 0; i < state_trits; i++) {
      const u32 place = i * step_ % state_trits;
      const Slice<u64>& word = ring_[place / 64];
      state[i] = Trit(int(word.high >> place % 64 & 1) - int(word.low >> place % 64 & 1));
    }
    return state;
  }

 private:
  static constexpr u32 words = state_trits / 64 + 1;
  static constexpr u32 last_bits = state_trits % 64;

  // The 64 bits that start at bit `shift` of `low`.
  static u64 funnel(u64 low, u64 high, u32 shift) { return low >> shift | high << 1 << (63 - shift); }

  [[nodiscard]] Slice<u64> bits_from(u32 word, u32 shift) const {
    return {funnel(ring_[word].low, ring_[word + 1].low, shift), funnel(ring_[word].high, ring_[word + 1].high, shift)};
  }

  // Continues the ring past place 728 with a copy of itself, so that a turned ring is one run of bits.
  void repeat_ring() {
    constexpr u64 kept = (u64{1} << last_bits) - 1;
    Slice<u64>& last = ring_[words - 1];
    last = {(last.low & kept) | ring_[0].low << last_bits, (last.high & kept) | ring_[0].high << last_bits};
    WARPMINER_UNROLL
    for (u32 i = 0; i < words - 1; i++) ring_[words + i] = bits_from(i, 64 - last_bits);
  }

  std::array<Slice<u64>, size_t{2} * words> ring_{};
  u32 step_ = 1;
};

}  // namespace

State absorb_trytes(ByteView trytes) {
  PackedState state;
  for (size_t at = 0; at < trytes.size(); at += block_trytes) {
    if (at != 0) state.permute();
    std::array<Trit, block_trits> block{};
    read_trytes(trytes.subspan(at, block_trytes), block);
    state.overwrite(block);
  }
  return state.trits();
}

State absorb_chrysalis(ByteView message) {
  Bytes block = blake2b_256(message.first(message.size() - 8));
  append(block, message.last(8));
  State state{};
  for (size_t i = 0; i < block.size(); i++) write_b1t6(std::span(state).subspan(6 * i).first<6>(), block[i]);
  return state;
}

}  // namespace warpminer::curl
