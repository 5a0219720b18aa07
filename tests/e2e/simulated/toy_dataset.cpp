// The toy as KawPow's pools would have it. Its seed is the double SHA-256 of the header, the cache's first 8 bytes and
// the period, and is also its proof. The cache starts with the epoch plus one.
#include <deque>
#include <stdexcept>
#include <thread>

#include "algos/registry.hpp"
#include "base/clock.hpp"
#include "cards.hpp"
#include "toy.hpp"

namespace warpminer::simulated {
namespace {

constexpr u64 epoch_blocks = 1000;
constexpr u64 last_epoch = 2000;
constexpr size_t header_size = 32;

double machine_number(const char* key) { return machine_state()[key].number().value_or(0); }

u64 epoch_of(u64 height) {
  if (height / epoch_blocks > last_epoch) throw std::invalid_argument("the height is past the last supported epoch");
  return height / epoch_blocks;
}

// A seed is the epoch's number, low byte first.
std::optional<u64> height_of(const Hash256& seed) {
  const u64 epoch = load_le<u64>(seed.data());
  return epoch <= last_epoch ? std::optional(epoch * epoch_blocks) : std::nullopt;
}

Dataset::Sizes sizes(u64 epoch) { return {.cache_bytes = 1 << 20, .device_bytes = (1000 + 8 * epoch) << 20}; }

void build_cache(u64 epoch, std::span<u8> cache, std::stop_token stop) {  // NOLINT(*-unnecessary-value-param)
  for (const double start = monotonic_seconds(); monotonic_seconds() < start + machine_number("cache_seconds");) {
    if (stop.stop_requested()) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  store_le(cache.data(), epoch + 1);
}

Hash256 seed_of(const Work& work, ByteView cache) {
  Bytes input(work.message.begin(), work.message.begin() + header_size);
  append(input, cache.first(sizeof(u64)));
  input.resize(input.size() + sizeof(u64));
  store_le(&input[input.size() - sizeof(u64)], work.height / period_blocks);
  return double_sha256(input);
}

Hit verify(const Work& work, u64 nonce, ByteView cache) {
  static const double seconds = machine_number("hash_seconds");
  const double end = monotonic_seconds() + seconds;
  const Hash256 seed = seed_of(work, cache);
  while (monotonic_seconds() < end) continue;
  return {nonce, toy_digest(seed, nonce), Bytes(seed.begin(), seed.end())};
}

class ToySearcher final : public Searcher {
 public:
  [[nodiscard]] BatchLimits limits() const override { return {.most = u64{1} << 40}; }
  [[nodiscard]] bool ready_for(const Work& work) const override { return epoch_ == work.epoch; }

  Preparation prepare(const Work& work, ByteView cache) override {
    epoch_ = work.epoch;
    cache_ = cache;
    return {};
  }

  void submit(const Work& work, NonceRange range) override {
    list_toy_hits(seed_of(work, cache_), work.goal, range, found_.emplace_back());
  }

  Hits collect() override {
    Hits hits = std::move(found_.front());
    found_.pop_front();
    return hits;
  }

 private:
  std::optional<u64> epoch_;
  ByteView cache_;
  std::deque<Hits> found_;
};

}  // namespace

const Algorithm& toy_dataset() {
  static const std::string name(machine_state()["toyset_name"].string().value_or("toyset"));
  static const Algorithm algorithm{
      .name = name,
      .description = "a stand-in for tests, with a dataset",
      .layout = {.message_size = 40, .nonce_fields = {{.offset = header_size, .size = 8}}, .nonce_apart = true},
      .pool = {.dialects = {"kawpow", "ethproxy", "ethereumstratum"}, .counts_hashes = true},
      .dataset = Dataset{epoch_of, height_of, sizes, build_cache, verify, 60},
      .known_answer = {.source = "a header of zeros",
                       .input = "0000000000000000000000000000000000000000000000000000000000000000",
                       .digest = "ff9d40c9a9063ed22d03608e73d284c3c5f0f10254f4c1f8738b306500000000",
                       .nonce = 0xf23fa643,
                       .height = 5000,
                       .proof = "ff9d40c9a9063ed22d03608e73d284c3c5f0f10254f4c1f8738b3065bd59c00d"},
      .cpu = [](InstructionSet) -> std::unique_ptr<Searcher> { return std::make_unique<ToySearcher>(); },
      .compiles_kernels = true,
  };
  return algorithm;
}

const Algorithm& small_verthash() {
  static Algorithm algorithm = *find_algorithm("verthash");
  static KeptFile file = *algorithm.dataset->file;
  file.sha256 = "f18ed3598d713805f2947b33beb044777d73ea36e9445958e49523b137ce0d8d";
  file.other_folders = {};
  algorithm.dataset->file = &file;
  algorithm.dataset->sizes = [](u64) { return Dataset::Sizes{589'824, 1 << 20}; };
  algorithm.known_answer.digest = "7f526c043b915389af3ac363a59dc71d58ee1d5b007880593f05a2510d62ee00";
  algorithm.known_answer.nonce = 1156085391;
  return algorithm;
}

}  // namespace warpminer::simulated
