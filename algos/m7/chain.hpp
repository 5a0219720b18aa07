// M7 as the searchers compute it: the seven factors, their product, and the top word of its SHA-256.
#pragma once

#include "algos/m7/factors.hpp"
#include "algos/searcher.hpp"

namespace warpminer::m7 {

using Product = Limbs<75>;

// The product is hashed without its leading zero bytes. This is right if it has 257 bytes or more, which all but one
// product in 2^300 do.
WARPMINER_INLINE u32 top_word_of_hash(const Product& product) {
  u32 top_limb = 0;
  u32 size = 0;
  WARPMINER_UNROLL
  for (u32 i = 64; i < product.size(); i++) {
    if (product[i] == 0) continue;
    top_limb = product[i];
    size = 4 * i + 1;
  }
  size += u32{top_limb > 0xff} + u32{top_limb > 0xffff} + u32{top_limb > 0xffffff};

  std::array<u32, 80> words{};
  WARPMINER_UNROLL
  for (u32 i = 0; i < product.size(); i++) words[i] = swap_bytes(product[i]);
  WARPMINER_UNROLL
  for (u32 i = 64; i <= product.size(); i++) words[i] |= i == size / 4 ? 0x80000000 >> 8 * (size % 4) : 0;
  words.back() = 8 * size;

  sha2::State<u32> state = sha2::initial_state;
  WARPMINER_ROLLED
  for (int block = 0; block < 5; block++) {
    state = add_words(state, sha2_rounds<0>(state, first_words<16>(words), sha2::round_constants));
    WARPMINER_UNROLL
    for (size_t i = 0; i < 64; i++) words[i] = words[i + 16];  // registers cannot be indexed by `block`
  }
  return swap_bytes(state[7]);
}

class Chain {
 public:
  // The work's nonce field is the header's whole nonce or its upper half.
  explicit Chain(const Work& work)
      : Chain(without_nonce(work.message), work.nonce.size == 8 ? 0 : load_le<u32>(&work.message[nonce_offset]),
              64 - 8 * work.nonce.size) {}

  // The hashes that need the most registers come first, while the product is short. No input is known that makes a
  // factor zero, and only the reference replaces such a factor by one. `halfway` is called when half the work is done.
  template <class Circulant, class TigerTables>
  [[nodiscard]] WARPMINER_INLINE u32 top_word(const Circulant& whirlpool_tables, const TigerTables& tiger_tables,
                                              u64 counter, auto halfway) const {
    const u64 nonce = counter << counter_shift_ | fixed_half_;
    const Limbs<16> keccak = keccak_(nonce);
    const Limbs<32> two = multiply(sha512_(nonce), keccak);
    const Limbs<48> three = multiply(whirlpool_(whirlpool_tables, nonce), two);
    halfway();
    const Limbs<8> sha256 = sha256_(nonce);
    const Limbs<64> five = multiply(multiply(haval_(nonce), sha256), three);
    const Limbs<6> tiger = tiger_(tiger_tables, nonce);
    return top_word_of_hash(multiply(multiply(ripemd_(nonce), tiger), five));
  }

 private:
  static Bytes without_nonce(Bytes header) {
    store_le(&header[nonce_offset], u64{0});
    return header;
  }

  Chain(const Bytes& header, u32 fixed_half, u32 counter_shift)
      : keccak_(header),
        sha512_(header),
        whirlpool_(header),
        sha256_(header),
        haval_(header),
        tiger_(header),
        ripemd_(header),
        fixed_half_(fixed_half),
        counter_shift_(counter_shift) {}

  KeccakFactor keccak_;
  Sha2Factor<u64> sha512_;
  WhirlpoolFactor whirlpool_;
  Sha2Factor<u32> sha256_;
  HavalFactor haval_;
  TigerFactor tiger_;
  RipemdFactor ripemd_;
  u32 fixed_half_;
  u32 counter_shift_;
};

std::unique_ptr<Searcher> cuda_searcher(const CudaSetup& setup);

}  // namespace warpminer::m7
