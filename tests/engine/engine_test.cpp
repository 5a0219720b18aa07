// The main loop, on a rig without devices.
#include "src/engine/engine.hpp"

#include <gtest/gtest.h>

#include <thread>

namespace warpminer {
namespace {

struct ThrowingTask final : Task {
  std::optional<ExitStatus> step(double /*now*/) override { throw std::runtime_error("broken"); }
};

TEST(Engine, ThatEndsByAnExceptionKeepsNoCallerWaiting) {
  const Settings settings;
  Groups groups({}, {}, {}, [](Rig&, const Settings&) { return std::make_unique<ThrowingTask>(); }, settings);
  Engine engine(groups, settings);
  // On a thread of its own, where the signals stay blocked.
  std::thread([&] {
    Signals signals;
    EXPECT_THROW(engine.run(signals, [] {}), std::runtime_error);
  }).join();
  EXPECT_EQ(engine.mailbox()->post([] { return true; }), std::optional(false));
}

}  // namespace
}  // namespace warpminer
