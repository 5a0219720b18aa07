// The steps of Verthash before and between its reads, for the host and the device.
#pragma once

#include "algos/dag/cache.hpp"
#include "algos/searcher.hpp"

namespace warpminer::verthash {

constexpr u32 reads = 4096;
constexpr u32 first_accumulator = 0x811c9dc5;

// FNV-1a, where Ethash has FNV-1.
WARPMINER_INLINE u32 take_in(u32 hash, u32 word) { return (hash ^ word) * dag::fnv_prime; }

// A read is 32 bytes at a multiple of 16.
constexpr u32 places_in(u64 file_bytes) { return u32(file_bytes / 16 - 1); }

// What all nonces of a header share. Only its last lane holds the nonce, and that is past SHA3-512's first block.
struct Header {
  std::array<u64, 10> lanes;
  std::array<keccak::State<u64>, 8> midstates{};  // with 1 to 8 added to the first byte

  explicit Header(const Work& work) : lanes(le_words<u64, 10>(work.message.data())) {
    for (size_t i = 0; i < midstates.size(); i++) {
      std::copy_n(lanes.begin(), 9, midstates[i].begin());
      midstates[i][0] = (lanes[0] & ~u64{0xff}) | u8(lanes[0] + i + 1);
      keccak::permute(midstates[i]);
    }
  }

  [[nodiscard]] WARPMINER_INLINE u64 last_lane(u32 nonce) const { return join_halves(u32(lanes[9]), nonce); }

  // The digest before the reads.
  [[nodiscard]] WARPMINER_INLINE std::array<u64, 4> start(u32 nonce) const {
    std::array<u64, 10> message = lanes;
    message[9] = last_lane(nonce);
    return keccak::hash_256<1>(message, keccak::Suffix::sha3);
  }

  // An eighth of the 128 words that steer the reads.
  [[nodiscard]] WARPMINER_INLINE std::array<u32, 16> seeks(u32 eighth, u32 nonce) const {
    keccak::State<u64> state = midstates[eighth];
    state[0] ^= last_lane(nonce);
    state[1] ^= u8(keccak::Suffix::sha3);
    state[8] ^= u64{1} << 63;
    keccak::permute<1>(state);
    std::array<u32, 16> words;
    WARPMINER_UNROLL
    for (size_t i = 0; i < words.size(); i++) words[i] = u32(state[i / 2] >> 32 * (i % 2));
    return words;
  }
};

std::unique_ptr<Searcher> cuda_searcher(const CudaSetup& setup);

}  // namespace warpminer::verthash
