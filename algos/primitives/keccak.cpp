#include "algos/primitives/keccak.hpp"

namespace warpminer {
namespace {

Bytes sponge(ByteView message, size_t digest_size, keccak::Suffix suffix) {
  const size_t rate = 200 - 2 * digest_size;
  Bytes blocks = padded(message, u8(suffix), {}, rate);
  blocks.back() ^= 0x80;

  keccak::State<u64> state{};
  for (size_t at = 0; at < blocks.size(); at += rate) {
    for (size_t lane = 0; lane < rate / 8; lane++) state[lane] ^= load_le<u64>(&blocks[at + 8 * lane]);
    keccak::permute(state);
  }
  Bytes digest = le_bytes(state);
  digest.resize(digest_size);
  return digest;
}

}  // namespace

Bytes keccak256(ByteView message) { return sponge(message, 32, keccak::Suffix::original); }
Bytes keccak512(ByteView message) { return sponge(message, 64, keccak::Suffix::original); }
Bytes sha3_256(ByteView message) { return sponge(message, 32, keccak::Suffix::sha3); }

}  // namespace warpminer
