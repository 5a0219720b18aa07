// BMW-256 of a header, and the first half of BMW-512.
#pragma once

#include "algos/primitives/bmw.hpp"
#include "algos/primitives/message.hpp"
#include "algos/searcher.hpp"

namespace warpminer {

// A message's last block, of which only word `varying` changes. Eleven of the first 16 Qs do not depend on that word,
// so they and all that they add to the other 16 are worked out once.
template <class T, int varying>
class BmwLastBlock {
 public:
  BmwLastBlock(const bmw::Block<T>& state, const bmw::Block<T>& block) : h_(state), m_(block) {
    bmw::Block<T> start = bmw::elements<Pipe::any>(h_, m_);
    for (int j = 0; j < 16; j++) start[j] = element_varies(j) ? 0 : start[j];
    bmw::mix_input<Pipe::any>(fixed_, h_, m_);
    bmw::expand<Pipe::any, fixed_qs()>(fixed_, start);
  }

  template <Pipe pipe, class W>
  [[nodiscard]] WARPMINER_INLINE std::array<W, 8> digest(W word) const {
    constexpr u32 fixed = fixed_qs();
    const auto h = splat_each<W>(h_);
    auto m = splat_each<W>(m_);
    m[varying] = word;
    std::array<W, 32> q{};
    bmw::mix_input<Pipe::any>(q, h, m);
    bmw::Block<W> start = bmw::elements<Pipe::any>(h, m);
    WARPMINER_UNROLL
    for (int j = 0; j < 16; j++) {
      if ((fixed >> j & 1) != 0) q[j] = splat<W>(fixed_[j]);
      start[j] = (element_varies(j) ? start[j] : W{}) + fixed_[16 + j];
    }
    bmw::expand<pipe, ~fixed>(q, start);
    return bmw::finish<pipe>(bmw::fold<pipe>(q, m));
  }

 private:
  static constexpr bool element_varies(int j) {
    return j == varying || (j + 3) % 16 == varying || (j + 10) % 16 == varying;
  }

  static constexpr u32 fixed_qs() {
    u32 mask = 0xffff;
    for (int i = 0; i < 16 * 5; i++) {
      if (const int word = bmw::term(i / 5, i % 5); word == varying || ~word == varying) mask &= ~(1U << i / 5);
    }
    return mask;
  }

  bmw::Block<T> h_;
  bmw::Block<T> m_;
  std::array<T, 32> fixed_{};
};

struct Bmw256 {
  BmwLastBlock<u32, 3> block;

  explicit Bmw256(ByteView header);

  template <Pipe pipe = Pipe::any, class W>
  [[nodiscard]] WARPMINER_INLINE W top_word(W nonce) const {
    return block.digest<pipe>(nonce)[7];
  }
};

struct Bmw512 {
  BmwLastBlock<u64, 9> block;
  u32 nbits;  // shares word 9 with the nonce

  explicit Bmw512(ByteView header);

  template <Pipe pipe = Pipe::any, class W>
  [[nodiscard]] WARPMINER_INLINE W top_word(W nonce) const {
    return on_wide_words(std::array<W, 2>{splat<W>(nbits), nonce},
                         [&](const auto& word) { return first_words<1, 3>(block.digest<pipe>(word[0])); })[1];
  }
};

std::unique_ptr<Searcher> bmw256_cuda_searcher(const CudaSetup& setup);
std::unique_ptr<Searcher> bmw512_cuda_searcher(const CudaSetup& setup);

}  // namespace warpminer
