// A run that skips a test has not passed, and one in which a test fails is not skipped.
#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (RUN_ALL_TESTS() != 0) return 1;
  if (testing::UnitTest::GetInstance()->skipped_test_count() == 0) return 0;
  constexpr int skipped = 77;
  return std::getenv("WARPMINER_REQUIRE_GPU") != nullptr ? 1 : skipped;
}
