// What the kernels compute, bit for bit, on the host.
//
// Their lazy arithmetic spoils about 0.3 digests in a million, and always the same ones. So a nonce that fails the
// reference is either one of those, which this tells, or the card's fault.
#pragma once

#include "algos/quantus/line.hpp"
#include "algos/work.hpp"

namespace warpminer::quantus {

// The two tensor kernels compute alike.
enum class Unit : u8 { integer, tensor };

u32 modelled_top_word(Unit unit, Adder adder, const Line& line, u32 point);

// Of a point that misses the goal: whether one of the kernels reports it all the same.
bool is_false_hit(const Work& work, u64 point);

}  // namespace warpminer::quantus
