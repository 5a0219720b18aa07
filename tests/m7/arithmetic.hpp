// M7's arithmetic on given operands, written once so that the host and the device take the same test.
#pragma once

#include <vector>

#include "algos/m7/chain.hpp"

namespace warpminer::m7 {

// A multiplication takes the lowest limbs of each.
struct Operands {
  Limbs<16> a;
  Product b;
};

// One product of each shape that M7 has.
struct Results {
  Limbs<11> of_5_by_6;
  Limbs<16> of_8_by_8;
  Limbs<32> of_16_by_16;
  Limbs<48> of_16_by_32;
  Limbs<64> of_16_by_48;
  Limbs<75> of_11_by_64;
  u32 top_word_of_hash_of_b;
};

template <size_t n, size_t m>
WARPMINER_INLINE Limbs<n + m> product_of(const Operands& operands) {
  return multiply(first_words<n>(operands.a), first_words<m>(operands.b));
}

WARPMINER_INLINE Results compute(const Operands& x) {
  return {product_of<5, 6>(x),   product_of<8, 8>(x),   product_of<16, 16>(x), product_of<16, 32>(x),
          product_of<16, 48>(x), product_of<11, 64>(x), top_word_of_hash(x.b)};
}

std::vector<Results> compute_on_device(const std::vector<Operands>& cases);

}  // namespace warpminer::m7
