#include "stratum/dialects/dag_job.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "stratum/random_bytes.hpp"

namespace warpminer {
namespace {

constexpr size_t most_prefix_digits = 12;

std::string_view without_0x(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X") ? text.substr(2) : text;
}

// `value` must outlive the result.
std::string_view digits_of(const Json& value) { return without_0x(value.string().value_or("?")); }

std::optional<u64> height_in(const Json& value, u64 most = most_ethash_height) {
  std::optional<u64> height = value.integer();
  if (const auto text = value.string()) height = whole_number(without_0x(*text), without_0x(*text) == *text ? 10 : 16);
  return height <= most ? height : std::nullopt;
}

std::optional<u64> epoch_of(const Hash256& seed, const Algorithm& algorithm) {
  const std::optional<u64> height = algorithm.dataset->height_of(seed);
  return height ? std::optional(epoch_at(*height, algorithm)) : std::nullopt;
}

bool fits(const Hash256& seed, std::optional<u64> height, const Algorithm& algorithm) {
  const std::optional<u64> epoch = epoch_of(seed, algorithm);
  return epoch && (height ? algorithm.dataset->epoch(*height) == *epoch : !algorithm.pool.needs_height);
}

bool passes(const Algorithm& algorithm, const std::function<bool(const Algorithm&)>& test) {
  try {
    return algorithm.dataset && test(algorithm);
  } catch (const std::invalid_argument&) {
    return false;
  }
}

}  // namespace

Bytes DagJob::message(u64 /*roll*/) const {
  Bytes bytes = header;
  bytes.resize(nonce.offset + nonce.size);
  return bytes;
}

Json DagJob::solution(const Share& share) const {
  return Json::array({fmt::format("0x{:016x}", share.nonce), "0x" + to_hex(header), "0x" + to_hex(share.proof)});
}

void DagJob::set_header(const Json& value, NoncePrefix nonce_prefix, const PoolSettings& settings) {
  set_bytes(hex_field(digits_of(value), "the header", sizeof(Hash256)), nonce_prefix, settings);
}

void DagJob::set_bytes(Bytes any_header, NoncePrefix nonce_prefix, const PoolSettings& settings) {
  header = std::move(any_header);
  prefix = nonce_prefix;
  if (id.empty()) id = to_hex(ByteView(header).first(4));
  nonce = {.offset = u32(header.size()), .size = 8};
  const size_t free_bits = 64 - 4 * prefix.digits;
  first_nonce = prefix.digits == 0 ? own_first_nonce(settings) : prefix.value << free_bits;
  last_nonce = first_nonce | ~u64{0} >> 4 * prefix.digits;
  store_le(parent.data(), height.value_or(0));  // all that is known of it

  // Not of the height, which a pool may give one time and leave out the next.
  Bytes contents = message(0);
  store_le(&contents[nonce.offset], first_nonce);
  contents.push_back(u8(prefix.digits));
  identity = identity_of(std::move(contents), *algorithm);
}

NoncePrefix read_prefix(const Json& value) {
  const std::string_view digits = digits_of(value);
  const std::optional<u64> number = digits.empty() ? 0 : whole_number(digits, 16);
  if (!number || digits.size() > most_prefix_digits) {
    throw Malformed(fmt::format("the nonce's prefix is not a string of at most {} hex digits", most_prefix_digits));
  }
  return {*number, digits.size()};
}

Target read_dag_target(const Json& value) {
  const auto target = Target::from_hex(fmt::format("{:0>64}", digits_of(value)));
  if (!target || *target == Target{}) throw Malformed("the target is not a positive number of at most 64 hex digits");
  return *target;
}

u64 read_height(const Json& value, u64 most) {
  if (const std::optional<u64> height = height_in(value, most)) return *height;
  throw Malformed(fmt::format("the height is not an integer from 0 to {}", most));
}

bool is_known_seed(const Json& value, const Algorithm& algorithm) {
  const Bytes seed = from_hex(digits_of(value)).value_or(Bytes());
  return seed.size() == sizeof(Hash256) && algorithm.dataset->height_of(to_hash256(seed));
}

// A height that fits no algorithm is let pass: test networks and small coins change the epoch's length.
void take_seed(const Json& value, const PoolSettings& settings, DagJob& job) {
  const Hash256 seed = hash_field(digits_of(value), "the seed");
  const Algorithm& algorithm = *settings.algorithm;
  const auto is_its_job = [&](const Algorithm& some) { return fits(seed, job.height, some); };
  job.algorithm = &algorithm;
  job.lookalikes = other_algorithms(settings, is_its_job);
  if (!job.lookalikes.empty() && !passes(algorithm, is_its_job)) throw seems_to_mine(job.lookalikes, settings);

  const std::optional<u64> epoch = epoch_of(seed, algorithm);
  if (!epoch) throw Malformed(fmt::format("the seed is that of no epoch of {}", algorithm.name));
  job.epoch = *epoch;
  if (!algorithm.pool.needs_height) return;
  if (!job.height) throw Malformed(fmt::format("the job has no height, which {} needs", algorithm.name));
  epoch_at(*job.height, algorithm);
}

void read_work_package(const Json& items, const PoolSettings& settings, DagJob& job) {
  const bool needs_height = settings.algorithm->pool.needs_height && !items[3].is_null();
  job.height = needs_height ? read_height(items[3]) : height_in(items[3]);
  take_seed(items[1], settings, job);
  job.set_header(items[0], {}, settings);
  job.set_target(read_dag_target(items[2]));
}

std::string other_algorithms(const PoolSettings& settings, const std::function<bool(const Algorithm&)>& test) {
  std::vector<std::string_view> names;
  for (const Algorithm* other : settings.all_algorithms) {
    if (other != settings.algorithm && passes(*other, test)) names.push_back(other->name);
  }
  return fmt::format("{}", fmt::join(names, " or "));
}

// A pool may change its coin again, but a node will not.
SessionEnd seems_to_mine(std::string_view names, const PoolSettings& settings) {
  const bool is_node = settings.address.protocol == PoolAddress::Protocol::http;
  return {is_node ? SessionEnd::Kind::bad_settings : SessionEnd::Kind::failed,
          fmt::format("{} seems to mine {}, not {}: check -a and the port", settings.address.host_and_port(), names,
                      settings.algorithm->name)};
}

}  // namespace warpminer
