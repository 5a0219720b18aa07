// Octopus: each group of 32 nonces makes a polynomial, and each nonce takes its values at 32 of a job's 1024 points.
// They choose 32 reads of 256-byte pages, between two Keccak hashes.
#pragma once

#include "algos/dag/mix.hpp"
#include "algos/primitives/siphash.hpp"
#include "algos/searcher.hpp"

namespace warpminer::octopus {

using namespace dag;

constexpr u32 prime = 1'032'193;
constexpr u32 group_nonces = 32;
constexpr u32 page_reads = 32;
constexpr u32 page_items = 4;

// A nonce's coefficients, or its values. Coefficient j of the nonce at place l of its group has degree 32j + l.
using Residues = std::array<u32, page_reads>;

WARPMINER_INLINE constexpr u32 times(u32 a, u32 b) { return u32(u64{a} * b % prime); }

WARPMINER_INLINE constexpr u32 power(u32 base, u32 exponent) {
  u32 result = 1;
  for (; exponent != 0; exponent /= 2, base = times(base, base)) {
    if (exponent % 2 != 0) result = times(result, base);
  }
  return result;
}

struct Points {
  u32 a;
  u32 b;
  u32 c;
  u32 w;

  // The one that gives the nonce at this place of its group the value for this read.
  [[nodiscard]] WARPMINER_INLINE u32 at(u32 place, u32 read) const {
    const u32 z = power(w, group_nonces * read + place);
    return (times(times(a, z) + b, z) + c) % prime;
  }
};

Points points_of(const Words8& header);

WARPMINER_INLINE Residues coefficients_of(const Words8& header, u64 nonce) {
  siphash::State<u64> state{};
  WARPMINER_UNROLL
  for (size_t i = 0; i < state.size(); i++) state[i] = join_halves(header[2 * i], header[2 * i + 1]);
  state = siphash::hash_word(state, nonce);
  Residues coefficients{};
  WARPMINER_UNROLL
  for (size_t j = 0; j < coefficients.size(); j++) {
    siphash::round(state);
    coefficients[j] = u32(siphash::output(state)) % prime;
  }
  return coefficients;
}

// By Horner's rule.
Residues values_of(const Words8& header, u64 nonce);

WARPMINER_INLINE Item seed_of(const Words8& header, const Residues& values) {
  u64 packed = 0;
  WARPMINER_UNROLL
  for (size_t read = 0; read < values.size(); read++) packed = packed * fnv_prime ^ values[read];
  return keccak_item(with_nonce(header, packed));
}

// The dataset grows in *stages*, which are the engine's epochs.
Shape shape_of(u64 stage);

// Tests use other shapes than a stage's.
Words8 light_hash(const Shape& shape, ByteView cache, const Words8& header, u64 nonce);
std::unique_ptr<Searcher> cuda_searcher(Shape (*shapes)(u64 stage), const CudaSetup& setup);

}  // namespace warpminer::octopus
