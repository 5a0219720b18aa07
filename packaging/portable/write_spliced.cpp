// Writes into the current folder the PTX that this build would give the driver, for each ProgPoW coin and kernel shape.
#include <fmt/os.h>

#include "algos/ethash/coins.hpp"
#include "algos/ethash/splice.hpp"

int main() {
  using namespace warpminer;
  using namespace ethash::coins;
  u64 period = 0;
  for (const ethash::Coin* coin : {&kawpow, &firopow, &evrprogpow, &meowpow, &meraki, &progpowz}) {
    const progpow::Rules& rules = coin->progpow.value();
    for (const progpow::KernelShape& shape : progpow::kernel_shapes(rules, 227 << 10)) {
      period += 100'003;
      fmt::output_file(fmt::format("{}.ptx", period)).print("{}", splice(progpow::skeleton_ptx, rules, period, shape));
    }
  }
}
