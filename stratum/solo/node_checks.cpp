#include "stratum/solo/node_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "stratum/solo/payout_script.hpp"

namespace warpminer {
namespace {

using Kind = SessionEnd::Kind;
using Level = SourceMessage::Level;

// Enough for a chain whose blocks come from twenty algorithms in turn.
constexpr int most_headers = 200;

// Where DigiByte, Myriad and their kin name a block's algorithm. Miners may roll the bits above.
u32 algorithm_bits(ByteView header) { return load_le<u32>(&header[bitcoin_layout::version]) & 0x1e00; }

// Its proof of work is in another chain's header.
bool is_merged(ByteView header) {
  constexpr u32 auxpow = 1 << 8;
  return header.size() != bitcoin_layout::size || (load_le<u32>(&header[bitcoin_layout::version]) & auxpow) != 0;
}

// A hash that needs a dataset cannot be computed here. So a header may be its work, unless another hash accounts for
// it.
bool may_be_our_work(ByteView header, const Target& target, const PoolSettings& settings) {
  if (!settings.algorithm->dataset) return meets(settings.algorithm->reference(header), target);
  constexpr double no_accident = 1e-6;
  return target.probability() > no_accident ||
         std::ranges::none_of(settings.all_algorithms, [&](const Algorithm* other) {
           return !other->dataset && other->layout.message_size == header.size() &&
                  other->layout.goal == GoalKind::target && meets(other->reference(header), target);
         });
}

}  // namespace

void require_success(const RpcReply& reply, std::string_view method, const SessionContext& context) {
  const std::string node = context.settings.address.host_and_port();
  if (reply.has_error(rpc_error::no_such_method)) {
    throw SessionEnd(Kind::bad_settings,
                     fmt::format("{} has no {}: remove --coinbase-addr to mine there by getwork", node, method));
  }
  if (reply.failed()) {
    throw SessionEnd(Kind::failed, fmt::format("the node at {} refused {} ({}): see its log", node, method,
                                               context.quote(refusal_text(reply.body))));
  }
}

NodeChecks::NodeChecks(Network& network, SessionContext& context)
    : context_(context),
      node_(context.settings.address.host_and_port()),
      client_(network, context, context.settings.address, RpcClient::template_reply_bytes) {
  ask(Stage::address, "validateaddress", Json::array({context.settings.coinbase_address}));
}

void NodeChecks::ask(Stage stage, std::string_view method, Json params) {
  stage_ = stage;
  method_ = method;
  params_ = std::move(params);
  repeats_ = 0;
  // Some gateways never answer a method that they do not pass on.
  client_.start(method_, params_, stage == Stage::headers ? std::optional(5.0) : std::nullopt);
}

bool NodeChecks::ask_again_soon(double now) {
  if (++repeats_ <= 3) due_ = now + 1;
  return due_.has_value();
}

void NodeChecks::step(double now) {
  if (due_ && now >= *due_) {
    due_.reset();
    client_.start(method_, params_);
  }
  std::optional<RpcReply> reply;
  try {
    reply = client_.finish();
  } catch (const SessionEnd& end) {
    if (end.kind == Kind::busy && ask_again_soon(now)) return;
    if (stage_ != Stage::headers) throw;
    break_off_headers();
  }
  if (!reply) return;
  if (stage_ == Stage::address) {
    take_validation(*reply);
  } else if (stage_ == Stage::headers) {
    take_header(*reply);
  } else {
    take_proposal_verdict(*reply, now);
  }
}

void NodeChecks::take_validation(const RpcReply& reply) {
  require_success(reply, method_, context_);
  const std::string& address = context_.settings.coinbase_address;
  try {
    payout_script_ = warpminer::payout_script(address, reply.result());
  } catch (const std::invalid_argument& error) {
    throw SessionEnd(Kind::bad_settings,
                     fmt::format("cannot pay the address '{}', as {}: give --coinbase-addr an ordinary address of "
                                 "this coin and network",
                                 printable(address), error.what()));
  }
  stage_ = Stage::wants_template;
}

void NodeChecks::take_template(const TemplateJob& job) {
  proposal_ = template_request().set("mode", "proposal").set("data", to_hex(job.block(0, 0)));
  if (job.work_id) proposal_.set("workid", job.work_id);
  if (context_.memory.chain_has_our_hash) return propose();
  template_bits_ = algorithm_bits(job.header);
  headers_seen_ = headers_missed_ = 0;
  has_seen_our_hash_ = template_has_other_hash_ = false;
  ask_for_header(job.parent);
}

void NodeChecks::ask_for_header(Hash256 hash) {
  std::ranges::reverse(hash);
  ask(Stage::headers, "getblockheader", Json::array({to_hex(hash), false}));
}

// Walks back along the chain, until a header meets its own target by our hash. A chain of several algorithms names each
// in the version, so that header must have the template's.
void NodeChecks::take_header(const RpcReply& reply) {
  if (reply.failed() ? reply.has_error(rpc_error::no_such_block) : reply.result().is_null()) return end_headers();
  const Bytes header = from_hex(reply.result().string().value_or("")).value_or(Bytes());
  if (header.size() < bitcoin_layout::size) return break_off_headers();
  const Hash256 parent = to_hash256(ByteView(header).subspan(bitcoin_layout::parent));
  if (parent == Hash256{}) return end_headers();  // nodes do not check the first block's work

  const std::optional<Target> target = Target::from_nbits(load_le<u32>(&header[bitcoin_layout::bits]));
  if (target && !is_merged(header)) {
    const bool is_like_template = algorithm_bits(header) == template_bits_;
    if (!may_be_our_work(header, *target, context_.settings)) {
      headers_missed_++;
      template_has_other_hash_ |= is_like_template;
    } else if (is_like_template) {
      context_.memory.chain_has_our_hash = true;
      return propose();
    } else {
      has_seen_our_hash_ = true;
    }
  }
  if (++headers_seen_ == most_headers) return end_headers();
  ask_for_header(parent);
}

void NodeChecks::end_headers() {
  if (has_seen_our_hash_ && template_has_other_hash_) {
    throw SessionEnd(Kind::bad_settings,
                     fmt::format("the node at {} gives work for another of its coin's algorithms than {}: choose ours "
                                 "in its config, on most nodes with algo=",
                                 node_, context_.settings.algorithm->name));
  }
  if (!has_seen_our_hash_ && headers_missed_ != 0) {
    throw SessionEnd(Kind::bad_settings,
                     fmt::format("none of the last {} blocks of {} was mined with {}: give -a the coin's algorithm",
                                 headers_missed_, node_, context_.settings.algorithm->name));
  }
  propose();
}

// The next header might have been ours.
void NodeChecks::break_off_headers() {
  if (!has_seen_our_hash_ && headers_missed_ != 0) {
    context_.say(Level::warning,
                 fmt::format("{} gave only {} headers, and none was mined with {}: check -a, unless the coin has "
                             "several algorithms",
                             node_, headers_seen_, context_.settings.algorithm->name));
  }
  propose();
}

void NodeChecks::propose() { ask(Stage::proposal, "getblocktemplate", Json::array({std::exchange(proposal_, {})})); }

void NodeChecks::take_proposal_verdict(const RpcReply& reply, double now) {
  const Json result = reply.result();
  const std::string reason = context_.quote(refusal_text(reply.body));
  if (reason.find("prevblk") != std::string::npos) {  // the chain moved on meanwhile
    stage_ = Stage::wants_template;
    return;
  }
  if (reason.starts_with("time-")) {
    throw SessionEnd(Kind::failed, fmt::format("the node at {} refuses its own template's time ({}): check its clock",
                                               node_, reason));
  }
  if (result.string() || reply.has_error(rpc_error::cannot_decode)) {
    throw SessionEnd(Kind::bad_settings,
                     fmt::format("the node at {} would refuse our blocks ({}): check that its algorithm is {}, or "
                                 "mine this coin on a pool",
                                 node_, reason, context_.settings.algorithm->name));
  }
  const bool has_none = result.is_object() || reply.has_error(rpc_error::bad_parameter);
  if (reply.failed() && !has_none && ask_again_soon(now)) return;
  if (reply.failed() || has_none) {
    context_.say(Level::warning, "The node takes no block proposals, so only a found block will prove the coinbase");
  } else {
    context_.say(Level::info, "The node approves a block that pays " + printable(context_.settings.coinbase_address));
  }
  params_ = {};
  stage_ = Stage::passed;
}

}  // namespace warpminer
