#include <openssl/evp.h>

#include <cerrno>
#include <stdexcept>

#include "algos/algorithm.hpp"
#include "algos/scrypt/cpu_chain.hpp"
#include "algos/search/cpu_searcher.hpp"

namespace warpminer::scrypt {

CpuScratchpad::CpuScratchpad(size_t words_of_a_hash)
    : lines_(std::make_unique_for_overwrite<Lines[]>(most_lanes * words_of_a_hash * sizeof(u32) / sizeof(Lines))) {}

CpuScratchpad::~CpuScratchpad() = default;

CpuChain::CpuChain(ByteView header)
    : header_(be_words<u32, 20>(header.data())), scratchpad_(size_t{Mixer::rows} * Mixer::row_words) {}

}  // namespace warpminer::scrypt

namespace warpminer::neoscrypt {

CpuChain::CpuChain(ByteView header)
    : header_(le_words<u32, 20>(header.data())), scratchpad_(size_t{Mixer<Core::salsa>::rows} * row_words) {}

namespace {

Digest reference(ByteView message) {
  const auto romix = []<class M>(M, Row<u32>& row) {
    std::vector<Row<u32>> scratchpad;
    for (; scratchpad.size() < M::rows; M::mix(row)) scratchpad.push_back(row);
    for (u32 i = 0; i < M::rows; i++, M::mix(row)) row = xor_words(row, scratchpad[row[M::index_word] % M::rows]);
  };
  const Header header = le_words<u32, 20>(message.data());
  return le_bytes(first_words<8>(hash_on_host(header, header.back(), romix)));
}

}  // namespace
}  // namespace warpminer::neoscrypt

namespace warpminer::plugins {
namespace {

// OpenSSL's, which shares no code, and so no mistake, with the searchers that it checks.
Digest scrypt_hash(ByteView message) {
  Digest digest(32);
  const auto* password = reinterpret_cast<const char*>(message.data());
  if (EVP_PBE_scrypt(password, message.size(), message.data(), message.size(), scrypt::Mixer::rows, 1, 1, 0,
                     digest.data(), digest.size()) != 1) {
    if (errno == ENOMEM) throw std::bad_alloc();
    throw std::runtime_error("OpenSSL cannot compute scrypt: enable its default provider, which FIPS mode turns off");
  }
  return digest;
}

}  // namespace

extern const Algorithm scrypt{
    .name = "scrypt",
    .description = "scrypt with N = 1024",
    .used_by = "Litecoin, Dogecoin",
    .pool = {.difficulty_scale = 65536},
    .reference = scrypt_hash,
    .known_answer =
        {
            .source = "Litecoin 900000",
            .input = "03000000be4888357a007fda4f9235c6594700a0e02be135da3d8e69c2aebd1b809e81932912ca57"
                     "d429c5b7332f86aa3778aacaaffbda73034cd2e946635f323e9e9211b8046656c54e011b0480e328",
            .digest = "7d4aec9f4e1b60eb59c0e46e059eb7a8272fc224ef1de3f2f0f3000000000000",
            .nonce = 0x28e38004,
        },
    .cpu = simd_searcher<scrypt::CpuChain>,
    .cuda = WARPMINER_IF_CUDA(scrypt::cuda_searcher),
};

extern const Algorithm neoscrypt{
    .name = "neoscrypt",
    .description = "FastKDF around two walks through 32 kB, by ChaCha and Salsa",
    .used_by = "Feathercoin, Phoenixcoin, GoByte",
    .pool = {.difficulty_scale = 65536, .plain_getwork = true},
    .reference = neoscrypt::reference,
    .known_answer =
        {
            .source = "Feathercoin 2001000",
            .input = "02000000cabca31d8b29237d6dde0754b9722ed7c82c2c38956bc9f971a02d87aa09c34c84ccefc7"
                     "2d90b5351f07817027c639933cf0df1fd49bac8ccaff20d3d33af83452d62e5ae8b5051c817715af",
            .digest = "3be61507d61e22bea3e688fcff8375dd8fc86e4d191ec74357d2030500000000",
            .nonce = 0xaf157781,
        },
    .cpu = simd_searcher<neoscrypt::CpuChain>,
    .cuda = WARPMINER_IF_CUDA(neoscrypt::cuda_searcher),
};

}  // namespace warpminer::plugins
