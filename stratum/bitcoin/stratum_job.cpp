#include "stratum/bitcoin/stratum_job.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "stratum/fields.hpp"

namespace warpminer {
namespace {

constexpr size_t max_extranonce_bytes = 64;
constexpr size_t max_branches = 64;
constexpr u64 max_time_roll = 600;

bool is_cryptonite(const StratumJob& job) { return job.form == HeaderForm::cryptonite; }
bool rolls_time(const StratumJob& job) { return job.extranonce.counter_size < 2; }

// BIP 34 puts the height first in the coinbase's script, as a small number or a short push.
std::optional<u64> height_in(ByteView coinbase) {
  constexpr size_t script = 42;
  if (coinbase.size() <= script) return std::nullopt;
  const u8 opcode = coinbase[script];
  if (opcode >= 0x51 && opcode <= 0x60) return opcode - 0x50;
  if (opcode < 1 || opcode > 4 || coinbase.size() <= script + opcode) return std::nullopt;
  u64 height = 0;
  for (size_t i = opcode; i > 0; i--) height = height << 8 | coinbase[script + i];
  return height;
}

void read_bitcoin_job(const Json& params, StratumJob& job) {
  namespace at = bitcoin_layout;
  // Some coins have added to the header, and their pools send that ahead of the coinbase.
  if (params[4].string() && params[5].is_array()) {
    throw Malformed(fmt::format("it is for a header of {} bytes, and {} is supported only for coins with one of {}",
                                at::size + hex_field(params[2], "the header's further part").size(),
                                job.algorithm->name, at::size));
  }
  job.parent = hash_field(params[1], "the previous hash");
  swap_words(job.parent);
  job.coinbase_head = hex_field(params[2], "the coinbase's first part");
  job.coinbase_tail = hex_field(params[3], "the coinbase's second part");
  if (!params[4].is_array() || params[4].size() > max_branches) {
    throw Malformed(fmt::format("the merkle branches are not a list of at most {}", max_branches));
  }
  for (const Json& branch : params[4].items()) job.branches.push_back(hash_field(branch, "a merkle branch"));
  const auto version = u32(hex_number_field(params[5], "the version", 4));
  const auto bits = u32(hex_number_field(params[6], "nbits", 4));
  job.time = hex_number_field(params[7], "the time", 4);
  job.clean = params[8].boolean().value_or(false);

  job.header.resize(at::size);
  store_le(&job.header[at::version], version);
  std::ranges::copy(job.parent, &job.header[at::parent]);
  store_le(&job.header[at::bits], bits);
  job.network_target = Target::from_nbits(bits);
  job.height = height_in(job.coinbase_head);
}

void read_cryptonite_job(const Json& params, StratumJob& job) {
  namespace at = cryptonite_layout;
  job.header.resize(at::size);
  job.parent = hash_field(params[1], "the previous hash");
  std::ranges::copy(job.parent, &job.header[at::parent]);
  std::ranges::copy(hash_field(params[2], "the first root"), &job.header[at::first_root]);
  std::ranges::copy(hash_field(params[3], "the second root"), &job.header[at::second_root]);
  job.height = integer_field(params[4], "the height", 1, u64{1} << 53);
  store_le(&job.header[at::height], *job.height);
  store_le(&job.header[at::version], std::uint16_t(hex_number_field(params[5], "the version", 2)));
  job.time = hex_number_field(params[6], "the time", 8);
  if (job.time >> 48 != 0) throw Malformed("the time is millions of years ahead");
  job.clean = params[7].boolean().value_or(false);
}

Bytes contents_of(const StratumJob& job) {
  Bytes contents = job.message(Bytes(job.extranonce.counter_size), rolls_time(job) ? 0 : job.time);
  contents.push_back(u8(job.extranonce.prefix.size()));
  contents.push_back(u8(job.extranonce.counter_size));
  return contents;
}

}  // namespace

Extranonce read_extranonce(const Json& prefix, const Json& counter_size, HeaderForm form) {
  Extranonce extranonce{
      hex_field(prefix, "extranonce1"),
      integer_field(lenient_number(counter_size), "the size of extranonce2", 0, max_extranonce_bytes)};
  if (extranonce.prefix.size() > max_extranonce_bytes) {
    throw Malformed(fmt::format("extranonce1 has more than {} bytes", max_extranonce_bytes));
  }
  if (form == HeaderForm::cryptonite &&
      extranonce.prefix.size() + extranonce.counter_size > cryptonite_layout::extranonce_size) {
    throw Malformed(fmt::format("extranonce1 and extranonce2, of {} and {} bytes, do not fit the header's {}",
                                extranonce.prefix.size(), extranonce.counter_size, cryptonite_layout::extranonce_size));
  }
  return extranonce;
}

StratumJob read_notify(const Json& params, const Algorithm& algorithm, HeaderForm form) {
  StratumJob job;
  job.form = form;
  job.algorithm = &algorithm;
  job.set_id(params[0]);
  (is_cryptonite(job) ? read_cryptonite_job : read_bitcoin_job)(params, job);
  return job;
}

void StratumJob::set_extranonce(Extranonce value) {
  extranonce = std::move(value);
  nonce = is_cryptonite(*this) ? cryptonite_layout::nonce : bitcoin_layout::nonce;
  const size_t counter_bits = 8 * extranonce.counter_size;
  if (rolls_time(*this)) {
    const u64 last_time = is_cryptonite(*this) ? time + max_time_roll : std::min<u64>(time + max_time_roll, ~u32{0});
    first_roll = time << counter_bits;
    end_roll = (last_time + 1) << counter_bits;
  } else {
    first_roll = 0;
    end_roll = counter_bits < 64 ? u64{1} << counter_bits : ~u64{0};
  }
  identity = identity_of(contents_of(*this), *algorithm);
}

Bytes StratumJob::extranonce2(u64 roll) const {
  Bytes counter(extranonce.counter_size);
  for (size_t i = 0; i < std::min(counter.size(), sizeof roll); i++) counter[i] = u8(roll >> 8 * i);
  return counter;
}

u64 StratumJob::time_of(u64 roll) const { return rolls_time(*this) ? roll >> 8 * extranonce.counter_size : time; }

size_t StratumJob::time_size() const { return is_cryptonite(*this) ? 8 : 4; }

Bytes StratumJob::coinbase(ByteView extranonce2) const {
  Bytes bytes = coinbase_head;
  append(bytes, extranonce.prefix);
  append(bytes, extranonce2);
  append(bytes, coinbase_tail);
  return bytes;
}

Bytes StratumJob::message(ByteView extranonce2, u64 at_time) const {
  Bytes bytes = header;
  if (is_cryptonite(*this)) {
    store_le(&bytes[cryptonite_layout::time], at_time);
    std::ranges::copy(extranonce2, std::ranges::copy(extranonce.prefix, &bytes[cryptonite_layout::extranonce]).out);
    return bytes;
  }
  Hash256 root = algorithm->pool.coinbase_hash(coinbase(extranonce2));
  for (const Hash256& branch : branches) root = algorithm->pool.merkle_step(root, branch);
  std::ranges::copy(root, &bytes[bitcoin_layout::merkle_root]);
  store_le(&bytes[bitcoin_layout::time], u32(at_time));
  return bytes;
}

Json StratumJob::submit_params(std::string_view user, u64 roll, u64 found_nonce) const {
  return Json::array({user, wire_id, to_hex(extranonce2(roll)), fmt::format("{:0{}x}", time_of(roll), 2 * time_size()),
                      fmt::format("{:08x}", found_nonce)});
}

}  // namespace warpminer
