// JH-512, the final version with 42 rounds, in its bit-sliced form. Words are little-endian.
#pragma once

#include "algos/stages/form.hpp"
#include "algos/stages/gate.hpp"

namespace warpminer::stages::jh {

// Eight numbers of 128 bits, each in four words.
template <class W>
using State = std::array<W, 32>;

// For each round, the even constant and then the odd one.
WARPMINER_TABLE std::array<u32, 8 * 42> round_constants{
    0xa2ded572, 0x67f815df, 0x0a15847b, 0x571523b7, 0x90d6ab81, 0xf6875a4d, 0xc54f9f4e, 0x402bd1c3, 0xe03a98ea,
    0x9cfa455c, 0x99d2c503, 0x9a99b266, 0xb4960266, 0x8a53bbf2, 0x1a1456b5, 0x31a2db88, 0x5c5aa303, 0xdb0e199a,
    0x0ab23f40, 0x1044c187, 0x8019051c, 0x1d959e84, 0xadeb336f, 0xdccde75e, 0x9213ba10, 0x416bbf02, 0x156578dc,
    0xd027bbf7, 0x39812c0a, 0x5078aa37, 0xd2bf1a3f, 0xd3910041, 0x0d5a2d42, 0x907eccf6, 0x9c9f62dd, 0xce97c092,
    0x0ba75c18, 0xac442bc7, 0xd665dfd1, 0x23fcc663, 0x036c6e97, 0x1ab8e09e, 0x7e450521, 0xa8ec6c44, 0xbb03f1ee,
    0xfa618e5d, 0xb29796fd, 0x97818394, 0x37858e4a, 0x2f3003db, 0x2d8d672a, 0x956a9ffb, 0x8173fe8a, 0x6c69b8f8,
    0x4672c78a, 0x14427fc0, 0x8f15f4c5, 0xc45ec7bd, 0xa76f4475, 0x80bb118f, 0xb775de52, 0xbc88e4ae, 0x1e00b882,
    0xf4a3a698, 0x338ff48e, 0x1563a3a9, 0x24565faa, 0x89f9b7d5, 0x20edf1b6, 0xfde05a7c, 0x5ae9ca36, 0x362c4206,
    0x433529ce, 0x3d98fe4e, 0x74f93a53, 0xa74b9a73, 0x591ff5d0, 0x86814e6f, 0x81ad9d0e, 0x9f5ad8af, 0x670605a7,
    0x6a6234ee, 0xbe280b8b, 0x2717b96e, 0x26077447, 0x3f1080c6, 0x6f7ea0e0, 0x7b487ec6, 0xa50a550d, 0xc0a4f84a,
    0x9fe7e391, 0x9ef18e97, 0x81727686, 0xd48d6050, 0x415a9e7e, 0x62b0e5f3, 0xec1f9ffc, 0x7a205440, 0x001ae4e3,
    0x84c9f4ce, 0xf594d74f, 0xd895fa9d, 0x117e2e55, 0xa554c324, 0x2872df5b, 0x286efebd, 0xe27ff578, 0xb2c4a50f,
    0xef7c8905, 0x2ed349ee, 0x85937e44, 0x7f5928eb, 0x37695f70, 0x4a3124b3, 0xf128865e, 0x65e4d61d, 0x04771bc7,
    0xe720b951, 0xe843fe74, 0x8a87d423, 0xa3e8297d, 0xf2947692, 0x097acbdd, 0xc1d9309b, 0xfb301b1d, 0xe01bdc5b,
    0x4f4924da, 0xbf829cf2, 0x31bae7a4, 0xffbf70b4, 0x0544320d, 0x48bcf8de, 0x32fcae3b, 0x39d3bb53, 0xc1c39f45,
    0xa08b29e0, 0xfd05c9e5, 0x0f09aef7, 0x12347094, 0x34f19042, 0x01b771a2, 0x95ed44e3, 0x368e3be9, 0x4a982f4f,
    0x631d4088, 0x15f66ca0, 0x4b44c147, 0xffaf5287, 0xf14abb7e, 0x30c60ae2, 0xc5b67046, 0xe68c6ecc, 0x56a4d5a4,
    0x00ca4fbd, 0x4b849dda, 0xae183ec8, 0x45ce5773, 0xadd16430, 0x68cea6e8, 0x67255c14, 0xf28cdaa3, 0x16e10ecb,
    0x5806e933, 0x9a99949a, 0x20b2601f, 0x7b846fc2, 0x7facced1, 0x1885d1a0, 0xa15b5932, 0xd319dd8d, 0xc01c9a50,
    0x46b4a5aa, 0x67633d9f, 0xba6b04e4, 0xab19caf6, 0x7eee560b, 0xea79b11f, 0x742128a9, 0x35f7bde9, 0xee51363b,
    0x5aac571d, 0x76d35075, 0xfec2463a, 0x01707da3, 0xafc135f7, 0x42d8a498, 0x20eced78, 0x79676b9e, 0x15638341,
    0xa8db3aea, 0x4d3bc3fa, 0x832c8332, 0x1f3b40a7, 0xf347271c, 0x34f04059, 0x9a762db7, 0x6c4e3ee7, 0xfd4f21d2,
    0x398dfdb8, 0xef5957dc, 0x490c9b8d, 0xdaeb492b, 0x49d7a25b, 0x0d70f368, 0xd0ae3b7d, 0x84558d7a, 0xf0e9a5f5,
    0x658ef8e4, 0xf4a2b8a0, 0x533b1036, 0x9e07a80c, 0x5aec3e75, 0x92946891, 0x4f88e856, 0x555cb05b, 0x4cbcbaf8,
    0x993bbbe3, 0x7b9487f3, 0xd6f4da75, 0x5d1c6b72, 0x28acae64, 0x6db334dc, 0x50a5346c, 0x71db28b8, 0xf2e261f8,
    0x2a518d10, 0x3364dbe3, 0xfc75dd59, 0xf1bcac1c, 0xa23fce43, 0x3cd1bb67, 0xb043e802, 0xca5b0a33, 0x75a12988,
    0x4d19347f, 0x5c5316b4, 0xc3943b92, 0x1e4d790e, 0xd7757479, 0x3fafeeb6, 0xf7d4a8ea, 0x21391abe, 0x097ef45c,
    0x5127234c, 0x5324a326, 0xd23c32ba, 0x4a17a344, 0xadd5a66d, 0xa63e1db5, 0x08c9f2af, 0x983d5983, 0x563c6b91,
    0xa17cf84c, 0x4d608672, 0xcc3ee246, 0xf6c76e08, 0xb333982f, 0x5e76bcb1, 0xa566d62b, 0x2ae6c4ef, 0xe8b6f406,
    0x36d4c1be, 0x1582ee74, 0x6321efbc, 0x0d4ec1fd, 0x69c953f4, 0xc45a7da7, 0x26585806, 0x1614c17e, 0x16fae006,
    0x3daf907e, 0x3f9d6328, 0xe3f2c9d2, 0x0cd29b00, 0x30ceaa5f, 0x300cd4b7, 0x16512a74, 0x9832e0f2, 0xd830eb0d,
    0x9af8cee3, 0x7b9ec54b, 0x9279f1b5, 0x6ee651ff, 0xd3688604, 0x574d239b, 0x316796e6, 0xf3a6e6cc, 0x05750a17,
    0xd98176b1, 0xce6c3213, 0x8452173c, 0x62a205f8, 0xb3cb2bf4, 0x47154778, 0x825446ff, 0x486a9323, 0x0758df38,
    0x65655e4e, 0x897cfcf2, 0x8e5086fc, 0x442e7031, 0x86ca0bd0, 0xa20940f0, 0x4e477830, 0x39eea065, 0x8338f7d1,
    0x37e95ef7, 0xbd3a2ce4, 0x26b29721, 0x6ff81301, 0xd1ed44a3, 0xe7de9fef, 0x15dfa08b, 0xd9922576, 0xf6f7853c,
    0xbe42dc12, 0x7ceca7d8, 0x7eb027ab, 0xda7d8d53, 0xdea83eaa, 0x93ce25aa, 0xd86902bd, 0xfd43f65a, 0xf908731a,
    0xdaef5fc0, 0xa5194a17, 0x33664d97, 0x6a21fd4c, 0x3198b435, 0x701541db, 0xbb0f1eea, 0x9b54cded, 0xa163d09a,
    0x72409751, 0xbf9d75f6, 0xe26f4791};

// Each bit of k chooses one of the two S-boxes.
template <class W>
WARPMINER_INLINE void substitute(W& a, W& b, W& c, W& d, u32 k) {
  a = gate<X ^ (Y & ~Z)>(a, splat<W>(k), c);
  const W t = gate<Y ^ (X & Z)>(a, splat<W>(k), b);
  a = gate<X ^ (Y & ~Z)>(a, c, d);
  d = gate<~X ^ (~Y & Z)>(d, b, c);
  b = gate<X ^ (Y & Z)>(b, a, c);
  c = gate<X ^ (Y & ~Z)>(c, a, d);
  a = gate<X ^ (Y | Z)>(a, b, d);
  d = gate<X ^ (Y & Z)>(d, b, c);
  b = gate<X ^ (Y & Z)>(b, t, a);
  c ^= t;
}

// Bit i moves to bit i ^ distance, for a distance of 1, 2, 4, 8 or 16.
template <class W>
WARPMINER_INLINE W exchange_bits(W x, int distance) {
  if (distance == 16) return rotr_bytes(Pipe::multiplier, x, 16);
#ifdef __CUDA_ARCH__
  if (distance == 8) return __byte_perm(x, 0, 0x2301);
#endif
  const u32 lower = ~0U / ((1U << distance) + 1);
  return gate<(X & ~Y) | (Z & Y)>(x << distance, splat<W>(lower), x >> distance);
}

template <class W>
WARPMINER_INLINE void round(State<W>& state, int index, int distance) {
  State<W> next{};
  WARPMINER_UNROLL
  for (int slice = 0; slice < 4; slice++) {
    std::array<W, 8> x{};
    WARPMINER_UNROLL
    for (int i = 0; i < 8; i++) x[i] = state[4 * i + slice];
    substitute(x[0], x[2], x[4], x[6], round_constants[8 * index + slice]);
    substitute(x[1], x[3], x[5], x[7], round_constants[8 * index + 4 + slice]);
    x[1] ^= x[2];
    x[3] ^= x[4];
    x[5] = xor3(x[5], x[6], x[0]);
    x[7] ^= x[0];
    x[0] ^= x[3];
    x[2] ^= x[5];
    x[4] = xor3(x[4], x[7], x[1]);
    x[6] ^= x[1];
    WARPMINER_UNROLL
    for (int i = 0; i < 8; i += 2) {
      next[4 * i + slice] = x[i];
      next[4 * (i + 1) + (slice ^ distance / 32)] = distance < 32 ? exchange_bits(x[i + 1], distance) : x[i + 1];
    }
  }
  state = next;
}

template <class W>
WARPMINER_INLINE void compress(State<W>& x, const Words<W>& block) {
  WARPMINER_UNROLL
  for (int i = 0; i < 16; i++) x[i] ^= block[i];
  WARPMINER_ROLLED
  for (int done = 0; done < 42; done += 7) {
    WARPMINER_UNROLL
    for (int i = 0; i < 7; i++) round(x, done + i, 1 << i);
  }
  WARPMINER_UNROLL
  for (int i = 0; i < 16; i++) x[16 + i] ^= block[i];
}

// The initial state is what a block of zeros makes of the digest's size.
inline State<u32> state_after(ByteView blocks) {
  Bytes all(64);
  append(all, blocks);
  State<u32> x{2};
  for (size_t at = 0; at < all.size(); at += 64) compress(x, le_words<u32, 16>(&all[at]));
  return x;
}

// The padding is at least a whole block.
inline Bytes pad(ByteView message) {
  Bytes tail(55);
  append(tail, be_bytes(bit_length(message)));
  return padded(message, 0x80, tail, 64);
}

inline Bytes hash(ByteView message) { return le_bytes(first_words<16, 16>(state_after(pad(message)))); }

// Either message leaves two blocks.
struct Form : HeaderForm<64, 0x80> {
  State<u32> start;
  Words<u32> last_block;

  explicit Form(ByteView message)
      : HeaderForm(message),
        start(state_after(ahead(message))),
        last_block(le_words<u32, 16>(&pad(message)[from_header ? 128 : 64])) {}

  template <class W>
  WARPMINER_INLINE Words<W> operator()(NoTables /*tables*/, const Input<W>& words) const {
    State<W> x = splat_each<W>(start);
    Words<W> block = first_words<16>(words);
    WARPMINER_ROLLED
    for (int i = 0; i < 2; i++) {
      compress(x, block);
      block = splat_each<W>(last_block);
    }
    return first_words<16, 16>(x);
  }
};

}  // namespace warpminer::stages::jh
