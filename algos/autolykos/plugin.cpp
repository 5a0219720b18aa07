#include <fmt/core.h>

#include "algos/algorithm.hpp"
#include "algos/autolykos/autolykos.hpp"
#include "algos/dag/cache.hpp"
#include "algos/search/cpu_searcher.hpp"

namespace warpminer {
namespace autolykos {
namespace {

void add_number(Number& sum, const Number& term) {
  bool carry = false;
  for (size_t i = 0; i < sum.size(); i++) {
    sum[i] += term[i] + carry;
    carry = carry ? sum[i] <= term[i] : sum[i] < term[i];
  }
}

u64 epoch_of(u64 height) {
  constexpr u64 last = (u64{1} << 31) - 1;
  if (height > last) throw std::invalid_argument(fmt::format("the height is past Ergo's last, which is {}", last));
  return height;
}

Dataset::Sizes sizes(u64 height) {
  return {.device_bytes = dag::checked_table_bytes(items_for(elements_on_ergo(height)))};
}

Hit verify(const Work& work, u64 nonce, ByteView /*cache*/) {
  return light_hash(work, nonce, elements_on_ergo(work.epoch));
}

}  // namespace

u32 elements_on_ergo(u64 height) {
  u32 elements = 1 << 26;
  for (u64 step = 614'400; step <= std::min<u64>(height, 4'198'400); step += 51'200) elements = elements / 100 * 105;
  return elements;
}

Number plain_element(u32 index, u32 height) { return element(index, height); }

Hit light_hash(const Work& work, u64 nonce, u32 elements) {
  const auto height = u32(work.epoch);
  const Message message = message_of(work);
  const Seed seed = seed_of(plain_element(first_index(message, nonce, elements), height), message, nonce);
  Number sum{};
  for (int k = 0; k < terms; k++) add_number(sum, plain_element(window(seed, k) % elements, height));
  return {nonce, le_bytes(digest_of(sum))};
}

}  // namespace autolykos

namespace plugins {

extern const Algorithm autolykos2{
    .name = "autolykos2",
    .aliases = {"autolykos", "autolykosv2"},
    .description = "BLAKE2b over a table that changes at every block",
    .used_by = "Ergo",
    .layout =
        {
            .message_size = 40,
            .nonce_fields = {{.offset = 32, .size = 8}},
            .nonce_apart = true,
            .notation = &big_endian_notation,
        },
    .pool = {.dialects = {"ergo"}, .counts_hashes = true, .needs_height = true},
    .dataset = Dataset{
        .epoch = autolykos::epoch_of,
        .height_of = [](const Hash256& /*seed*/) { return std::optional<u64>(); },
        .sizes = autolykos::sizes,
        .build_cache = [](u64 /*epoch*/, std::span<u8> /*cache*/, std::stop_token /*stop*/) {},
        .verify = autolykos::verify,
        .block_seconds = 120,
        .warning_days = 72,  // it grows in steps, and so a card hears of the next one that it will not hold
        .is_for_each_block = true,
    },
    .known_answer =
        {
            .source = "Ergo 1795072",
            .input = "6b3df4697c3a29ca0ca223ff34b60204829506638c3c1f61cedef06cc6d6ca84",
            .digest = "000000000001fe32f7c41fb765ad00fe3beb34916d791e042f0fbe6353058617",
            .nonce = 0xcac7405483387736,
            .height = 1795072,
        },
    .cpu = [](InstructionSet /*set*/) { return make_light_searcher(autolykos::verify); },
    .cuda = WARPMINER_IF_CUDA(
        [](const CudaSetup& setup) { return autolykos::cuda_searcher(setup, autolykos::elements_on_ergo); }),
};

}  // namespace plugins
}  // namespace warpminer
