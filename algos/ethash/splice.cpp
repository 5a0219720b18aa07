#include "algos/ethash/splice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <sstream>
#include <stdexcept>

namespace warpminer::progpow {
namespace {

// A marker's: the registers, and then its inputs.
using Names = std::vector<std::string>;

// Leaves the value in t, and may use u.
std::string value_text(const Instruction& instruction, const Names& names, u32 table_copies) {
  constexpr std::array<const char*, 13> texts{
      "add.u32 t, {0}, {1};",
      "mul.lo.u32 t, {0}, {1};",
      "mul.hi.u32 t, {0}, {1};",
      "min.u32 t, {0}, {1};",
      "shf.l.wrap.b32 t, {0}, {0}, {1};",
      "shf.r.wrap.b32 t, {0}, {0}, {1};",
      "and.b32 t, {0}, {1};",
      "or.b32 t, {0}, {1};",
      "xor.b32 t, {0}, {1};",
      "bfind.u32 t, {0}; bfind.u32 u, {1}; add.u32 t, t, u; sub.u32 t, 62, t;",
      "popc.b32 t, {0}; popc.b32 u, {1}; add.u32 t, t, u;",
      "and.b32 t, {0}, 4095; mad.lo.u32 t, t, {3}, {2}; ld.shared.u32 t, [t];",
      "mov.b32 t, {2};",
  };
  const std::string& input = names.at(most_registers + (instruction.source == Source::row ? instruction.a : 0));
  return fmt::format(fmt::runtime(texts.at(size_t(instruction.source))), names.at(instruction.a),
                     names.at(instruction.b), input, 4 * table_copies);
}

std::string merge_text(const Instruction& instruction, const Names& names) {
  constexpr std::array<const char*, 4> texts{
      "mad.lo.u32 {0}, {0}, 33, t;",
      "xor.b32 t, {0}, t; mul.lo.u32 {0}, t, 33;",
      "shf.l.wrap.b32 u, {0}, {0}, {1}; xor.b32 {0}, u, t;",
      "shf.r.wrap.b32 u, {0}, {0}, {1}; xor.b32 {0}, u, t;",
  };
  return fmt::format(fmt::runtime(texts.at(size_t(instruction.merge))), names.at(instruction.into), instruction.bits);
}

size_t position_of(std::string_view part, std::string_view text, size_t from = 0) {
  const size_t at = text.find(part, from);
  if (at == std::string_view::npos) throw std::logic_error(fmt::format("the kernel's PTX has no '{}'", part));
  return at;
}

// The skeleton's declarations and one of its kernels. The bounds tell the assembler how many registers it may use.
std::string chosen_kernel(std::string_view skeleton, const Rules& rules, const KernelShape& shape) {
  constexpr std::string_view entry = ".visible .entry ";
  const size_t target = position_of(".target", skeleton);
  const size_t start = position_of(fmt::format("{}search_{}_{}(", entry, rules.registers, shape.hashes), skeleton);
  const size_t parameters = position_of("(", skeleton, start);
  const size_t body = position_of("{", skeleton, parameters);
  return fmt::format(".version 8.0\n{}{}{}{}.maxntid {}, 1, 1\n.minnctapersm 1\n{}",
                     skeleton.substr(target, position_of(entry, skeleton) - target), entry, kernel_name,
                     skeleton.substr(parameters, body - parameters), shape.threads,
                     skeleton.substr(body, skeleton.find(entry, body) - body));
}

}  // namespace

std::vector<KernelShape> kernel_shapes(const Rules& rules, u32 shared_bytes) {
  // Two hashes of 32 registers leave room for 640 threads. Fewer draw less power, and may so be faster.
  const bool has_room_for_two = 2 * rules.registers <= most_registers;
  const auto with_one_table = [&](u32 hashes, u32 threads) {
    return KernelShape{hashes, std::min(threads, (shared_bytes - table_bytes) / thread_bytes / 128 * 128), 1};
  };
  std::vector<KernelShape> shapes{with_one_table(has_room_for_two ? 2 : 1, 1024)};
  for (const u32 threads : has_room_for_two ? std::vector{1024U} : std::vector{640U, 512U}) {
    const KernelShape with_eight{2, threads, 8};
    const KernelShape shape = with_eight.shared_bytes() <= shared_bytes ? with_eight : with_one_table(2, threads);
    if (std::ranges::count(shapes, shape) == 0) shapes.push_back(shape);
  }
  return shapes;
}

std::string splice(std::string_view skeleton, const Rules& rules, u64 period, const KernelShape& shape) {
  constexpr std::string_view marker = "// splice ";
  const std::vector<Instruction> program = program_of(rules, period);
  std::istringstream lines(chosen_kernel(skeleton, rules, shape));
  std::string ptx;
  for (std::string line; std::getline(lines, line);) {
    const size_t at = line.find(marker);
    ptx += line.substr(0, at) + '\n';
    if (at == std::string::npos) continue;

    std::istringstream words(line.substr(at + marker.size()));
    std::string part;
    words >> part;
    const Names names(std::istream_iterator<std::string>(words), {});
    ptx += "{\n.reg .b32 t, u;\n";
    for (const Instruction& instruction : program) {
      if ((instruction.source == Source::row) != (part == "row")) continue;
      ptx += fmt::format("{} {}\n", value_text(instruction, names, shape.table_copies), merge_text(instruction, names));
    }
    ptx += "}\n";
  }
  return ptx;
}

}  // namespace warpminer::progpow
