// Tiger, the original with three passes. Words are little-endian.
#pragma once

#include "algos/primitives/byte_tables.hpp"
#include "algos/primitives/message.hpp"

namespace warpminer::tiger {

using State = std::array<u64, 3>;
using Block = std::array<u64, 8>;

constexpr State initial_state{0x0123456789abcdef, 0xfedcba9876543210, 0xf096a5b4c3b2e187};

// The four S-boxes in the host's memory. DeviceTigerTables is their counterpart.
struct HostTables {
  std::array<ByteTable, 4> boxes;

  // The even bytes go through the boxes in rising order, and the odd bytes in falling order.
  [[nodiscard]] u64 of_even_bytes(u64 x) const {
    return boxes[0][u8(x)] ^ boxes[1][u8(x >> 16)] ^ boxes[2][u8(x >> 32)] ^ boxes[3][u8(x >> 48)];
  }
  [[nodiscard]] u64 of_odd_bytes(u64 x) const {
    return boxes[3][u8(x >> 8)] ^ boxes[2][u8(x >> 24)] ^ boxes[1][u8(x >> 40)] ^ boxes[0][u8(x >> 56)];
  }
};
const HostTables& host_tables();

WARPMINER_INLINE void mix(Block& x) {
  x[0] -= x[7] ^ 0xa5a5a5a5a5a5a5a5;
  x[1] ^= x[0];
  x[2] += x[1];
  x[3] -= x[2] ^ (~x[1] << 19);
  x[4] ^= x[3];
  x[5] += x[4];
  x[6] -= x[5] ^ (~x[4] >> 23);
  x[7] ^= x[6];
  x[0] += x[7];
  x[1] -= x[0] ^ (~x[7] << 19);
  x[2] ^= x[1];
  x[3] += x[2];
  x[4] -= x[3] ^ (~x[2] >> 23);
  x[5] ^= x[4];
  x[6] += x[5];
  x[7] -= x[6] ^ 0x0123456789abcdef;
}

template <class Tables>
WARPMINER_INLINE State compress(const Tables& tables, const State& state, Block x) {
  State v = state;
  WARPMINER_ROLLED
  for (u32 factor = 5; factor <= 9; factor += 2) {
    if (factor != 5) mix(x);
    WARPMINER_UNROLL
    for (const u64 word : x) {
      const u64 c = v[2] ^ word;
      v = {(v[1] + tables.of_odd_bytes(c)) * factor, c, v[0] - tables.of_even_bytes(c)};
    }
  }
  return {v[0] ^ state[0], v[1] - state[1], v[2] + state[2]};
}

Bytes pad(ByteView message);

}  // namespace warpminer::tiger

namespace warpminer {

Bytes tiger192(ByteView message);

}  // namespace warpminer
