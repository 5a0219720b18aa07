// Mining, against the user's pools or the demo's own.
#include <mutex>

#include "src/commands/run_task.hpp"
#include "src/console/log.hpp"
#include "src/demo/demo_pool.hpp"
#include "src/mining/mining.hpp"

namespace warpminer {
namespace {

Settings with_pool(Settings settings, PoolSettings pool) {
  pool.protocol_dump = settings.pool_defaults.protocol_dump;
  pool.difficulty_multiplier = settings.pool_defaults.difficulty_multiplier.value_or(1);
  settings.pools = {std::move(pool)};
  return settings;
}

// Lends the rig's cache to the pool's thread. The demo has one epoch, and no share comes before its cache.
class LentCache {
 public:
  void lend(SealedMemory::Shared cache) {
    const std::scoped_lock lock(mutex_);
    cache_ = std::move(cache);
  }

  ShareHasher hasher(const Algorithm& algorithm) {
    return [this, &algorithm](const Work& work, u64 nonce) {
      std::unique_lock lock(mutex_);
      const SealedMemory::Shared cache = cache_;
      lock.unlock();
      return algorithm.dataset && !cache ? Hit() : algorithm.evaluate(work, nonce, bytes_of(cache));
    };
  }

 private:
  std::mutex mutex_;
  SealedMemory::Shared cache_;
};

// A guess that is too low is mended by the first few shares, and one that is too high only after seconds without any.
double first_guess_of_rate(const Algorithm& algorithm, bool is_gpu) {
  if (algorithm.pool.counts_hashes || algorithm.dataset) return is_gpu ? 1e4 : 16;
  return is_gpu ? 1e8 : 1e5;
}

// The pool comes before the miner, so that it is there before the miner dials it and after the miner has hung up.
class Demo final : private LentCache, private DemoPool, public Mining {
 public:
  Demo(Rig& rig, const Settings& wanted)
      : DemoPool(*wanted.algorithm,
                 first_guess_of_rate(*wanted.algorithm, rig.devices().front().device().gpu.has_value()),
                 hasher(*wanted.algorithm)),
        Mining(rig, with_pool(wanted, settings())),
        lender_(rig) {
    log::info("This is a demo: the pool runs inside this process, and nothing is earned");
  }

  std::optional<ExitStatus> step(double now) override {
    lend(lender_.cache());
    return Mining::step(now);
  }

  void finish() override {
    Mining::finish();
    log::info("The demo's pool checked every share: it accepted {} and refused {}", shares_accepted(),
              shares_refused());
  }

 private:
  const Rig& lender_;
};

// So that a wallet that was inherited by mistake shows at the start, and not at the first failover.
void log_logins(const Settings& settings) {
  for (size_t index = 0; index < settings.pools.size(); index++) {
    const PoolSettings& pool = settings.pools[index];
    if (!pool.disabled)
      log::info("Pool {} is {}, for {} {}", index, pool.label(), pool.algorithm->name, pool.payee_text());
  }
}

}  // namespace

ExitStatus run_mine(const CommandContext& context) {
  return run_task(context, [](Rig& rig, const Settings& settings) {
    auto mining = std::make_unique<Mining>(rig, settings);
    log_logins(settings);
    return mining;
  });
}

ExitStatus run_demo(const CommandContext& context) {
  return run_task(context, [](Rig& rig, const Settings& settings) { return std::make_unique<Demo>(rig, settings); });
}

}  // namespace warpminer
