// The Stratum of Conflux's node, which its pools copy. The subscription is the login, and a job is
// [id, height, header hash, boundary].
#include <fmt/core.h>

#include "stratum/dialects/dag_job.hpp"
#include "stratum/dialects/table.hpp"

namespace warpminer {
namespace {

class Conflux final : public Dialect {
 public:
  void greet(Conversation& talk) override {
    const std::string user = talk.context.settings.login();
    Request login = call("mining.subscribe", Json::array({user, talk.password()}));
    login.shown_params = Json::array({user, "***"});
    talk.request(login, [this, &talk](const Json& reply) {
      // Bitcoin's Stratum and its kin answer a subscription with a longer list.
      const Json result = reply["result"];
      if (result.size() > 1 && result[0].boolean() != false)
        throw talk.unminable("it does not speak Conflux's Stratum");
      if (!approves(reply)) throw talk.refusal_of_login(reply);
      talk.logged_in();
    });
  }

  // No job is clean: two come each second, and a pool or a node may judge the last few.
  bool hear(const Json& message, Conversation& talk) override {
    if (method_of(message) != "mining.notify") return false;
    const PoolSettings& settings = talk.context.settings;
    const Json params = message["params"];
    if (!message["xn"].is_null()) prefix_ = read_prefix(message["xn"]);
    DagJob job;
    job.algorithm = settings.algorithm;
    job.set_id(params[0]);
    job.height = read_height(params[1], ~u32{0});
    job.epoch = epoch_at(*job.height, *job.algorithm);
    job.set_header(params[2], prefix_, settings);
    talk.feed.set_target(read_dag_target(params[3]).just_below().value());
    talk.feed.add(std::move(job));
    return true;
  }

  [[nodiscard]] Request submit(const Share& share, const Conversation& talk) const override {
    const Json found = static_cast<const DagJob&>(*share.job).solution(share);
    return call("mining.submit", Json::array({talk.context.settings.login(), share.job->wire_id, found[0], found[1]}));
  }

  // The node puts its verdict in a list, and its manual in a string.
  [[nodiscard]] bool approves(const Json& reply) const override {
    const Json verdict = reply["result"].is_array() ? reply["result"][0] : reply["result"];
    return verdict.boolean() == true || verdict.string() == "true";
  }

 private:
  static Request call(std::string_view method, const Json& params) {
    return {.method = method, .params = params, .members = Json::object({{"jsonrpc", "2.0"}})};
  }

  NoncePrefix prefix_;
};

}  // namespace

constinit const DialectInfo conflux_dialect{"conflux", open_dialect<Conflux>};

}  // namespace warpminer
