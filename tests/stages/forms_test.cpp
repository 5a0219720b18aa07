// The forms that only kernels use, run on the host, so that their logic is checked without a card.
#include "algos/stages/arx_forms.hpp"
#include "algos/stages/blake.hpp"
#include "algos/stages/echo.hpp"
#include "algos/stages/fugue.hpp"
#include "algos/stages/groestl.hpp"
#include "algos/stages/shavite.hpp"
#include "algos/stages/simd512.hpp"
#include "algos/stages/sm3.hpp"
#include "algos/stages/table_forms.hpp"
#include "tests/stages/cases.hpp"

namespace warpminer::stages {
namespace {

template <class Form>
void expect_form_to_be(Stage stage, const auto& tables, const auto&... arguments) {
  SCOPED_TRACE(name_of(stage));
  const Form of_buffers(Bytes(buffer_size), arguments...);
  std::vector<StageCase> cases = cases_of_size(stage, buffer_size, 20);
  if (Form::takes_header) std::ranges::copy(cases_of_size(stage, header_size, 20), std::back_inserter(cases));
  for (const auto& [message, digest] : cases) {
    Form form = of_buffers;
    Input<u32> input = input_with_buffer(form, le_words<u32, 16>(message.data()));
    if constexpr (Form::takes_header) {
      if (message.size() == header_size) {
        form = Form(with_nonce(message, 0), arguments...);
        input = input_with_nonce(form, load_le<u32>(&message[header_size - 4]));
      }
    }
    ASSERT_EQ(to_hex(le_bytes(form(tables, input))), to_hex(digest)) << message.size();
  }
}

TEST(StageForms, GiveWhatTheReferencesGive) {
  expect_form_to_be<blake::Form>(Stage::blake, NoTables{});
  expect_form_to_be<BmwForm>(Stage::bmw, NoTables{});
  expect_form_to_be<groestl::Form>(Stage::groestl, groestl::HostSbox{});
  expect_form_to_be<shavite::Form>(Stage::shavite, HostWordTable{aes::table});
  expect_form_to_be<simd::Form>(Stage::simd, NoTables{});
  expect_form_to_be<echo::Form>(Stage::echo, HostWordTable{aes::table});
  expect_form_to_be<fugue::Form>(Stage::fugue, HostWordTable{fugue::table});
  expect_form_to_be<WhirlpoolForm>(Stage::whirlpool, whirlpool::host_tables);
  expect_form_to_be<WhirlpoolForm>(Stage::whirlpool_t, whirlpool_t_tables(), whirlpool_t_tables());
  expect_form_to_be<Sha512Form>(Stage::sha512, NoTables{});
  expect_form_to_be<TigerForm>(Stage::tiger, tiger::host_tables());
  expect_form_to_be<GostForm>(Stage::gost, streebog::host_tables);
  expect_form_to_be<HavalForm>(Stage::haval, NoTables{});
  expect_form_to_be<Sha256Form>(Stage::sha256, NoTables{});
  expect_form_to_be<sm3::Form>(Stage::sm3, NoTables{});
}

TEST(StageForms, TheFusedSkeinIsItsTwoStages) {
  const Bytes header = seeded_bytes(header_size, 1);
  const SkeinSha256Form form(header);
  EXPECT_EQ(le_bytes(form(NoTables{}, input_with_nonce(form, 7U))),
            reference(parse_plan("skein sha256"), with_nonce(header, 7)));
}

}  // namespace
}  // namespace warpminer::stages
