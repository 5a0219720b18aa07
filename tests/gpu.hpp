// For tests that need a card. Their suite's name starts with Gpu.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "cuda/devices.hpp"

// Without a card the test is skipped, or fails if WARPMINER_REQUIRE_GPU is set.
#define REQUIRE_GPU()                                                               \
  if (warpminer::list_gpus().empty()) {                                             \
    ASSERT_EQ(std::getenv("WARPMINER_REQUIRE_GPU"), nullptr) << "no GPU was found"; \
    GTEST_SKIP() << "no GPU";                                                       \
  }
