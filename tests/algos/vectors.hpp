// The files of tests/data/vectors.
#pragma once

#include "algos/registry.hpp"
#include "base/json.hpp"

namespace warpminer {

// The others have tests of their own, which share their caches.
std::vector<const Algorithm*> algorithms_without_datasets();

// An algorithm with no file of its own takes that of another with the same known answer. One with neither throws.
Json vectors_of(const Algorithm& algorithm);

// The entries of `vectors` and of `real`.
std::vector<Json> cases_of(const Algorithm& algorithm);

inline std::string text(const Json& value) { return std::string(value.string().value()); }
inline u64 number(const Json& value) { return u64(value.integer().value()); }

}  // namespace warpminer
