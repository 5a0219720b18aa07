// M7's multiplication against GMP, and the hash of its product against OpenSSL's SHA-256.
#include "tests/m7/arithmetic.hpp"

#include <gmp.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "algos/algorithm.hpp"
#include "tests/gpu.hpp"

namespace warpminer::m7 {
namespace {

constexpr size_t shortest_product = 257;  // in bytes, that top_word_of_hash() takes

template <size_t n, size_t m>
Limbs<n + m> gmp_product(const Operands& operands) {
  mpz_t a;
  mpz_t b;
  mpz_inits(a, b, nullptr);
  mpz_import(a, n, -1, sizeof(u32), 0, 0, operands.a.data());
  mpz_import(b, m, -1, sizeof(u32), 0, 0, operands.b.data());
  mpz_mul(a, a, b);
  Limbs<n + m> product{};
  mpz_export(product.data(), nullptr, -1, sizeof(u32), 0, 0, a);
  mpz_clears(a, b, nullptr);
  return product;
}

testing::AssertionResult is_right(const Results& results, const Operands& x) {
  const auto wrong = [&](const char* what) {
    return testing::AssertionFailure() << what << " of " << to_hex(le_bytes(x.a)) << " and " << to_hex(le_bytes(x.b));
  };
  if (results.of_5_by_6 != gmp_product<5, 6>(x)) return wrong("5 by 6 limbs");
  if (results.of_8_by_8 != gmp_product<8, 8>(x)) return wrong("8 by 8 limbs");
  if (results.of_16_by_16 != gmp_product<16, 16>(x)) return wrong("16 by 16 limbs");
  if (results.of_16_by_32 != gmp_product<16, 32>(x)) return wrong("16 by 32 limbs");
  if (results.of_16_by_48 != gmp_product<16, 48>(x)) return wrong("16 by 48 limbs");
  if (results.of_11_by_64 != gmp_product<11, 64>(x)) return wrong("11 by 64 limbs");

  Bytes hashed = le_bytes(x.b);
  while (!hashed.empty() && hashed.back() == 0) hashed.pop_back();
  if (hashed.size() >= shortest_product && results.top_word_of_hash_of_b != load_le<u32>(&single_sha256(hashed)[28])) {
    return wrong("the hash");
  }
  return testing::AssertionSuccess();
}

// Runs of limbs that are all zeros, all ones or next to those, between random ones: a carry then travels far.
template <size_t count>
Limbs<count> awkward_number(std::mt19937& random) {
  constexpr std::array<u32, 7> edges{0, ~0U, ~0U, 1, ~0U - 1, 0x80000000, 0x7fffffff};
  Limbs<count> limbs{};
  for (size_t at = 0; at < count;) {
    const size_t kind = random() % (edges.size() + 3);
    const size_t end = std::min(count, at + 1 + random() % (random() % 2 == 0 ? 3 : count));
    for (; at < end; at++) limbs[at] = kind < edges.size() ? edges[kind] : u32(random());
  }
  return limbs;
}

Operands awkward_operands(u32 seed) {
  std::mt19937 random(seed);
  return {awkward_number<16>(random), awkward_number<75>(random)};
}

// Zero, one, all ones and their neighbours against each other; then a product of every size to hash.
std::vector<Operands> edge_cases() {
  Product ones{};
  ones.fill(~0U);
  Product ones_less_one = ones;
  ones_less_one[0]--;
  Product every_other_limb{};
  for (size_t i = 0; i < every_other_limb.size(); i += 2) every_other_limb[i] = ~0U;

  std::vector<Operands> cases;
  const std::array numbers{Product{}, Product{1}, Product{2}, Product{1, 1}, ones, ones_less_one, every_other_limb};
  for (const Product& a : numbers) {
    for (const Product& b : numbers) cases.push_back({first_words<16>(a), b});
  }
  for (size_t size = shortest_product; size <= sizeof(Product); size++) {
    for (const u8 top_byte : {0x01, 0x80, 0xff}) {
      Bytes bytes = le_bytes(awkward_operands(size).b);
      bytes.resize(size);
      bytes.back() = top_byte;
      bytes.resize(sizeof(Product));
      cases.push_back({first_words<16>(ones), le_words<u32, 75>(bytes.data())});
    }
  }
  return cases;
}

TEST(M7Arithmetic, IsRightAtTheEdges) {
  for (const Operands& operands : edge_cases()) ASSERT_TRUE(is_right(compute(operands), operands));
}

RC_GTEST_PROP(M7Arithmetic, IsRightWhereCarriesRunFar, (const std::array<u32, 10>& seeds)) {
  for (const u32 seed : seeds) {
    const Operands operands = awkward_operands(seed);
    const testing::AssertionResult result = is_right(compute(operands), operands);
    if (!result) RC_FAIL(result.message());
  }
}

TEST(GpuM7Arithmetic, IsRightAtTheEdgesAndWhereCarriesRunFar) {
  REQUIRE_GPU();
#if WARPMINER_CUDA
  std::vector<Operands> cases = edge_cases();
  for (u32 seed = 0; seed < 20'000; seed++) cases.push_back(awkward_operands(seed));
  const std::vector<Results> results = compute_on_device(cases);
  for (size_t i = 0; i < cases.size(); i++) ASSERT_TRUE(is_right(results[i], cases[i]));
#endif
}

}  // namespace
}  // namespace warpminer::m7
