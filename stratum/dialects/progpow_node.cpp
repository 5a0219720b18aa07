// getblocktemplate's pprpcheader and pprpcsb, as the nodes of Ravencoin, Firo and their forks have them. Ravencoin's
// pays its own -miningaddress. Firo's takes the address with each call; without one it gives work, and refuses the
// block.
#include <fmt/core.h>

#include "base/text.hpp"
#include "stratum/dialects/dag_node.hpp"
#include "stratum/solo/block_template.hpp"

namespace warpminer {
namespace {

using Kind = SessionEnd::Kind;

struct ProgpowBlockJob final : DagJob {
  // The header is looked up as text, and Firo reads a nonce without 0x as decimal.
  [[nodiscard]] std::optional<BlockCall> block_call(const Share& share) const override {
    return BlockCall{"pprpcsb", Json::array({to_hex(header), to_hex(share.proof), solution(share)[0]}),
                     to_hash256(share.digest_high_byte_first())};
  }
};

class ProgpowNode final : public DagNode {
 public:
  ProgpowNode(Network& network, const SessionContext& context) : DagNode(network, context) {
    if (!settings().getblocktemplate)
      throw failure(Kind::bad_settings, "gives work only by getblocktemplate: remove --no-gbt");
    ask("getblocktemplate", Json::array({template_request(), "no address"}),
        [this](const RpcReply& reply) { check_payee(reply); });
    fetch_work_by("getblocktemplate", params_of(template_request()));
  }

 private:
  [[nodiscard]] Json params_of(const Json& request) const {
    return settings().mines_solo() ? Json::array({request, settings().coinbase_address}) : Json::array({request});
  }

  [[nodiscard]] SessionEnd refusal(const RpcReply& reply) const {
    if (reply.has_error(rpc_error::no_such_method)) {
      return failure(Kind::bad_settings, "has no getblocktemplate: check -a and the port");
    }
    if (reply.has_error(rpc_error::bad_address)) {
      return failure(Kind::bad_settings,
                     fmt::format("cannot pay the address '{}': give --coinbase-addr an ordinary address of this coin "
                                 "and network",
                                 printable(settings().coinbase_address)));
    }
    return failure(Kind::failed, fmt::format("refused getblocktemplate ({}): see its log", reason_in(reply)));
  }

  // Only a node that reads the address objects to a bad one. The others object to a second parameter, or ignore it.
  void check_payee(const RpcReply& reply) const {
    const bool takes_address = reply.has_error(rpc_error::bad_address);
    // A template that cannot be built just now has the same code as the usage.
    const bool shows_usage = reply.has_error(rpc_error::usage) && reason_in(reply).starts_with("getblocktemplate");
    const bool takes_none = !reply.failed() || shows_usage || reply.has_error(rpc_error::bad_params);
    if (!takes_address && !takes_none) throw refusal(reply);
    if (takes_address && !settings().mines_solo()) {
      throw failure(Kind::bad_settings,
                    "would refuse every block, as it has nobody to pay: add --coinbase-addr ADDRESS");
    }
    if (takes_none && settings().mines_solo()) {
      throw failure(Kind::bad_settings,
                    "cannot be told whom to pay: start it with -miningaddress=ADDRESS, and remove --coinbase-addr");
    }
    say("The node pays " + (takes_address ? printable(settings().coinbase_address) : "its -miningaddress"));
  }

  void take_epoch(const Json& value, DagJob& job) const {
    const u64 height = job.height.value_or(0);
    const u64 stated = integer_field(value, "pprpcepoch", 0, ~u32{0});
    job.lookalikes = other_algorithms(settings(), [&](const Algorithm& other) {
      return other.pool.needs_height && other.dataset->epoch(height) == stated;
    });
    job.epoch = epoch_at(height, *job.algorithm);
    if (job.epoch == stated) return;
    if (!job.lookalikes.empty()) throw seems_to_mine(job.lookalikes, settings());
    throw Malformed(fmt::format("height {} is in epoch {}, not {}", height, job.epoch, stated));
  }

  std::shared_ptr<DagJob> read_work(const RpcReply& reply, WorkPoller& poller) override {
    if (reply.failed()) throw refusal(reply);
    const Json result = reply.result();
    if (!result.contains("pprpcheader")) {
      throw failure(Kind::bad_settings,
                    "gives no pprpcheader: start it with -miningaddress=ADDRESS. If it has that, it cannot be mined on "
                    "solo, so use a pool");
    }
    const auto job = std::make_shared<ProgpowBlockJob>();
    job->algorithm = settings().algorithm;
    job->height = read_height(result["height"]);
    take_epoch(result["pprpcepoch"], *job);
    job->set_header(result["pprpcheader"], {}, settings());
    job->set_target(target_field(result["target"]));
    job->parent = hash_field(result["previousblockhash"], "previousblockhash");
    if (result.contains("longpollid")) {
      poller.long_poll("", params_of(template_request().set("longpollid", result["longpollid"])));
    }
    return job;
  }
};

}  // namespace

std::unique_ptr<Session> open_progpow_node(Network& network, SessionContext& context, const Route& /*route*/) {
  return std::make_unique<ProgpowNode>(network, context);
}

}  // namespace warpminer
