// For tests that need a card. Their suite's name starts with Gpu.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "cuda/devices.hpp"

// `scripts/gpu-check ALGORITHM...` leaves the names in WARPMINER_ALGORITHMS, between spaces.
inline bool is_checked_on_gpu(std::string_view algorithm) {
  const char* names = std::getenv("WARPMINER_ALGORITHMS");
  return names == nullptr || *names == '\0' ||
         (' ' + std::string(names) + ' ').find(' ' + std::string(algorithm) + ' ') != std::string::npos;
}

// Without a card the test is skipped, which fails the run if WARPMINER_REQUIRE_GPU is set.
#define REQUIRE_GPU() \
  if (warpminer::list_gpus().empty()) GTEST_SKIP() << "no GPU"
