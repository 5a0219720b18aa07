// The stages without tables whose rounds are in algos/primitives: BMW, Keccak, Skein, CubeHash, SHA-2 and HAVAL.
#pragma once

#include "algos/primitives/bmw.hpp"
#include "algos/primitives/cubehash.hpp"
#include "algos/primitives/haval.hpp"
#include "algos/primitives/keccak.hpp"
#include "algos/primitives/sha256.hpp"
#include "algos/primitives/sha512.hpp"
#include "algos/primitives/skein.hpp"
#include "algos/stages/form.hpp"
#include "algos/stages/stage.hpp"

namespace warpminer::stages {

// Either message is one block.
struct BmwForm : HeaderForm<0, 0x80> {
  using HeaderForm::HeaderForm;

  template <class W>
  WARPMINER_INLINE Words<W> operator()(NoTables /*tables*/, const Input<W>& words) const {
    return on_wide_words(words, [&]<class Wide>(const std::array<Wide, 11>& wide) {
      const auto block = join_words(wide, splat_each<Wide>(std::array<u64, 5>{0, 0, 0, 0, 8 * length}));
      return bmw::finish(bmw::compress(bmw::initial_state<Wide>(), block));
    });
  }
};

// A block is 72 bytes, so either message leaves one.
struct KeccakForm : HeaderForm<72, 0x01> {
  static constexpr u64 moved_rotations = rotations_by({1, 2, 3, 6, 8, 10, 14, 15, 36, 39, 41, 43, 44, 45});

  keccak::State<u64> start{};

  explicit KeccakForm(ByteView message) : HeaderForm(message) {
    if (from_header) {
      start = join_words(le_words<u64, 9>(message.data()), std::array<u64, 16>{});
      for (int index = 0; index < 24; index++) keccak::round(start, index);
    }
    start[8] ^= u64{1} << 63;
  }

  template <class W>
  WARPMINER_INLINE Words<W> operator()(NoTables /*tables*/, const Input<W>& words) const {
    return on_wide_words(first_words<18>(words), [&]<class Wide>(const std::array<Wide, 9>& wide) {
      keccak::State<Wide> a = xor_words(splat_each<Wide>(start), join_words(wide, std::array<Wide, 16>{}));
      WARPMINER_ROLLED
      for (int index = 0; index < 23; index++) keccak::round<moved_rotations>(a, index);
      keccak::round<moved_rotations>(a, 23);
      return first_words<8>(a);
    });
  }
};

// Either message leaves one block, and then comes the output.
struct SkeinForm : HeaderForm<64, 0> {
  static constexpr u64 moved_rotations = rotations_by({8, 10, 13, 14, 36, 39, 42});

  skein::Block<u64> start;
  u64 flags;

  explicit SkeinForm(ByteView message)
      : HeaderForm(message),
        start(skein::state_after(512, ahead(message), false)),
        flags(skein::message_type | skein::last_block | (from_header ? 0 : skein::first_block)) {}

  template <class W>
  WARPMINER_INLINE Words<W> operator()(NoTables /*tables*/, const Input<W>& words) const {
    return hash<moved_rotations, false>(first_words<16>(words), length, flags);
  }

  template <u64 moved, bool unrolled, class W>
  [[nodiscard]] WARPMINER_INLINE Words<W> hash(const Words<W>& block, u64 position, u64 block_flags) const {
    return on_wide_words(block, [&]<class Wide>(const skein::Block<Wide>& wide) {
      const auto h = skein::compress<Pace::full, moved, unrolled>(splat_each<Wide>(start), wide, position, block_flags);
      return skein::compress<Pace::full, moved, unrolled>(h, {}, 8,
                                                          skein::output_type | skein::first_block | skein::last_block);
    });
  }
};

// The buffer is two blocks and one of padding, and a header's rest is one.
struct CubehashForm : HeaderForm<64, 0x80> {
  static constexpr int moved_rotations = 3;

  cubehash::State<u32> start;

  explicit CubehashForm(ByteView message) : HeaderForm(message), start(cubehash::state_512_after(ahead(message))) {}

  template <class W>
  WARPMINER_INLINE Words<W> operator()(NoTables /*tables*/, const Input<W>& words) const {
    cubehash::State<W> x = splat_each<W>(start);
    WARPMINER_UNROLL
    for (int i = 0; i < 8; i++) x[i] ^= words[i];
    WARPMINER_ROLLED
    for (u32 block = from_header ? 2 : 0; block < 4; block++) {
      cubehash::rounds<Pace::full, moved_rotations>(x, block < 3 ? 16 : 160);
      WARPMINER_UNROLL
      for (int i = 0; i < 8; i++) x[i] ^= block == 0 ? words[8 + i] : W{};
      x[0] ^= block == 1 ? 0x80 : 0;
      x[31] ^= block == 2 ? 1 : 0;
    }
    return first_words<16>(x);
  }
};

// Either message is one block.
struct Sha512Form : HeaderForm<0, 0x80> {
  using HeaderForm::HeaderForm;

  WARPMINER_INLINE Words<u32> operator()(NoTables /*tables*/, const Input<u32>& words) const {
    return swap_each_pair(on_wide_words(swap_each_pair(words), [&](const std::array<u64, 11>& wide) {
      constexpr sha2::wide::State start = sha2::wide::initial_state;
      sha2::wide::Block w = join_words(wide, std::array<u64, 5>{0, 0, 0, 0, 8 * length});
      sha2::wide::State v = start;
      WARPMINER_ROLLED
      for (int done = 0;; done += 16) {
        WARPMINER_UNROLL
        for (int i = 0; i < 16; i++) sha2::step(v, w[i] + sha2::wide::round_constants[done + i]);
        if (done == 64) break;
        WARPMINER_UNROLL
        for (int i = 0; i < 16; i++) sha2::expand(w, i);
      }
      return add_words(start, v);
    }));
  }
};

// The second block is padding alone, so its schedule is known in advance.
struct Sha256Form : BufferForm {
  std::array<u32, 64> last_addends{};

  explicit Sha256Form(ByteView message) : BufferForm(message) {
    sha2::Block<u32> w{0x80000000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 512};
    for (int i = 0; i < 64; i++) {
      if (i >= 16) sha2::expand(w, i);
      last_addends[i] = w[i % 16] + sha2::round_constants[i];
    }
  }

  template <class W>
  WARPMINER_INLINE void eight_last_steps(sha2::State<W>& v, int first) const {
    WARPMINER_UNROLL
    for (int i = 0; i < 8; i++) sha2::step(v, splat<W>(last_addends[first + i]), Pipe::multiplier);
  }

  template <class W>
  WARPMINER_INLINE sha2::State<W> operator()(NoTables /*tables*/, const Input<W>& words) const {
    constexpr Pipe pipe = Pipe::multiplier;
    sha2::Block<W> w = swap_each(first_words<16>(words));
    sha2::State<W> v = splat_each<W>(sha2::initial_state);
    sha2::rounds<0, 16, pipe, 2>(v, w);
    WARPMINER_ROLLED
    for (int later = 0; later < 48; later += 16) sha2::rounds<16, 32, pipe>(v, w, later);
    return finish<false>(add_words(v, splat_each<W>(sha2::initial_state)));
  }

  template <bool unrolled, class W>
  [[nodiscard]] WARPMINER_INLINE sha2::State<W> finish(const sha2::State<W>& middle) const {
    sha2::State<W> v = middle;
    WARPMINER_UNROLL_BY(unrolled ? 7 : 1)
    for (int done = 0; done < 56; done += 8) eight_last_steps(v, done);
    eight_last_steps(v, 56);  // outside the loop, where the compiler cuts it to the words that are used
    return swap_each(add_words(middle, v));
  }
};

// The whole chain `skein sha256`, which is too quick to go through device memory. It is unrolled, so that the header's
// padding and the key schedule fold away, and its warps must then keep in step for the instruction cache.
struct SkeinSha256Form : SkeinForm {
  static constexpr u64 more_moved = moved_rotations | rotations_by({9, 33, 37, 44, 46});

  Sha256Form second;

  explicit SkeinSha256Form(ByteView header) : SkeinForm(header), second(header) {}

  WARPMINER_INLINE sha2::State<u32> operator()(NoTables /*tables*/, const Input<u32>& words) const {
    const Words<u32> rest_of_header = join_words(first_words<4>(words), std::array<u32, 12>{});
    const Words<u32> digest =
        hash<more_moved, true>(rest_of_header, header_size, skein::message_type | skein::last_block);
    sha2::State<u32> middle = splat_each<u32>(sha2::initial_state);
    sha2::compress<Pipe::multiplier, 2>(middle, swap_each(digest));
    return second.finish<true>(middle);
  }
};

struct HavalForm : BufferForm {
  using BufferForm::BufferForm;

  WARPMINER_INLINE haval::State operator()(NoTables /*tables*/, const Input<u32>& words) const {
    const haval::Block block =
        join_words(first_words<16>(words), Words<u32>{1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x40290000, 512, 0});
    const haval::State start = first_words<8>(haval::pi);
    return add_words(start, haval::advance(start, [&](int step) { return haval::addend_of(block, step); }));
  }
};

}  // namespace warpminer::stages
