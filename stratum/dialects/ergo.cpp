// Ergo's Stratum, whose job is [id, height, message, "", "", version, b, "", clean], and the REST API of its nodes.
#include "stratum/dialects/ergo.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "algos/primitives/blake2b.hpp"
#include "base/text.hpp"
#include "stratum/dialects/dag_node.hpp"
#include "stratum/dialects/stratum_v1.hpp"
#include "stratum/dialects/table.hpp"
#include "stratum/solo/payout_script.hpp"

namespace warpminer {
namespace ergo {
namespace {

using Kind = SessionEnd::Kind;

// Empty if it passes 256 bits.
std::optional<Target> times_plus(Target number, u32 factor, u32 addend) {
  u64 carry = addend;
  for (size_t i = number.words.size(); i-- != 0; carry >>= 32)
    number.words[i] = u32(carry += u64{number.words[i]} * factor);
  return carry == 0 ? std::optional(number) : std::nullopt;
}

// The digits of an integer, which may be in a string.
std::string decimal_of(const Json& value) {
  return value.integer() ? std::to_string(*value.integer()) : std::string(value.string().value_or(""));
}

struct PoolJob final : DagJob {
  std::string prefix_text;  // as it came, since Miningcore compares it as text
  Target bound;

  // No pool asks 2^40 hashes for a share. The reference pool sends the network's b, and a factor as the difficulty.
  [[nodiscard]] bool has_bound_of_network() const { return bound < Target{{0, 1 << 24}}; }
};

class Pool final : public StratumV1 {
 public:
  // Pools read the third or the fifth, and Miningcore fails on an empty time.
  [[nodiscard]] Request submit(const Share& share, const Conversation& talk) const override {
    const auto& job = static_cast<const PoolJob&>(*share.job);
    const std::string own_digits = fmt::format("{:016x}", share.nonce).substr(job.prefix.digits);
    return {"mining.submit", Json::array({talk.context.settings.login(), job.wire_id, own_digits, "undefined",
                                          job.prefix_text + own_digits})};
  }

 private:
  void take_extranonce(const Json& fields, Conversation& /*talk*/) override {
    prefix_ = fields[0].is_null() ? NoncePrefix() : read_prefix(fields[0]);
    const Json text = fields[0];
    prefix_text_ = text.string().value_or("").substr(text.string().value_or("").size() - prefix_.digits);
  }

  void take_job(const Json& params, Conversation& talk) override {
    PoolJob job;
    job.set_id(params[0]);
    read_job(params[1], params[2], prefix_, talk.context.settings, job);
    check_step_to(*job.height);
    job.prefix_text = prefix_text_;
    job.bound = read_bound(params[6]);
    if (job.has_bound_of_network()) job.network_target = job.bound.just_below();
    job.clean = params[8].boolean() == true || (latest_ && latest_->height != job.height);
    latest_ = job;
    give_latest(talk.feed);
  }

  // One stray job would cost two tables: its own, and then the true one again.
  void check_step_to(u64 height) {
    constexpr u64 longest_step = 10'000;  // two weeks
    const auto is_near = [&](u64 other) { return std::max(height, other) - std::min(height, other) <= longest_step; };
    const std::optional<u64> stray = std::exchange(stray_height_, std::nullopt);
    if (!latest_ || is_near(*latest_->height) || (stray && is_near(*stray))) return;
    stray_height_ = height;
    throw Malformed(
        fmt::format("the height jumps from {} to {}, and no second job has said so", *latest_->height, height));
  }

  // Other pools send a difficulty that their b already holds.
  void take_difficulty(double difficulty, JobFeed& feed) override {
    const auto factor = u32(std::clamp(difficulty, 1.0, double{~0U}));
    if (std::exchange(factor_, factor) != factor && latest_ && latest_->has_bound_of_network()) give_latest(feed);
  }

  void take_target(const Json& /*value*/, JobFeed& /*feed*/) override {}

  void give_latest(JobFeed& feed) {
    feed.set_target(*times_plus(latest_->bound, latest_->has_bound_of_network() ? factor_ : 1, 0)->just_below());
    feed.add(*latest_);
    latest_->clean = false;
  }

  NoncePrefix prefix_;
  std::string prefix_text_;
  u32 factor_ = 1;
  std::optional<PoolJob> latest_;
  std::optional<u64> stray_height_;
};

// Base58 of the network and the kind, the public key, and a checksum.
std::string address_of(ByteView key, bool is_test_network) {
  Bytes number{u8(is_test_network ? 0x11 : 0x01)};
  append(number, key);
  const Bytes checksum = blake2b_256(number);
  append(number, ByteView(checksum).first(4));
  std::string digits;
  while (std::ranges::any_of(number, [](u8 byte) { return byte != 0; })) {
    size_t rest = 0;
    for (u8& byte : number) {
      rest = rest << 8 | byte;
      byte = u8(rest / base58_digits.size());
      rest %= base58_digits.size();
    }
    digits += base58_digits[rest];
  }
  return {digits.rbegin(), digits.rend()};
}

// Users of other miners give their wallet with -u, which a node ignores.
std::string wanted_payee(const PoolSettings& settings) {
  const std::string wallet = settings.bare_wallet();
  const bool is_address = (wallet.size() == 51 && wallet[0] == '9') || (wallet.size() == 52 && wallet[0] == '3');
  return settings.mines_solo() ? settings.coinbase_address : is_address ? wallet : "";
}

class Node final : public DagNode {
 public:
  Node(Network& network, const SessionContext& context) : DagNode(network, context) {
    keep_asking("/info", {}, [this](const RpcReply& reply) { check_state(reply.result()); });
    fetch_work_by("/mining/candidate", {});
  }

 private:
  // A gateway need not pass this question on.
  void check_state(const Json& info) {
    constexpr int blocks_under_way = 2;
    if (info["isMining"].boolean() == false) {
      throw failure(Kind::bad_settings, "does not mine: set mining = true and useExternalMiner = true in its config");
    }
    if (info.contains("fullHeight") &&
        info["fullHeight"].number().value_or(0) + blocks_under_way < info["headersHeight"].number().value_or(0)) {
      throw failure(Kind::failed, "is still syncing: wait until it has the whole chain");
    }
    if (info["peersCount"].integer() == 0) throw failure(Kind::failed, "has no peers: wait, or give it some");
    if (const auto network = info["network"].string()) is_test_network_ = network != "mainnet";
  }

  std::shared_ptr<DagJob> read_work(const RpcReply& reply, WorkPoller& /*poller*/) override {
    if (reply.failed()) {
      throw failure(Kind::failed, fmt::format("gives no work ({}): check the port, that its config has mining = true, "
                                              "and that its wallet is unlocked",
                                              reason_in(reply)));
    }
    try {
      const auto job = std::make_shared<Candidate>(reply.result(), settings(), is_test_network_);
      if (std::exchange(payee_, job->payee) != job->payee) {
        say(job->payee.empty() ? "The node does not tell whom it pays" : "The node pays " + job->payee);
      }
      return job;
    } catch (const std::invalid_argument& error) {
      throw failure(Kind::bad_settings, fmt::format("{}: set miningPubKeyHex in its config to that address's key, or "
                                                    "leave the address out here",
                                                    error.what()));
    }
  }

  bool is_test_network_ = false;
  std::optional<std::string> payee_;
};

// Gives the node's answer the form that submitblock's has.
class Solution final : public RpcCall {
 public:
  Solution(Network& network, const SessionContext& context, const BlockCall& call)
      : client_(network, context, context.settings.address) {
    client_.start("/mining/solution", Json::object({{"n", call.params[0]}}));
  }

  std::optional<RpcReply> finish() override {
    std::optional<RpcReply> reply = client_.finish();
    if (!reply) return std::nullopt;
    const auto verdict = [](const Json& result) { return RpcReply{Json::object({{"id", 1}, {"result", result}})}; };
    if (!reply->failed()) return verdict({});
    const std::string reason = refusal_text(reply->body);
    const auto says = [&](std::string_view words) { return reason.find(words) != std::string::npos; };
    if (says("already")) return verdict("stale: " + reason);
    // It tries the nonce on its present candidate, so this is also what a block hears that comes too late.
    if (says("Invalid block")) return verdict("it fails the node's present candidate, which may be a newer one");
    if (!says("External miner")) return reply;
    throw SessionEnd(Kind::failed, "the node takes no blocks from miners: set useExternalMiner = true in its config");
  }

 private:
  RpcClient client_;
};

std::unique_ptr<Session> open_node(Network& network, SessionContext& context, const Route& /*route*/) {
  return std::make_unique<Node>(network, context);
}

std::unique_ptr<RpcCall> send_solution(Network& network, const SessionContext& context, const BlockCall& call) {
  return std::make_unique<Solution>(network, context, call);
}

}  // namespace

Target read_bound(const Json& value) {
  std::optional<Target> bound = Target{};
  for (const char digit : decimal_of(value)) {
    bound = bound && digit >= '0' && digit <= '9' ? times_plus(*bound, 10, u32(digit - '0')) : std::nullopt;
  }
  if (!bound || *bound == Target{}) throw Malformed("b is not a whole decimal number from 1 to 2^256 - 1");
  return *bound;
}

void read_job(const Json& height, const Json& message, NoncePrefix prefix, const PoolSettings& settings, DagJob& job) {
  job.algorithm = settings.algorithm;
  job.height = whole_number(decimal_of(height), 10);
  // Ergo gets there in 2057. Any other is a server's mistake, which must not cost the table that is being mined.
  constexpr u64 most_height = 10'000'000;
  if (!job.height || *job.height == 0 || *job.height > most_height) {
    throw Malformed(fmt::format("the height is not a whole number from 1 to {}", most_height));
  }
  job.epoch = epoch_at(*job.height, *job.algorithm);
  job.network_unit = Target::largest();
  job.set_header(message, prefix, settings);
  Bytes contents(job.identity.begin(), job.identity.end());
  append(contents, job.parent);  // the height, which makes the same nonces other hashes
  job.identity = identity_of(std::move(contents), *job.algorithm);
}

Candidate::Candidate(const Json& fields, const PoolSettings& settings, bool is_test_network) {
  read_job(fields["h"], fields["msg"], {}, settings, *this);
  set_target(*read_bound(fields["b"]).just_below());
  if (!fields["pk"].is_null()) payee = address_of(hex_field(fields["pk"], "the public key", 33), is_test_network);
  if (const std::string wanted = wanted_payee(settings); !wanted.empty() && wanted != payee) {
    throw std::invalid_argument(payee.empty() ? "does not tell whether it pays " + printable(wanted)
                                              : fmt::format("pays {}, not {}", payee, printable(wanted)));
  }
}

std::optional<BlockCall> Candidate::block_call(const Share& share) const {
  return BlockCall{"solution", Json::array({fmt::format("{:016x}", share.nonce)}),
                   to_hash256(share.digest_high_byte_first())};
}

}  // namespace ergo

constinit const DialectInfo ergo_dialect{"ergo", open_dialect<ergo::Pool>, ergo::open_node, ergo::open_node,
                                         ergo::send_solution};

}  // namespace warpminer
