#include "stratum/getwork/getwork_job.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "stratum/fields.hpp"

namespace warpminer {
namespace {

constexpr size_t padded_header_size = 128;

bool is_cryptonite(const GetworkJob& job) { return job.form == HeaderForm::cryptonite; }

// Between the data and the header, either way.
void reorder(Bytes& header, const GetworkJob& job) {
  const bool is_plain = job.algorithm->pool.plain_getwork && job.data.size() == bitcoin_layout::size;
  if (!is_cryptonite(job) && !is_plain) swap_words(header);
}

void read_bitcoin_item(const Json& data, u32 roll_seconds, GetworkJob& job) {
  namespace at = bitcoin_layout;
  job.data = hex_field(data, "the data");
  if (job.data.size() != at::size && job.data.size() != padded_header_size) {
    throw Malformed(fmt::format("the data has {} bytes, not 80 or 128", job.data.size()));
  }
  job.nonce = at::nonce;
  Bytes header = job.data;
  reorder(header, job);
  job.first_roll = load_le<u32>(&header[at::time]);
  job.end_roll = std::min<u64>(job.first_roll + roll_seconds, ~u32{0}) + 1;
  job.parent = to_hash256(ByteView(job.data).subspan(at::parent));
  job.network_target = Target::from_nbits(load_le<u32>(&header[at::bits]));
}

void read_cryptonite_item(const Json& data, GetworkJob& job) {
  namespace at = cryptonite_layout;
  job.data = hex_field(data, "the data", at::size);
  job.nonce = at::nonce;
  job.end_roll = u64{1} << 32;
  job.parent = to_hash256(job.data);
  job.height = load_le<u64>(&job.data[at::height]);
}

}  // namespace

Bytes GetworkJob::message(u64 roll) const {
  Bytes header = data;
  if (is_cryptonite(*this)) {
    store_le(&header[cryptonite_layout::extranonce], u32(first_extranonce + roll));
  } else {
    header.resize(bitcoin_layout::size);
    reorder(header, *this);
    store_le(&header[bitcoin_layout::time], u32(roll));
  }
  store_le(&header[nonce.offset], u32{0});
  return header;
}

std::string GetworkJob::solution(u64 roll, u64 found_nonce) const {
  Bytes header = message(roll);
  store_le(&header[nonce.offset], u32(found_nonce));
  reorder(header, *this);
  append(header, ByteView(data).subspan(header.size()));
  return to_hex(header);
}

std::optional<BlockCall> GetworkJob::block_call(const Share& share) const {
  if (!share.is_block()) return std::nullopt;
  return BlockCall{"getwork", Json::array({solution(share.roll, share.nonce)}),
                   to_hash256(share.digest_high_byte_first())};
}

GetworkJob read_getwork(const Json& result, const Algorithm& algorithm, HeaderForm form, u32 roll_seconds,
                        u32 first_extranonce) {
  GetworkJob job;
  job.algorithm = &algorithm;
  job.form = form;
  job.first_extranonce = first_extranonce;
  if (is_cryptonite(job)) {
    read_cryptonite_item(result["data"], job);
  } else {
    read_bitcoin_item(result["data"], roll_seconds, job);
  }
  job.set_target(Target::from_digest(hash_field(result["target"], "the target")));
  // Only Cryptonite's node speaks its getwork, and its header has no nbits.
  if (is_cryptonite(job)) job.network_target = job.target;
  job.identity = identity_of(job.message(0), algorithm);
  job.id = to_hex(ByteView(job.identity).first(4));
  return job;
}

}  // namespace warpminer
