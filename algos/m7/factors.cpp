#include "algos/m7/factors.hpp"

namespace warpminer::m7 {

template <class W>
Sha2Factor<W>::Sha2Factor(ByteView header) {
  Bytes blocks;
  std::array<W, rounds> constants{};
  if constexpr (wide) {
    blocks = sha2::wide::pad(header);
    constants = sha2::wide::round_constants;
    start_ = sha2::wide::initial_state;
  } else {
    blocks = padded(header, 0x80, be_bytes(bit_length(header)), 64);
    constants = sha2::round_constants;
    start_ =
        add_words(sha2::initial_state, sha2_rounds<0>(sha2::initial_state, be_words<W, 16>(blocks.data()), constants));
  }

  block_ = be_words<W, 16>(&blocks[blocks.size() - 2 * sizeof(block_)]);
  before_nonce_ = start_;
  for (int i = 0; i < nonce_word; i++) sha2::step(before_nonce_, block_[i] + constants[i]);

  auto w = be_words<W, 16>(&blocks[blocks.size() - sizeof(block_)]);
  for (size_t i = 0; i < rounds; i++) {
    if (i >= 16) sha2::expand(w, int(i));
    last_addends_[i] = w[i % 16] + constants[i];
  }
}
template Sha2Factor<u32>::Sha2Factor(ByteView);
template Sha2Factor<u64>::Sha2Factor(ByteView);

KeccakFactor::KeccakFactor(ByteView header) {
  const Bytes blocks = padded(header, u8(keccak::Suffix::original), Bytes{0x80}, rate);
  for (size_t at = 0; at < blocks.size(); at += 8) {
    if (at == rate) keccak::permute(absorbed_);
    absorbed_[at % rate / 8] ^= load_le<u64>(&blocks[at]);
  }
}

WhirlpoolFactor::WhirlpoolFactor(ByteView header) {
  const Bytes blocks = whirlpool::pad(header);
  ByteMatrix key = whirlpool::compress(whirlpool::host_tables, {}, le_words<u64, 8>(blocks.data()));
  start_ = xor_words(key, le_words<u64, 8>(&blocks[64]));
  for (int i = 0; i < whirlpool::rounds; i++) keys_[i] = key = whirlpool::next_key(whirlpool::host_tables, key, i);
  last_block_ = le_words<u64, 8>(&blocks[128]);
}

HavalFactor::HavalFactor(ByteView header) {
  const Bytes blocks = haval::pad(header);
  for (size_t i = 0; i < addends_.size(); i++) {
    const haval::Block block = le_words<u32, 32>(&blocks[128 * i]);
    for (int step = 0; step < haval::steps; step++) addends_[i][step] = haval::addend_of(block, step);
  }
  before_nonce_ = haval::advance<0, nonce_word>(first_words<8>(haval::pi), [&](int step) { return addends_[0][step]; });
}

TigerFactor::TigerFactor(ByteView header) {
  const Bytes blocks = tiger::pad(header);
  midstate_ = tiger::compress(tiger::host_tables(), tiger::initial_state, le_words<u64, 8>(blocks.data()));
  block_ = le_words<u64, 8>(&blocks[64]);
}

RipemdFactor::RipemdFactor(ByteView header) {
  using namespace ripemd;
  const Bytes blocks = ripemd::pad(header);
  midstate_ = ripemd::compress(ripemd::initial_state, le_words<u32, 16>(blocks.data()));
  const ripemd::Block block = le_words<u32, 16>(&blocks[64]);
  for (const ripemd::Line line : {left, right}) {
    for (int step = 0; step < ripemd::steps; step++) addends_[line][step] = ripemd::addend_of(block, line, step);
  }
  const auto addend = [&](ripemd::Line line, int step) { return addends_[line][step]; };
  before_nonce_ = {advance<left, 0, nonce_word>(midstate_, addend),
                   advance<right, 0, right_nonce_step>(midstate_, addend)};
}

}  // namespace warpminer::m7
