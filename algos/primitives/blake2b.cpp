#include "algos/primitives/blake2b.hpp"

#include <algorithm>

#include "algos/primitives/message.hpp"
#include "algos/primitives/word.hpp"

namespace warpminer {
namespace {

constexpr size_t block_size = 128;
using Block = std::array<u8, block_size>;

constexpr std::array<u64, 8> iv{0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
                                0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

// Each round's order of the message words, a hex digit for each, from the left.
constexpr std::array<u64, 10> sigma{0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
                                    0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
                                    0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

void compress(std::array<u64, 8>& h, const Block& block, u64 bytes_so_far, bool last) {
  const auto m = le_words<u64, 16>(block.data());
  std::array<u64, 16> v{};
  std::ranges::copy(h, v.begin());
  std::ranges::copy(iv, v.begin() + 8);
  v[12] ^= bytes_so_far;
  if (last) v[14] = ~v[14];

  for (int round = 0; round < 12; round++) {
    const auto word = [&](int i) { return m[sigma[round % 10] >> (60 - 4 * i) & 15]; };
    for (int i = 0; i < 8; i++) {
      const int slant = i / 4;  // four columns, then four diagonals
      u64& a = v[i % 4];
      u64& b = v[4 + (i + slant) % 4];
      u64& c = v[8 + (i + 2 * slant) % 4];
      u64& d = v[12 + (i + 3 * slant) % 4];
      for (int half = 0; half < 2; half++) {
        a += b + word(2 * i + half);
        d = rotr(d ^ a, half == 0 ? 32 : 16);
        c += d;
        b = rotr(b ^ c, half == 0 ? 24 : 63);
      }
    }
  }
  for (int i = 0; i < 8; i++) h[i] ^= v[i] ^ v[i + 8];
}

}  // namespace

Bytes blake2b_256(ByteView message) {
  std::array<u64, 8> h = iv;
  h[0] ^= 0x01010020;  // the parameters: depth 1, fan-out 1, no key, 32 bytes
  for (size_t done = 0;;) {
    const size_t size = std::min(block_size, message.size() - done);
    Block block{};
    std::ranges::copy(message.subspan(done, size), block.begin());
    done += size;
    compress(h, block, done, done == message.size());
    if (done == message.size()) return le_bytes(first_words<4>(h));
  }
}

}  // namespace warpminer
