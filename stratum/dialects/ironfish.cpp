// Version 3 of Iron Fish's pool protocol. It is not JSON-RPC: a message has a method and a body, and so has a reply.
// Iron Fish's own pool bans a miner for any message but the two that are sent here.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "stratum/dialects/dag_job.hpp"
#include "stratum/dialects/table.hpp"

namespace warpminer {
namespace {

class IronFish final : public Dialect {
 public:
  // Public pools take a worker after the address too, but the own one does not.
  void greet(Conversation& talk) override {
    const PoolSettings& settings = talk.context.settings;
    const Json body = Json::object({{"version", version}, {"agent", user_agent()}, {"publicAddress", settings.user}});
    Request login = call("mining.subscribe", body);
    if (const std::string name = settings.wallet_and_worker().worker; !name.empty()) login.params.set("name", name);
    login.params.set("extend", Json::array({"mining.submitted"}));
    talk.request(login, [this, &talk](const Json& reply) { take_login(reply, talk); });
  }

  // The pool's own ids are dropped, so that none is taken for ours, and no call is answered.
  [[nodiscard]] Json as_json_rpc(const Json& message) const override {
    const std::string method = method_of(message);
    const Json body = message["body"];
    if (method == "mining.subscribed") return Json::object({{"result", body}});
    if (method == "mining.submitted") {
      return Json::object({{"id", body["id"]}, {"result", body["result"]}, {"error", body["message"]}});
    }
    if (!method.empty())
      return Json::object({{"method", method}, {"params", body.is_null() ? message["params"] : body}});
    if (message["error"]["id"].is_null()) return message;
    return Json::object({{"id", message["error"]["id"]}, {"error", message["error"]}});
  }

  bool hear(const Json& message, Conversation& talk) override {
    const std::string method = method_of(message);
    const Json body = message["params"];
    if (method == "mining.notify") {
      job_ = read_job(body, *talk.context.settings.algorithm);
      offer_job(true, talk);
    } else if (method == "mining.set_target") {
      talk.feed.set_target(target_field(body["target"]));
      offer_job(false, talk);
    } else if (method == "mining.set_extranonce") {
      take_prefix(body.is_array() ? body[0] : body["xn"], talk);
    } else if (method == "mining.wait_for_work") {
      job_.reset();
      talk.feed.withdraw();
      talk.say_sparingly(SourceMessage::Level::warning, "The pool has no work for now: it may have lost its node");
    } else if (method == "mining.disconnect") {
      throw dismissal(body, talk);
    } else {
      return false;
    }
    return true;
  }

  [[nodiscard]] Request submit(const Share& share, const Conversation& /*talk*/) const override {
    return call("mining.submit", Json::object({{"miningRequestId", whole_number(share.job->wire_id, 10)},
                                               {"randomness", fmt::format("{:016x}", share.nonce)}}));
  }

  [[nodiscard]] bool may_give_no_verdicts() const override { return true; }

 private:
  static constexpr int version = 3;
  static constexpr size_t height_at = 32;
  static constexpr size_t parent_at = 36;
  static constexpr size_t target_at = 132;
  static constexpr size_t nonce_at = 172;

  static Request call(std::string_view method, const Json& body) {
    return {.method = method, .params = body, .params_key = "body"};
  }

  void take_login(const Json& reply, Conversation& talk) {
    if (!reply["error"].is_null()) {
      const SessionEnd end = talk.refusal_of_login(reply);
      if (talk.context.settings.user.find('.') == std::string::npos) throw SessionEnd(end);
      throw SessionEnd(end.kind, fmt::format("{}. Iron Fish's own pool wants the worker in -w instead", end.what()));
    }
    if (!reply["result"].is_object()) throw talk.unminable("it does not speak Iron Fish's protocol");
    take_prefix(reply["result"]["xn"], talk);
    talk.logged_in();
  }

  // No later share could be valid with the wrong one, so a bad one ends the connection.
  void take_prefix(const Json& digits, Conversation& talk) {
    try {
      prefix_ = digits.is_null() ? NoncePrefix() : read_prefix(digits);
    } catch (const Malformed& error) {
      throw talk.unminable(error.what());
    }
    offer_job(true, talk);
  }

  static DagJob read_job(const Json& body, const Algorithm& algorithm) {
    DagJob job;
    job.algorithm = &algorithm;
    job.set_id(std::to_string(integer_field(body["miningRequestId"], "miningRequestId", 0, u64{1} << 53)));
    job.header = hex_field(body["header"], "the header", nonce_at + 8);
    job.header.resize(nonce_at);
    job.height = load_le<u32>(&job.header[height_at]);
    job.network_target = Target::from_hex(to_hex(ByteView(job.header).subspan(target_at, sizeof(Hash256))));
    if (job.network_target == Target{}) job.network_target.reset();
    job.network_unit = Target::largest();
    return job;
  }

  // A target and a prefix hold at once, and there is no job without both.
  void offer_job(bool voids_earlier, Conversation& talk) {
    if (!job_ || !prefix_ || !talk.feed.difficulty()) return;
    DagJob job = *job_;
    job.set_bytes(job.header, *prefix_, talk.context.settings);
    job.parent = to_hash256(ByteView(job.header).subspan(parent_at));
    job.clean = voids_earlier;
    talk.feed.add(std::move(job));
  }

  static SessionEnd dismissal(const Json& body, const Conversation& talk) {
    constexpr double longest_ban_seconds = 3600;
    std::string cause = talk.context.quote(body["message"].string().value_or(body["reason"].string().value_or("")));
    if (cause.empty()) cause = "no reason given";
    if (const auto wanted = body["versionExpected"].integer(); wanted && wanted != version) {
      cause += fmt::format("; it wants version {} of the protocol, not {}", *wanted, version);
    }
    SessionEnd end(SessionEnd::Kind::failed,
                   fmt::format("{} sent the miner away ({}): check -u, or add a second pool with -o",
                               talk.route.address.host_and_port(), cause));
    const double until = body["bannedUntil"].number().value_or(0) / 1000;
    end.ban_seconds = std::clamp(std::ceil(until - double(std::time(nullptr))), 0.0, longest_ban_seconds);
    return end;
  }

  std::optional<DagJob> job_;
  std::optional<NoncePrefix> prefix_;
};

}  // namespace

constinit const DialectInfo ironfish_dialect{"ironfish", open_dialect<IronFish>};

}  // namespace warpminer
