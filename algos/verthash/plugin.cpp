#include <bit>
#include <cstring>

#include "algos/algorithm.hpp"
#include "algos/search/cpu_searcher.hpp"
#include "algos/verthash/data_file.hpp"
#include "algos/verthash/stages.hpp"

namespace warpminer {
namespace verthash {
namespace {

// On a file of any size.
Hit verify(const Work& work, u64 nonce, ByteView file) {
  const Header header(work);
  std::array<std::array<u32, 16>, 8> seeks{};
  for (u32 i = 0; i < seeks.size(); i++) seeks[i] = header.seeks(i, u32(nonce));
  auto digest = std::bit_cast<std::array<u32, 8>>(header.start(u32(nonce)));

  u32 accumulator = first_accumulator;
  for (u32 i = 0; i < reads; i++) {
    const u32 place = take_in(std::rotl(seeks[i / 16 % 8][i % 16], int(i / 128)), accumulator) % places_in(file.size());
    std::array<u32, 8> words{};
    std::memcpy(&words, &file[size_t{16} * place], sizeof words);
    for (size_t k = 0; k < words.size(); k++) {
      digest[k] = take_in(digest[k], words[k]);
      accumulator = take_in(accumulator, words[k]);
    }
  }
  return {nonce, le_bytes(digest)};
}

// Vertcoin Core's, and the One-Click Miner's.
constexpr std::array<std::string_view, 2> other_folders{".vertcoin", ".vertcoin-ocm"};

constexpr KeptFile data_file{
    .name = "verthash.dat",
    .option = "--verthash-data",
    .sha256 = "a55531e843cd56b010114aaf6325b0d529ecf88f8ad47639b6ededafd721aa48",
    .other_folders = other_folders,
    .make =
        [](std::span<u8> bytes, const std::function<bool(double)>& go_on) {
          make_file(bytes, go_on, supported_instruction_sets().back());
        },
};

constexpr u64 data_bytes = file_bytes(17);

}  // namespace
}  // namespace verthash

namespace plugins {

extern const Algorithm verthash{
    .name = "verthash",
    .description = "SHA-3, then 4096 reads of a fixed file",
    .used_by = "Vertcoin",
    .pool = {.difficulty_scale = 256},
    .dataset = Dataset{
        .epoch = [](u64 /*height*/) { return u64{0}; },
        .height_of = [](const Hash256& /*seed*/) { return std::optional<u64>(); },
        .sizes =
            [](u64 /*epoch*/) {
              return Dataset::Sizes{verthash::data_bytes,
                                    dag::checked_table_bytes(verthash::data_bytes / sizeof(dag::Item))};
            },
        .verify = verthash::verify,
        .block_seconds = 150,
        .file = &verthash::data_file,
    },
    .known_answer =
        {
            .source = "a search",
            .input = "5a4cfdcd6e0e8084e0d99b37d2e97f1bb3c4e7dbc5e5fe7e2657925ae93b2c5745ddcfd16d9e13ead828a5440943649c"
                     "ce99ca763a5b23f8dce6fa2f4af1f2ad2da42cd6d2b90cf28eb9d112ff576b58",
            .digest = "ebcb2530ac16edc7341c38d63ab0946202709cb71469d57f0d7e7a5722880600",
            .nonce = 1483429887,
        },
    .cpu = [](InstructionSet /*set*/) { return make_light_searcher(verthash::verify); },
    .cuda = WARPMINER_IF_CUDA(verthash::cuda_searcher),
};

}  // namespace plugins
}  // namespace warpminer
