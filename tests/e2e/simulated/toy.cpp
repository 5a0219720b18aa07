// The digest is the double SHA-256 of the header without its nonce. The nonce is added to the top word, whose bits are
// then reversed. So a small top word needs a sum that ends in zero bits, and those are evenly spaced.
#include "toy.hpp"

#include <bit>

#include "algos/search/cpu_searcher.hpp"
#include "cards.hpp"

namespace warpminer::simulated {
namespace {

constexpr size_t nonce_offset = 76;
constexpr size_t top_word_offset = 28;

u32 reverse_bits(u32 word) {
  u32 reversed = 0;
  for (int bit = 0; bit < 32; bit++) reversed = reversed << 1 | (word >> bit & 1);
  return reversed;
}

Digest toy_hash(ByteView header) {
  return toy_digest(double_sha256(header.first(nonce_offset)), load_le<u32>(&header[nonce_offset]));
}

void toy_scan(const Work& work, NonceRange range, Hits& hits) {
  list_toy_hits(double_sha256(ByteView(work.message).first(nonce_offset)), work.goal, range, hits);
}

// On a machine that asks for it, each second of the header's time has an order that costs four times the usual.
std::optional<StageOrders> toy_orders() {
  if (machine_state()["toy_has_orders"] != Json(true)) return std::nullopt;
  const auto order_of = [](ByteView header) { return StageOrder{std::to_string(header[68]), 4}; };
  return StageOrders{order_of, Bytes(80)};
}

}  // namespace

Digest toy_digest(Hash256 seed, u64 nonce) {
  u8* const top = &seed[top_word_offset];
  store_le(top, reverse_bits(load_le<u32>(top) + u32(nonce)));
  return {seed.begin(), seed.end()};
}

void list_toy_hits(const Hash256& seed, const Goal& goal, NonceRange range, Hits& hits) {
  const u64 first_sum = load_le<u32>(&seed[top_word_offset]) + range.first;
  const u32 most = std::get<Target>(goal).top_word();
  const u64 spacing = u64{1} << std::countl_zero(most);
  for (u64 step = -first_sum % spacing; step < range.count; step += spacing) {
    if (reverse_bits(u32(first_sum + step)) <= most) hits.add(range.first + step);
  }
}

const Algorithm& toy() {
  static const std::string input = std::string(2 * nonce_offset, '0') + "2355e2e4";
  static const Algorithm algorithm{
      .name = "toy",
      .description = "a stand-in for tests",
      .reference = toy_hash,
      .orders = toy_orders(),
      .known_answer = {.source = "a header of zeros",
                       .input = input,
                       .digest = "7f2b55926b44c1137c38dd0e21a60ab5cc8f9041c52c53ab4d06587200000000",
                       .nonce = 0xe4e25523},
      .cpu = [](InstructionSet) { return make_cpu_searcher(toy_scan, 1); },
      .tuning_seconds = machine_state()["tuning_seconds"].number().value_or(0),
      .is_false_hit =
          [](const Work& work, u64 nonce) {
            return toy_swaps(nonce) && meets(toy().evaluate(work, nonce ^ 1, {}).digest, as_searched(work.goal));
          },
  };
  return algorithm;
}

}  // namespace warpminer::simulated
