// What a user wants to know before choosing an algorithm. Unlike a descriptor, this goes out of date.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "algos/algorithm.hpp"

namespace warpminer {

constexpr std::string_view catalogue_date = "Dec 2026";

// How an algorithm is mined at that date. Every list shows them in this order.
enum class Mined : u8 { gpus, gpus_and_asics, hardly, asics, no_more };

std::string_view name_of(Mined mined);     // for a column: "on GPUs"
std::string_view heading_of(Mined mined);  // "Mined on GPUs"

struct Listing {
  std::string_view algorithm;
  Mined mined = Mined::no_more;
  std::vector<std::string_view> coins;  // names and tickers of those that use it, which -a also takes
  std::string_view memory;              // that it needs of a card; empty if that is little

  // The cost of a hash, roughly: a multiprocessor's clocks, and what it takes of the memory's bandwidth.
  double clocks = 0;
  double bytes = 0;

  // Good to a factor of two or so, which serves to judge a pool's difficulty.
  [[nodiscard]] double rough_rate(double clocks_per_second, double bytes_per_second) const;
};

std::span<const Listing> catalogue();

// An empty one if there is none.
const Listing& listing_of(const Algorithm& algorithm);

// Null if there is none.
const Algorithm* algorithm_of_coin(std::string_view coin, std::span<const Algorithm* const> among);

// For a name that other miners take and we do not: why, or an empty text if there is no more to say. Several are one
// letter from one of ours, so suggesting the nearest name would send a miner to the wrong function.
std::optional<std::string_view> why_lacking(std::string_view name);

}  // namespace warpminer
