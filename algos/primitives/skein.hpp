// Skein-512, with a digest of 256 or 512 bits, version 1.3. Words are little-endian.
#pragma once

#include "algos/primitives/pace.hpp"
#include "algos/primitives/rotations.hpp"

namespace warpminer::skein {

template <class W>
using Block = std::array<W, 8>;

// The chaining value after the configuration block for a 256-bit digest.
WARPMINER_TABLE Block<u64> initial_state{0xccd044a12fdb3e13, 0xe83590301a79a9eb, 0x55aea0614f816e6f,
                                         0x2a2767a4ae9b94db, 0xec06025e74dd7683, 0xe7a436cdc4746251,
                                         0xc36fbaf9393ad185, 0x3eedba1833edfc13};

// The second word of a tweak.
constexpr u64 configuration_type = u64{4} << 56;
constexpr u64 message_type = u64{48} << 56;
constexpr u64 output_type = u64{63} << 56;
constexpr u64 first_block = u64{1} << 62;
constexpr u64 last_block = u64{1} << 63;

// Threefish's key schedule. Key and tweak move up by a word for each subkey.
template <class W>
struct Keys {
  std::array<W, 9> words{};
  std::array<u64, 3> tweak{};
  u64 count = 0;

  WARPMINER_INLINE void add_next(Block<W>& v) {
    const Block<u64> extra{0, 0, 0, 0, 0, tweak[0], tweak[1], count++};
    const W first = words[0];
    WARPMINER_UNROLL
    for (int i = 0; i < 8; i++) {
      v[i] = add(i == 1 || i == 3 ? Pipe::multiplier : Pipe::any, v[i], words[i] + extra[i]);
      words[i] = words[i + 1];
    }
    words[8] = first;
    tweak = {tweak[1], tweak[2], tweak[0]};
  }
};

// One block of UBI: Threefish-512 under the key `h`, fed forward. `position` counts message bytes to the block's end.
template <Pace pace = Pace::full, u64 moved_rotations = 0, bool unrolled = false, class W>
WARPMINER_INLINE Block<W> compress(const Block<W>& h, const Block<W>& message, u64 position, u64 flags) {
  constexpr std::array<int, 32> rotations{46, 36, 19, 37, 33, 27, 14, 42, 17, 49, 36, 39, 44, 9,  54, 56,
                                          39, 30, 34, 24, 13, 50, 10, 17, 25, 29, 39, 43, 8,  35, 56, 22};
  Keys<W> keys{.tweak = {position, flags, position ^ flags}};
  keys.words[8] = splat<W>(0x1bd11bdaa9fc1a22);
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) {
    keys.words[i] = h[i];
    keys.words[8] ^= h[i];
  }

  Block<W> v = message;
  // Unrolled, this would push the other stages of a fused chain out of a GPU's instruction cache.
  WARPMINER_UNROLL_BY(unrolled ? 9 : 1)
  for (int done = 0; done < 72; done += 8) {
    WARPMINER_UNROLL
    for (int round = 0; round < 8; round++) {
      if (round % 4 == 0) keys.add_next(v);
      WARPMINER_UNROLL
      for (int j = 0; j < 4; j++) {
        v[2 * j] = add(round % 4 == 0 ? Pipe::any : Pipe::multiplier, v[2 * j], v[2 * j + 1]);
        v[2 * j + 1] = rotl_moving<moved_rotations>(v[2 * j + 1], rotations[4 * round + j]) ^ v[2 * j];
        end_step(pace);
      }
      v = {v[2], v[1], v[4], v[7], v[6], v[5], v[0], v[3]};
    }
  }
  keys.add_next(v);
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) v[i] ^= message[i];
  return v;
}

template <Pace pace = Pace::full, class W>
WARPMINER_INLINE std::array<W, 4> finish(const Block<W>& h) {
  return first_words<4>(compress<pace>(h, {}, 8, output_type | first_block | last_block));
}

// Of a 32-byte message.
template <Pace pace = Pace::full, class W>
WARPMINER_INLINE std::array<W, 4> hash(const std::array<W, 4>& message) {
  const Block<W> block{message[0], message[1], message[2], message[3]};
  return finish<pace>(compress<pace>(splat_each<W>(initial_state), block, 32, message_type | first_block | last_block));
}

// The chaining value after a whole message, or after whole blocks that do not end one.
Block<u64> state_after(u64 digest_bits, ByteView bytes, bool ends_message);

}  // namespace warpminer::skein

namespace warpminer {

Bytes skein512_256(ByteView message);
Bytes skein512(ByteView message);

}  // namespace warpminer
