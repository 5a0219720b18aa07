// What sets one algorithm of the family apart from the others.
#pragma once

#include "algos/dataset.hpp"
#include "algos/ethash/epochs.hpp"
#include "algos/ethash/progpow.hpp"
#include "algos/searcher.hpp"

namespace warpminer::ethash {

struct Coin {
  double block_seconds = 60;
  Epochs epochs;
  std::optional<progpow::Rules> progpow;  // or else Ethash

  // These are the functions of its Dataset. A ProgPoW cache ends with the table that the program reads.
  [[nodiscard]] Dataset::Sizes sizes(u64 epoch) const;
  void build_cache(u64 epoch, std::span<u8> cache, const std::stop_token& stop) const;
  [[nodiscard]] Hit verify(const Work& work, u64 nonce, ByteView cache) const;
};

// A card tries ProgPoW's launch shapes for so long, as they all run alike until its clock has fallen to its power
// limit.
constexpr double seconds_a_shape = 1;
constexpr u32 most_shapes = 3;

std::unique_ptr<Searcher> cuda_searcher(const Coin& coin, const CudaSetup& setup);

}  // namespace warpminer::ethash
