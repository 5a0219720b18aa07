#include "algos/algorithm.hpp"
#include "algos/ethash/coins.hpp"
#include "algos/search/cpu_searcher.hpp"

namespace warpminer::plugins {
namespace {

namespace coins = ethash::coins;

const PoolRules ethash_pools{.dialects = {"ethereumstratum", "ethproxy", "kawpow"}, .counts_hashes = true};
const PoolRules progpow_pools{
    .dialects = {"kawpow", "ethproxy", "ethereumstratum"}, .counts_hashes = true, .needs_height = true};
const PoolRules zano_pools{
    .dialects = {"ethproxy", "kawpow", "ethereumstratum"}, .counts_hashes = true, .needs_height = true};

// The message is the header's hash and the nonce.
template <const ethash::Coin& coin>
Algorithm of_coin(Algorithm algorithm) {
  constexpr auto verify = [](const Work& work, u64 nonce, ByteView cache) { return coin.verify(work, nonce, cache); };
  algorithm.layout = {
      .message_size = 40,
      .nonce_fields = {{.offset = 32, .size = 8}},
      .nonce_apart = true,
      .notation = &high_byte_first_digest,
  };
  algorithm.dataset = {
      .epoch = [](u64 height) { return coin.epochs.epoch(height); },
      .height_of = [](const Hash256& seed) { return coin.epochs.height_of(seed); },
      .sizes = [](u64 epoch) { return coin.sizes(epoch); },
      .build_cache = [](u64 epoch, std::span<u8> cache, std::stop_token stop) { coin.build_cache(epoch, cache, stop); },
      .verify = verify,
      .block_seconds = coin.block_seconds,
  };
  algorithm.cpu = [](InstructionSet /*set*/) { return make_light_searcher(decltype(verify){}); };
  algorithm.cuda = WARPMINER_IF_CUDA([](const CudaSetup& setup) { return ethash::cuda_searcher(coin, setup); });
  algorithm.compiles_kernels = coin.progpow.has_value();
  algorithm.tuning_seconds = coin.progpow ? ethash::most_shapes * ethash::seconds_a_shape : 0;
  return algorithm;
}

}  // namespace

extern const Algorithm ethash = of_coin<coins::ethash>({
    .name = "ethash",
    .aliases = {"daggerhashimoto", "dagger", "eth"},
    .description = "Ethash",
    .used_by = "EthereumPoW, OctaSpace",
    .pool = ethash_pools,
    .known_answer =
        {
            .source = "Ethereum 10000000",
            .input = "69e71ffd37268b6cf7096cdd917c2c175eaaee8eb7afed4b5cf8521b09024818",
            .digest = "00000000000004418223e154cd70e083a4964684bf333f4654dac2fe76b999f6",
            .nonce = 0x2f6923f80426f157,
            .height = 10000000,
            .proof = "37fde31175fe180346444d15b4dfc6a9da3b2b41ee2298ceeccaf888b2d45df4",
        },
});

extern const Algorithm etchash = of_coin<coins::etchash>({
    .name = "etchash",
    .aliases = {"etc"},
    .description = "Ethash, with longer epochs",
    .used_by = "Ethereum Classic",
    .pool = ethash_pools,
    .known_answer =
        {
            .source = "Ethereum Classic 12500000",
            .input = "1d225541aeda9d1110b9e61c0c6c81f12376e9b4111472351196b9d557ba83d8",
            .digest = "00000000000069bdf3a3bf3bab6529869d8419e477e53898d6c123d023386b20",
            .nonce = 0x431d9c1839838ea1,
            .height = 12500000,
            .proof = "c280665934366eb1ac3fcf5e6f4e37945e05d764acf2a8106a982826078b613c",
        },
});

extern const Algorithm kawpow = of_coin<coins::kawpow>({
    .name = "kawpow",
    .aliases = {"raven", "neox"},
    .description = "ProgPoW, with a new program every 3 blocks",
    .used_by = "Ravencoin, Quai, Neurai, Neoxa",
    .pool = progpow_pools,
    .known_answer =
        {
            .source = "Ravencoin 2976194",
            .input = "d5c04d7a913f084502a5a955dcc62861ce0738caba71fb5a9b5278f3c8895cde",
            .digest = "00000000000014560c4fbc7015039c79ca3da2cf00c7b2cbfe31098cedea5ce1",
            .nonce = 0x863f502af7e5e397,
            .height = 2976194,
            .proof = "d19b12e8bd71e9be0ce89472526ad1bf703130fefd4fa23f8d248af4579211b6",
        },
});

extern const Algorithm firopow = of_coin<coins::firopow>({
    .name = "firopow",
    .aliases = {"firo"},
    .description = "ProgPoW, with a new program every block",
    .used_by = "Firo",
    .pool = progpow_pools,
    .known_answer =
        {
            .source = "a search at height 1437001",
            .input = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f",
            .digest = "0000005f5856b6171f23b6dde9dc3ccdf595d6d1496cdb5930764dad2c736053",
            .nonce = 0x12345678ffefedc0,
            .height = 1437001,
            .proof = "4297b9f196017cb5c18568d004af7c90b5a30f585aa4544f19891ff63e94203f",
        },
});

extern const Algorithm evrprogpow = of_coin<coins::evrprogpow>({
    .name = "evrprogpow",
    .description = "KawPow, with a larger first dataset",
    .used_by = "Evrmore",
    .pool = progpow_pools,
    .known_answer =
        {
            .source = "a search at height 2161234",
            .input = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f",
            .digest = "00000077484ea9d0d31838371cc88cffd3fc4e9d7c0f031f75d4116b8f550d8e",
            .nonce = 0x12345679000ef582,
            .height = 2161234,
            .proof = "ca9f63f3ec57d9c3fe9dcb49fa46f34139d1a1af5555984b6b0f27ca42c46bb7",
        },
});

extern const Algorithm meowpow = of_coin<coins::meowpow>({
    .name = "meowpow",
    .description = "ProgPoW, with 16 registers and a short program",
    .used_by = "Meowcoin",
    .pool = progpow_pools,
    .known_answer =
        {
            .source = "a Meowcoin share",
            .input = "44cf248a77ce1623d4fd833ec13ceab83d40591fb9dd7cf7ec28d08f298ba709",
            .digest = "0000000275cc9f66c24ff6c0dac9ca3b3c08c0ccd48e0c80edbd650e73826d99",
            .nonce = 0x8071000061a58c77,
            .height = 1118706,
            .proof = "effd52abf393475e2d9389dd02f09cc7aaa66a51403e39333b8982f3a840ae21",
        },
});

extern const Algorithm meraki = of_coin<coins::meraki>({
    .name = "meraki",
    .aliases = {"progpowtelestai"},
    .description = "ProgPoW, with 32 rounds and a short program",
    .used_by = "Telestai",
    .pool = progpow_pools,
    .known_answer =
        {
            .source = "a search at height 1238765",
            .input = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f",
            .digest = "00000384f5dc1279d890bbefa82bfdf17fb1b3c91f9c8d51a5c6adaf22639901",
            .nonce = 0x12345679000ba073,
            .height = 1238765,
            .proof = "4f4963fc9aa8e2bb415224b9eee191d6bdbe077dc7df62f5a180e5ee0c9fa611",
        },
});

extern const Algorithm progpowz = of_coin<coins::progpowz>({
    .name = "progpowz",
    .aliases = {"progpowzano"},
    .description = "ProgPoW 0.9.2, with its operations reordered",
    .used_by = "Zano",
    .pool = zano_pools,
    .known_answer =
        {
            .source = "a Zano share",
            .input = "b1b53f854ef610f73fe4ca24b9d7b04ef9fdb3b11a55a1f9158cbd7c36058fab",
            .digest = "000000007038d26f58fb446be2b6cc6ac97d186555c237a6f18d2be843d8d376",
            .nonce = 0x62114e8a70455eef,
            .height = 3008269,
            .proof = "2a8675c0f3f312fbc8e3f0bae5a206f607e390ec6318789c8283e9f577d4ad0d",
        },
});

}  // namespace warpminer::plugins
