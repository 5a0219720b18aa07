#include "algos/ethash/epochs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace warpminer::ethash {
namespace {

constexpr u64 most_growth = dag::most_seed_steps / 2;

// Doubling the epochs' length halves their count, so numbers come round again. The later epoch keeps its number, as
// pools show it, and the earlier one has this added.
constexpr u64 superseded = 100'000;

struct Age {
  u64 seed_steps;
  u64 growth;
};

Age age_of(const Epochs& epochs, u64 epoch) {
  if (epoch >= superseded) return {epoch - superseded, epoch - superseded};
  if (epoch >= epochs.doubled_from / epochs.blocks / 2) return {2 * epoch, epoch};
  return {epoch, epoch >= epochs.quadrupled_from / epochs.blocks ? 4 * epoch : epoch};
}

// Empty past the last epoch.
std::optional<u64> epoch_at(const Epochs& epochs, u64 height) {
  const u64 steps = height / epochs.blocks;
  if (epochs.frozen_from != Epochs::never && height >= epochs.frozen_from) return epochs.frozen_at;
  const u64 epoch = height >= epochs.doubled_from ? steps / 2 : steps;
  if (epoch > most_growth || age_of(epochs, epoch).growth > most_growth) return std::nullopt;
  return age_of(epochs, epoch).seed_steps > steps ? superseded + epoch : epoch;
}

}  // namespace

u64 Epochs::epoch(u64 height) const {
  if (const std::optional<u64> found = epoch_at(*this, height)) return *found;
  throw std::invalid_argument(
      fmt::format("height {} is past the last supported epoch: its dataset would be over 32 GB", height));
}

std::optional<u64> Epochs::height_of(const Hash256& seed) const {
  const auto steps = u64(std::ranges::find(dag::seeds(), seed) - dag::seeds().begin());
  const std::optional<u64> found = epoch_at(*this, steps * blocks);
  if (!found || age_of(*this, *found).seed_steps != steps) return std::nullopt;
  return steps * blocks;
}

Hash256 Epochs::seed(u64 epoch) const { return dag::seeds().at(age_of(*this, epoch).seed_steps); }

dag::Shape Epochs::shape(u64 epoch) const {
  const u64 growth = age_of(*this, epoch).growth;
  return {
      .cache_items = dag::prime_below(262144 + 2048 * growth),
      .items = 2 * dag::prime_below(8192 * u64{first_megabytes} + 65536 * growth),
      .parents = parents,
  };
}

}  // namespace warpminer::ethash
