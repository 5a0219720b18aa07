// eth_getWork and eth_submitWork, as the descendants of geth have them. The node holds the address that is paid.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "stratum/dialects/dag_node.hpp"

namespace warpminer {
namespace {

using Kind = SessionEnd::Kind;

// Half of the time, nothing in the work tells these two algorithms apart.
struct Chain {
  std::string_view id;
  std::string_view algorithm;
};

constexpr Chain known_chains[]{
    {"0x3d", "etchash"},    // Ethereum Classic
    {"0x3f", "etchash"},    // its test network, Mordor
    {"0x2711", "ethash"},   // EthereumPoW
    {"0xc3501", "ethash"},  // OctaSpace
};

bool is_address(std::string_view text) {
  return text.size() == 42 && text.starts_with("0x") && from_hex(text.substr(2));
}

struct EthashBlockJob final : DagJob {
  [[nodiscard]] std::optional<BlockCall> block_call(const Share& share) const override {
    return BlockCall{"eth_submitWork", solution(share), to_hash256(share.digest_high_byte_first())};
  }
};

class EthashNode final : public DagNode {
 public:
  // A node need not answer any of the questions, unless it has been told whom to pay.
  EthashNode(Network& network, const SessionContext& context) : DagNode(network, context) {
    ask("eth_chainId", Json::array(), [this](const RpcReply& reply) { check_chain(reply.result()); });
    keep_asking("eth_syncing", Json::array(), [this](const RpcReply& reply) {
      if (reply.result().is_object())
        throw failure(Kind::failed, "is still syncing: wait until it has the whole chain");
    });
    keep_asking("net_peerCount", Json::array(), [this](const RpcReply& reply) {
      if (reply.result().string() == "0x0") throw failure(Kind::failed, "has no peers: wait, or give it some");
    });
    ask("eth_coinbase", Json::array(), [this](const RpcReply& reply) { check_payee(reply); });
    fetch_work_by("eth_getWork", Json::array());
  }

 private:
  void check_chain(const Json& id) const {
    const auto* chain = std::ranges::find(known_chains, id.string().value_or(""), &Chain::id);
    if (chain != std::end(known_chains) && chain->algorithm != settings().algorithm->name) {
      throw seems_to_mine(chain->algorithm, settings());
    }
  }

  // Users of other miners give their wallet with -u, which a node ignores.
  [[nodiscard]] std::string wanted_payee() const {
    std::string wallet = lower_case(settings().bare_wallet());
    if (!wallet.starts_with("0x")) wallet.insert(0, "0x");
    return settings().mines_solo() ? lower_case(settings().coinbase_address) : is_address(wallet) ? wallet : "";
  }

  void check_payee(const RpcReply& reply) const {
    const std::string payee = lower_case(reply.result().string().value_or(""));
    const std::string wanted = wanted_payee();
    if (payee == "0x" + std::string(40, '0')) {
      throw failure(Kind::bad_settings, "would pay nobody: start it with --miner.etherbase and your address");
    }
    if (!wanted.empty() && payee != wanted) {
      const std::string fact = is_address(payee) ? fmt::format("pays {}, not", payee)
                                                 : fmt::format("does not tell ({}) whether it pays", reason_in(reply));
      // A node that is just starting may fail any call.
      const bool may_pass = reply.failed() && !reply.has_error(rpc_error::no_such_method) &&
                            reason_in(reply).find("etherbase") == std::string::npos;
      throw failure(
          may_pass ? Kind::failed : Kind::bad_settings,
          fmt::format("{} {}: start it with --miner.etherbase and that address, or leave the address out here", fact,
                      printable(wanted)));
    }
    say(is_address(payee) ? "The node pays " + payee
                          : "The node pays its own address, and does not tell which that is");
  }

  std::shared_ptr<DagJob> read_work(const RpcReply& reply, WorkPoller& /*poller*/) override {
    if (reply.has_error(rpc_error::no_such_method)) {
      throw failure(Kind::bad_settings, "has no eth_getWork: check -a and the port, and that it serves the eth API");
    }
    if (reply.failed()) {
      throw failure(Kind::failed, fmt::format("gives no work ({}): start it with --mine", reason_in(reply)));
    }
    const auto job = std::make_shared<EthashBlockJob>();
    read_work_package(reply.result(), settings(), *job);
    job->network_unit = job->unit;
    if (!job->height) job->parent = to_hash256(job->header);
    return job;
  }
};

}  // namespace

std::unique_ptr<Session> open_ethash_node(Network& network, SessionContext& context, const Route& /*route*/) {
  return std::make_unique<EthashNode>(network, context);
}

}  // namespace warpminer
