#include "algos/algorithm.hpp"
#include "algos/quantus/cpu_chain.hpp"
#include "algos/quantus/kernel_model.hpp"
#include "algos/quantus/searcher.hpp"
#include "algos/search/cpu_searcher.hpp"

namespace warpminer::plugins {
namespace {

namespace family = warpminer::quantus;

const Notation line_notation{hex_notation.parse, high_byte_first_digest.format, family::write_point};

}  // namespace

extern const Algorithm quantus{
    .name = "quantus",
    .aliases = {"qpow-poseidon2"},
    .description = "Poseidon2; on a card, lazy arithmetic spoils 0.3 digests in a million",
    .used_by = "Quantus",
    .layout = {.message_size = family::message_size,
               .nonce_fields = {family::point_field},
               .notation = &line_notation,
               .digest_size = family::digest_size,
               .strict_target = true,
               .nonce_optional = true},
    .pool = {.dialects = {"quantus"}, .counts_hashes = true},
    .reference = family::hash,
    .known_answer =
        {
            .source = "a point that Quantus's own library hashed",
            .input = "f18ff613cb3526b23de71646c4be6e0934b4f86e55d3cb465c92907fcf141c58"
                     "ab1d219a1dd20da37c08d3b911ba530d9bae968360329275ed45495e8f7c7335"
                     "53dec3c31b8fffff66a35a5a41192d2dac213c3ce4700000995ca5a5bee6d2d2",
            .digest = "000148de95bba1141a2f2d3d390488327ba0576edefb61bf28460160951f4cbc"
                      "6ab6803706d9d22f8f9788c9c8d58d0508714ef6487905e86727e47a992e347b",
            .nonce = 252643435,
        },
    .cpu = simd_searcher<family::CpuChain>,
    .cuda = WARPMINER_IF_CUDA(family::cuda_searcher),
    .tuning_seconds = family::most_kernels * family::seconds_a_kernel,
    .is_false_hit = family::is_false_hit,
};

}  // namespace warpminer::plugins
