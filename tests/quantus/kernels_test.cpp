// The kernels' lazy arithmetic: its model against the reference, and the card against its model.
#include <rapidcheck.h>

#include "algos/quantus/kernel_model.hpp"
#include "algos/quantus/sponge.hpp"
#include "tests/quantus/backends.hpp"

namespace warpminer::quantus {
namespace {

constexpr std::array<std::pair<Unit, Adder>, 4> models{{{Unit::integer, Adder::three_terms},
                                                        {Unit::tensor, Adder::three_terms},
                                                        {Unit::integer, Adder::two_terms},
                                                        {Unit::tensor, Adder::two_terms}}};

// Points of the vectors' line that an H200 got wrong, with the top word that it gave in each form, or 0 if it was
// right.
struct Spoiled {
  u32 point;
  std::array<u32, models.size()> words;
};
constexpr std::array<Spoiled, 4> spoiled{{{18'120'804, {0x0e258af2, 0x0e258af2, 0x0e258af2, 0x0e258af2}},
                                          {6'782'479, {0x5ff99d6f, 0, 0, 0}},
                                          {69'083'535, {0x2f0ae1d9, 0, 0x2f0ae1d9, 0}},
                                          {52'306'064, {0, 0x2c0f963d, 0, 0x2c0f963d}}}};

Work on_known_line(u32 top_word) {
  return {plugin().layout.parse(plugin().known_answer.input), point_field, Target::with_top_word(top_word)};
}

u32 exact_top_word(const Work& work, u32 point) { return Target::from_digest(plugin().hash(work, point)).top_word(); }

TEST(QuantusModel, AgreesWithTheReferenceAndExcusesNoOtherNonce) {
  EXPECT_TRUE(rc::check([] {
    Work work{*rc::gen::container<Bytes>(message_size, rc::gen::arbitrary<u8>()), point_field};
    const u32 point = *rc::gen::inRange(0U, line_points);
    const u32 exact = exact_top_word(work, point);
    const Line line = line_from(line_origin(work));
    for (const auto& [unit, adder] : models) RC_ASSERT(modelled_top_word(unit, adder, line, point) == exact);
    work.goal = Target::with_top_word(exact - 1);
    RC_ASSERT(!plugin().is_false_hit(work, point));
  }));
}

TEST(QuantusModel, SpoilsWhatACardSpoiledAndExcusesJustThat) {
  const Line line = line_from(line_origin(on_known_line(0)));
  for (const auto& [point, words] : spoiled) {
    SCOPED_TRACE(point);
    const u32 exact = exact_top_word(on_known_line(0), point);
    for (size_t i = 0; i < models.size(); i++) {
      EXPECT_EQ(modelled_top_word(models[i].first, models[i].second, line, point), words[i] != 0 ? words[i] : exact);
    }
    const u32 word = std::ranges::max(words);
    EXPECT_LT(word, exact);
    EXPECT_TRUE(plugin().is_false_hit(on_known_line(word), point));
    EXPECT_FALSE(plugin().is_false_hit(on_known_line(word - 1), point));
  }
}

TEST(GpuQuantus, SpoilsWhatItsModelSpoils) {
  REQUIRE_GPU();
  const Line line = line_from(line_origin(on_known_line(0)));
  for (const auto& [name, searcher] : searchers_on(true)) {
    for (const Spoiled& each : spoiled) {
      const auto agrees_with = [&](Adder adder) {
        const u32 word = modelled_top_word(name == "integer" ? Unit::integer : Unit::tensor, adder, line, each.point);
        return !search(*searcher, on_known_line(word), {each.point, 1}).empty() &&
               search(*searcher, on_known_line(word - 1), {each.point, 1}).empty();
      };
      EXPECT_TRUE(agrees_with(Adder::three_terms) || agrees_with(Adder::two_terms)) << name << " at " << each.point;
    }
  }
}

TEST(GpuQuantus, OffersTheKernelsThatTheCardHasInstructionsAndRoomFor) {
  REQUIRE_GPU();
  const int major = std::ranges::min(list_gpus(), {}, &GpuInfo::ordinal).compute_major;
  std::vector<std::string> kernels{"integer"};
  EXPECT_EQ(plugin().cuda({.shared_memory_limit = 64 << 10})->variants(), kernels);
  if (major >= 8) kernels.emplace_back("mma.sync");
  if (major == 9 && std::getenv("CUDA_FORCE_PTX_JIT") == nullptr) kernels.emplace_back("wgmma");
  EXPECT_EQ(plugin().cuda({})->variants(), kernels);
}

}  // namespace
}  // namespace warpminer::quantus
