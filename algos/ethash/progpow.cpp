#include "algos/ethash/progpow.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace warpminer::progpow {
namespace {

using Registers = std::array<u32, most_registers>;

u32 value_of(const Instruction& instruction, const Registers& registers, const u8* table, const u32* row_part) {
  const u32 a = registers[instruction.a];
  const u32 b = registers[instruction.b];
  switch (instruction.source) {
    case Source::add:
      return a + b;
    case Source::multiply:
      return a * b;
    case Source::multiply_high:
      return u32(u64{a} * b >> 32);
    case Source::minimum:
      return std::min(a, b);
    case Source::rotate_left:
      return std::rotl(a, int(b % 32));
    case Source::rotate_right:
      return std::rotr(a, int(b % 32));
    case Source::bit_and:
      return a & b;
    case Source::bit_or:
      return a | b;
    case Source::bit_xor:
      return a ^ b;
    case Source::leading_zeros:
      return u32(std::countl_zero(a) + std::countl_zero(b));
    case Source::one_bits:
      return u32(std::popcount(a) + std::popcount(b));
    case Source::table:
      return load_le<u32>(table + 4 * size_t{a % table_words});
    case Source::row:
      break;
  }
  return row_part[instruction.a];
}

u32 merged(const Instruction& instruction, u32 a, u32 b) {
  switch (instruction.merge) {
    case Merge::multiply_add:
      return a * 33 + b;
    case Merge::xor_multiply:
      return (a ^ b) * 33;
    case Merge::rotate_left_xor:
      return std::rotl(a, int(instruction.bits)) ^ b;
    case Merge::rotate_right_xor:
      break;
  }
  return std::rotr(a, int(instruction.bits)) ^ b;
}

}  // namespace

Seal::Seal(const Rules& rules, const Words8& header) : header_(header), is_bare_(rules.padding == Padding::none) {
  std::ranges::copy(rules.tag, first_padding_.begin());
  last_padding_ = first_words<9>(first_padding_);
  if (rules.padding == Padding::keccak) {
    first_padding_[0] = last_padding_[1] = 1;
    first_padding_[8] = last_padding_[8] = 0x80008081;
  }
}

std::vector<Instruction> program_of(const Rules& rules, u64 period) {
  Kiss99 draw(u32(period), u32(period >> 32), u32(period), u32(period >> 32));
  const u32 count = rules.registers;
  Registers destinations{};
  std::iota(destinations.begin(), destinations.end(), 0);
  Registers sources = destinations;
  for (u32 i = count - 1; i > 0; i--) {
    std::swap(destinations[i], destinations[draw() % (i + 1)]);
    std::swap(sources[i], sources[draw() % (i + 1)]);
  }

  std::vector<Instruction> program;
  u32 used = 0;
  const auto emit = [&](Source source, u32 a, u32 b = 0) {
    const u32 into = source == Source::row && a == 0 ? 0 : destinations[used++ % count];
    const u32 choice = draw();
    program.push_back({source, a, b, into, Merge(choice % 4), (choice >> 16) % 31 + 1});
  };
  for (u32 i = 0; i < std::max(rules.lookups, rules.maths); i++) {
    if (i < rules.lookups) emit(Source::table, sources[i]);
    if (i >= rules.maths) continue;
    const u32 pair = draw() % (count * (count - 1));
    const u32 a = pair % count;
    const u32 b = pair / count;
    emit(Source((draw() % 11 + rules.math_shift) % 11), a, b >= a ? b + 1 : b);
  }
  for (u32 word = 0; word < 4; word++) emit(Source::row, word);
  return program;
}

ethash::Result light_hash(const Rules& rules, u64 period, const dag::Shape& shape, ByteView cache, const Words8& header,
                          u64 nonce) {
  const Seal seal(rules, header);
  const Words8 start = seal.start(nonce);
  std::array<Registers, lanes> registers{};
  for (u32 lane = 0; lane < lanes; lane++) {
    std::generate_n(registers[lane].begin(), rules.registers, Kiss99(start[0], start[1], lane, lane));
  }

  const std::vector<Instruction> program = program_of(rules, period);
  const u8* table = &cache[shape.cache_bytes()];
  for (u32 round = 0; round < rules.rounds; round++) {
    std::array<dag::Item, 4> row{};
    compute_items(shape, cache, 4 * (registers[round % lanes][0] % (shape.items / 4)), row);
    for (const Instruction& instruction : program) {
      for (u32 lane = 0; lane < lanes; lane++) {
        const size_t part = (lane ^ round) % lanes;
        u32& into = registers[lane][instruction.into];
        into = merged(instruction, into, value_of(instruction, registers[lane], table, &row[part / 4][part % 4 * 4]));
      }
    }
  }

  Words8 mix{};
  mix.fill(fnv_basis);
  for (u32 lane = 0; lane < lanes; lane++) {
    const auto* const own = registers[lane].data();
    mix[lane % 8] = fnv1a(mix[lane % 8], std::accumulate(own, own + rules.registers, fnv_basis,
                                                         [](u32 a, u32 b) { return fnv1a(a, b); }));
  }
  return {mix, seal.digest(start, mix)};
}

}  // namespace warpminer::progpow
