#include "algos/algorithm.hpp"
#include "algos/m7/chain.hpp"
#include "algos/search/cpu_searcher.hpp"

namespace warpminer::plugins {
namespace {

// A digest as a little-endian number, with zero replaced by one.
template <size_t count>
Limbs<count> factor(ByteView digest) {
  const Limbs<count> limbs = le_words<u32, count>(digest.data());
  return limbs == Limbs<count>{} ? Limbs<count>{1} : limbs;
}

Digest m7_hash(ByteView message) {
  const auto two = multiply(factor<16>(sha512(message)), factor<16>(keccak512(message)));
  const auto three = multiply(factor<16>(whirlpool512(message)), two);
  const auto five = multiply(multiply(factor<8>(haval256_5(message)), factor<8>(sha256(message))), three);
  Bytes product = le_bytes(multiply(multiply(factor<5>(ripemd160(message)), factor<6>(tiger192(message))), five));
  while (product.back() == 0) product.pop_back();
  return sha256(product);
}

void scan(const Work& work, NonceRange range, Hits& hits) {
  const m7::Chain chain(work);
  const u32 target = std::get<Target>(work.goal).top_word();
  for (u64 done = 0; done < range.count && !hits.overflowed; done++) {
    const u64 nonce = range.first + done;
    if (chain.top_word(whirlpool::host_tables, tiger::host_tables(), nonce, [] {}) <= target) hits.add(nonce);
  }
}

}  // namespace

extern const Algorithm m7{
    .name = "m7",
    .description = "SHA-256 of the product of seven hashes",
    .used_by = "Cryptonite",
    // Stratum fills the nonce's lower half with the extranonces, and leaves the upper half to search.
    .layout = {.message_size = m7::header_size,
               .nonce_fields = {{.offset = m7::nonce_offset, .size = 8}, {.offset = m7::nonce_offset + 4, .size = 4}}},
    .pool = {.dialects = {"cryptonite"}, .difficulty_scale = 65536},
    .reference = m7_hash,
    .known_answer =
        {
            .source = "Cryptonite genesis",
            .input = "00000000000000000000000000000000000000000000000000000000000000006736bf3325d1c7d4"
                     "0c9e9fbb2894ea7d5a195fc9a05de9ea15d62e697ed4ab9d07d589e6cc0735cb2d341b4c7dd427a3"
                     "fd13f08b4c8e35e7f7ec0d7ecd1f66ac90a0d553000000000000000000000000b9b10f3e00000000"
                     "0100",
            .digest = "aac57189fffa4230906a658b4b889766d9d26e1cc9536eac29c4cc60a4090000",
            .nonce = 0x3e0fb1b9,
        },
    .cpu = [](InstructionSet /*set*/) { return make_cpu_searcher(scan, 1); },
    .cuda = WARPMINER_IF_CUDA(m7::cuda_searcher),
};

}  // namespace warpminer::plugins
