// The stages that use shared memory. Its loads bound ECHO, SHAvite, Whirlpool, Tiger and Streebog, the rate at which
// instructions issue bounds Groestl and Fugue, and the ALU bounds Hamsi and Lyra2.
#include "algos/stages/echo.hpp"
#include "algos/stages/kernel.cuh"
#include "algos/stages/lyra2_forms.cuh"
#include "algos/stages/shavite.hpp"
#include "algos/stages/tables.cuh"

namespace warpminer::stages {

std::optional<StageKernel> table_kernel(Stage stage) {
  switch (stage) {
    case Stage::groestl:
      return kernel_of<groestl::Form, SharedSbox, 384>();
    case Stage::shavite:
      return kernel_of<shavite::Form, SharedWordTable>();
    case Stage::echo:
      return kernel_of<echo::Form, SharedWordTable, 512, Warps::in_step>();
    case Stage::hamsi:
      return kernel_of<hamsi::Form, SharedExpansion>();
    case Stage::fugue:
      return kernel_of<fugue::Form, SharedWordTable>();
    case Stage::whirlpool:
      return kernel_of<WhirlpoolForm, WhirlpoolTables>();
    case Stage::whirlpool_t: {
      StageKernel kernel = kernel_of<WhirlpoolForm, WhirlpoolTables>();
      kernel.form_for = [](ByteView message) { return bytes_of(WhirlpoolForm(message, whirlpool_t_tables())); };
      return kernel;
    }
    case Stage::tiger:
      return kernel_of<TigerForm, TigerTables>();
    case Stage::gost:
      return kernel_of<GostForm, GostTables>();
    case Stage::lyra2_v2:
      return kernel_of<Lyra2v2Form, Lyra2Slots<Lyra2v2Form::Slot>, 512, Warps::taking_turns>();
    case Stage::lyra2_re_halves:
      return kernel_of<Lyra2reHalvesForm, Lyra2Slots<Lyra2reHalvesForm::Slot>, 256, Warps::taking_turns>();
    default:
      return {};
  }
}

}  // namespace warpminer::stages
