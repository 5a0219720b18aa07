// The stages with tables whose rounds are in algos/primitives: Whirlpool, Tiger and Streebog.
#pragma once

#include "algos/primitives/streebog.hpp"
#include "algos/primitives/tiger.hpp"
#include "algos/primitives/whirlpool.hpp"
#include "algos/stages/form.hpp"

namespace warpminer::stages {

// Whirlpool-T, the version of 2001, differs from the final one only in its matrix.
const HostCirculant& whirlpool_t_tables();
Bytes whirlpool_t(ByteView message);

// The keys of the first block that is left are known in advance. Only the buffer has a second, of padding.
struct WhirlpoolForm : HeaderForm<64, 0x80> {
  ByteTable table{};  // a parameter, so that one kernel serves both versions
  ByteMatrix start;
  std::array<ByteMatrix, whirlpool::rounds> keys{};

  explicit WhirlpoolForm(ByteView message, const HostCirculant& tables = whirlpool::host_tables);

  template <class Circulant>
  WARPMINER_INLINE Words<u32> operator()(const Circulant& tables, const Input<u32>& words) const {
    return on_wide_words(first_words<16>(words), [&](const ByteMatrix& block) {
      const ByteMatrix first = xor_words(start, block);
      ByteMatrix x = first;
      WARPMINER_ROLLED
      for (int i = 0; i < whirlpool::rounds; i++) x = whirlpool::round(tables, x, keys[i]);
      x = xor_words(x, first);
      if (!from_header) x = whirlpool::compress(tables, x, {0x80, 0, 0, 0, 0, 0, 0, u64{2} << 48});
      return x;
    });
  }
};

// The buffer is a block and one of padding, and a header's rest is one.
struct TigerForm : HeaderForm<64, 0x01> {
  tiger::State start = tiger::initial_state;

  explicit TigerForm(ByteView message);

  template <class Tables>
  WARPMINER_INLINE std::array<u32, 6> operator()(const Tables& tables, const Input<u32>& words) const {
    return on_wide_words(first_words<16>(words), [&](tiger::Block block) {
      tiger::State state = start;
      WARPMINER_ROLLED
      for (int i = from_header ? 1 : 0; i < 2; i++) {
        state = tiger::compress(tables, state, block);
        block = {1, 0, 0, 0, 0, 0, 0, 512};
      }
      return state;
    });
  }
};

// Streebog-512 with both the message and the digest turned around.
Bytes gost(ByteView message);

struct GostForm : BufferForm {
  streebog::TwoBlockHash hash{64, {}};

  using BufferForm::BufferForm;

  WARPMINER_INLINE static Words<u32> turned_around(const Words<u32>& words) {
    Words<u32> turned{};
    WARPMINER_UNROLL
    for (int i = 0; i < 16; i++) turned[i] = swap_bytes(words[15 - i]);
    return turned;
  }

  template <class Tables>
  WARPMINER_INLINE Words<u32> operator()(const Tables& tables, const Input<u32>& words) const {
    return turned_around(on_wide_words(turned_around(first_words<16>(words)),
                                       [&](const ByteMatrix& block) { return hash(tables, block); }));
  }
};

}  // namespace warpminer::stages
