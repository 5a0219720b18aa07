// The family's algorithms, and the entries of their vector files as work.
#pragma once

#include <gtest/gtest.h>

#include "algos/ethash/coins.hpp"
#include "tests/algos/vectors.hpp"

namespace warpminer::ethash {

struct Member {
  std::string_view name;
  const Coin* coin = nullptr;  // null for a hash of another family

  [[nodiscard]] const Algorithm& algorithm() const { return *find_algorithm(name); }
  [[nodiscard]] const Dataset& dataset() const { return algorithm().dataset.value(); }

  // With the entry's target, or else the easiest.
  [[nodiscard]] Work work_of(const Json& entry) const;

  // Built on first use, and kept.
  [[nodiscard]] ByteView cache(u64 epoch) const;

  [[nodiscard]] Digest digest_in(const Json& answer) const {
    return algorithm().layout.notation->parse_digest(text(answer["digest"]));
  }

  [[nodiscard]] Hit evaluate(const Work& work, u64 nonce) const;
};

inline constexpr std::array<Member, 8> family{{
    {"etchash", &coins::etchash},
    {"ethash", &coins::ethash},
    {"evrprogpow", &coins::evrprogpow},
    {"firopow", &coins::firopow},
    {"kawpow", &coins::kawpow},
    {"meowpow", &coins::meowpow},
    {"meraki", &coins::meraki},
    {"progpowz", &coins::progpowz},
}};

inline std::string member_name(const testing::TestParamInfo<Member>& info) { return std::string(info.param.name); }

inline u64 hex_number(const Json& value) { return std::stoull(text(value), nullptr, 16); }

using Nonces = std::vector<u64>;

// Of a `scan` or a `scan_large`.
NonceRange range_of(const Json& scan);
Nonces hits_of(const Json& scan);

void prepare(Searcher& searcher, const Work& work, ByteView cache);

// One batch, of a searcher that is ready. The nonces are sorted.
Nonces collect(Searcher& searcher);
Nonces search(Searcher& searcher, const Work& work, NonceRange range);

// An entry of `vectors` or `real`, or a scan and each of its hits. It prepares the searcher.
void expect_entry(Searcher& searcher, const Member& member, const Json& entry);

}  // namespace warpminer::ethash
