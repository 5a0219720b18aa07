#include <openssl/evp.h>

#include <stdexcept>

#include "algos/algorithm.hpp"
#include "algos/search/cpu_searcher.hpp"
#include "algos/sha256/chain.hpp"

namespace warpminer {

template <int times, u32 bytes>
Sha256Chain<times, bytes>::Sha256Chain(ByteView header)
    : midstate(sha2::initial_state), tail(be_words<u32, 3>(&header[64])) {
  sha2::compress(midstate, be_words<u32, 16>(header.data()));
}

template struct Sha256Chain<2>;
template struct Sha256Chain<3>;
template struct Sha256Chain<4>;
template struct Sha256Chain<2, 112>;

Sha512256d::Sha512256d(ByteView header) : midstate(sha512_256_initial_state), words(be_words<u64, 10>(header.data())) {
  words[nonce_word] &= ~u64{0} << 32;
  for (int i = 0; i < nonce_word; i++) sha2::step(midstate, words[i] + sha2::wide::round_constants[i]);
}

namespace plugins {
namespace {

Bytes sha512_256(ByteView message) {
  Bytes digest(32);
  if (EVP_Digest(message.data(), message.size(), digest.data(), nullptr, EVP_sha512_256(), nullptr) != 1) {
    throw std::runtime_error("OpenSSL cannot compute SHA-512/256: enable its default provider");
  }
  return digest;
}

}  // namespace

extern const Algorithm sha256d{
    .name = "sha256d",
    .aliases = {"sha256", "bitcoin"},
    .description = "SHA-256 twice",
    .used_by = "Bitcoin",
    .reference = [](ByteView header) { return sha256(sha256(header)); },
    .known_answer =
        {
            .source = "Bitcoin 100000",
            .input = "0100000050120119172a610421a6c3011dd330d9df07b63616c2cc1f1cd00200000000006657a925"
                     "2aacd5c0b2940996ecff952228c3067cc38d4885efb5a4ac4247e9f337221b4d4c86041b0f2b5710",
            .digest = "06e533fd1ada86391f3f6c343204b0d278d4aaec1c0b20aa27ba030000000000",
            .nonce = 0x10572b0f,
        },
    .cpu = simd_searcher<Sha256d>,
    .cuda = WARPMINER_IF_CUDA(sha256_cuda_searcher<Sha256d>),
};

extern const Algorithm sha256t{
    .name = "sha256t",
    .description = "SHA-256 three times",
    .used_by = "no coin that a pool lists",
    .reference = [](ByteView header) { return sha256(sha256(sha256(header))); },
    .known_answer =
        {
            .source = "a hit of its vectors",
            .input = "00000020ace72a1bf757b804d68548f2f9d09e2f48e9c9f0001bcbe3d138a67e3ff24745057a86e2"
                     "82ff55b841b8d42ed4ded294a231be0e658002f81f123ff1b7a51dc0ee025d69ffff041f110b0000",
            .digest = "cd2101dbf308f8cd3c16e8476764dca2d3824acac09286a3cc3eaf51399f0300",
            .nonce = 0xb11,
        },
    .cpu = simd_searcher<Sha256t>,
    .cuda = WARPMINER_IF_CUDA(sha256_cuda_searcher<Sha256t>),
};

extern const Algorithm sha256q{
    .name = "sha256q",
    .description = "SHA-256 four times",
    .used_by = "no coin that a pool lists",
    .reference = [](ByteView header) { return sha256(sha256(sha256(sha256(header)))); },
    .known_answer =
        {
            .source = "a hit of its vectors",
            .input = "0000002001eabfe23ab14611e9df9c4ae46edae6d2f84e18423711f2002c0e7702aa5ce925be6a5f"
                     "fc9b397e025ea9164c0673bc95055faf2b1765ea30e5acdb077b2c55977dc36affff041fba000000",
            .digest = "ab5c2ee116f15229e80a7786bb6370cc25a5881916cdabca387c80a54a680000",
            .nonce = 0xba,
        },
    .cpu = simd_searcher<Sha256q>,
    .cuda = WARPMINER_IF_CUDA(sha256_cuda_searcher<Sha256q>),
};

extern const Algorithm sha256csm{
    .name = "sha256csm",
    .description = "SHA-256 twice, of the header and 32 zeros",
    .used_by = "GALE",
    .reference =
        [](ByteView header) {
          Bytes message(header.begin(), header.end());
          message.resize(112);
          return sha256(sha256(message));
        },
    .known_answer =
        {
            .source = "a hit of its vectors",
            .input = "00000020fff3d602c55b305ee5d8f9250bfd614eed0fcf4b304a5c92b4c73756128a3a633f573b4e"
                     "c40527b456102ab621bbd9f3542b73f063a88e968be9f2fb6a88bdfe3cd9ec6affff041fe4310000",
            .digest = "4fd1be556088cb4f4ebe552eeb06a6eb092191e6220b8bf001c0e4a3c46e0100",
            .nonce = 0x31e4,
        },
    .cpu = simd_searcher<Sha256csm>,
    .cuda = WARPMINER_IF_CUDA(sha256_cuda_searcher<Sha256csm>),
};

extern const Algorithm sha512256d{
    .name = "sha512256d",
    .description = "SHA-512/256 twice",
    .used_by = "Radiant",
    .reference = [](ByteView header) { return sha512_256(sha512_256(header)); },
    .known_answer =
        {
            .source = "a hit of its vectors",
            .input = "000000205de6508a513938e719d3bab9e0b220ef7107e69ed5cf3166b23e7a8f3a19a30343ee2737"
                     "bae9dcd132071a5c2ce241a79d695b98ec23d9e857177ed3898613cc789fff6affff041fb02f0000",
            .digest = "3006554c67d4cd76b9845b1e92960005adf58342ee93adc860a3f6c68a090300",
            .nonce = 0x2fb0,
        },
    .cpu = simd_searcher<Sha512256d>,
    .cuda = WARPMINER_IF_CUDA(sha512256d_cuda_searcher),
};

}  // namespace plugins
}  // namespace warpminer
