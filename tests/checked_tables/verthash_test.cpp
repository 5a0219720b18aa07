// Verthash: its data file, the reference and the searchers.
#include "algos/search/cpu_searcher.hpp"
#include "algos/verthash/data_file.hpp"
#include "tests/checked_tables/scans.hpp"

#if WARPMINER_CUDA
#include "tests/gpu.hpp"
#endif

namespace warpminer::verthash {
namespace {

const Algorithm& vertcoin() { return *find_algorithm("verthash"); }
Json known() { return Json::parse_file("tests/data/vectors/verthash.json"); }

Bytes small_file(InstructionSet set = InstructionSet::sse2) {
  Bytes file(file_bytes(u32(number(known()["small"]["order"]))));
  make_file(file, [](double) { return true; }, set);
  return file;
}

class WholeFile {
 public:
  WholeFile() {
    vertcoin().dataset->file->make({bytes_.get(), size_}, [](double) { return true; });
  }

  [[nodiscard]] ByteView bytes() const { return {bytes_.get(), size_}; }

 private:
  size_t size_ = vertcoin().dataset->sizes(0).cache_bytes;
  std::unique_ptr<u8[]> bytes_ = std::make_unique_for_overwrite<u8[]>(size_);
};

Hasher hasher_on(ByteView file) {
  return [file](const Work& work, u64 nonce) { return vertcoin().evaluate(work, nonce, file); };
}

TEST(Verthash, EveryInstructionSetMakesTheSmallFile) {
  for (const InstructionSet set : supported_instruction_sets()) {
    EXPECT_EQ(to_hex(single_sha256(small_file(set))), text(known()["small"]["sha256"])) << name_of(set);
  }
}

TEST(Verthash, TheReferenceAndTheCpuPassTheSmallScan) {
  const Bytes file = small_file();
  expect_digests(hasher_on(file), known()["small"]["scan"], vertcoin());
  expect_scan(*vertcoin().cpu(InstructionSet::sse2), known()["small"]["scan"], vertcoin(), file);
}

TEST(Verthash, MakingTellsItsProgressAndCanBeStopped) {
  Bytes file(file_bytes(11));
  std::vector<double> parts;
  const auto go_on = [&](double part) {
    parts.push_back(part);
    return parts.size() < 2;
  };
  make_file(file, go_on, InstructionSet::sse2);
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_TRUE(0 < parts[0] && parts[0] < parts[1] && parts[1] < 1);
  EXPECT_EQ(load_le<u64>(&file[file.size() - 8]), 0U);
}

TEST(VertcoinsFile, HasItsChecksumAndGivesEveryVector) {
  const WholeFile file;
  EXPECT_EQ(to_hex(single_sha256(file.bytes())), text(known()["file"]["sha256"]));
  EXPECT_EQ(vertcoin().dataset->file->sha256, text(known()["file"]["sha256"]));
  std::vector<Json> entries = known()["vectors"].items();
  entries.push_back(
      Json::object({{"input", vertcoin().known_answer.input}, {"digest", vertcoin().known_answer.digest}}));
  for (const Json& entry : entries) {
    const Work work = work_in(entry, vertcoin());
    EXPECT_EQ(to_hex(hasher_on(file.bytes())(work, load_le<u32>(&work.message[76])).digest), text(entry["digest"]));
  }
}

#if WARPMINER_CUDA

TEST(GpuVerthash, PassesTheFullAndTheSmallScanWithOneCopyOrTwo) {
  REQUIRE_GPU();
  const Bytes small = small_file();
  const WholeFile file;
  for (const CudaSetup& setup :
       {CudaSetup{.variant = 0, .second_table = true}, {.variant = 1, .second_table = true}, {}}) {
    expect_scan(*vertcoin().cuda(setup), known()["small"]["scan"], vertcoin(), small);
    const std::unique_ptr<Searcher> searcher = vertcoin().cuda(setup);
    expect_scan(*searcher, known()["scan"], vertcoin(), file.bytes());
    for (const NonceRange range : {NonceRange{31, 2}, {~0U - 130, 131}}) {
      expect_agreement(*searcher, hasher_on(file.bytes()), work_in(known()["vectors"][7], vertcoin()), range);
    }
    EXPECT_TRUE(searcher->is_intact());
  }
}

#endif

}  // namespace
}  // namespace warpminer::verthash
