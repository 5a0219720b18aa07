// Mining solo on a node that builds the block itself, and gives out only its header's hash. The node is questioned
// first, so that no work goes into a block that would not pay. Found blocks go through a BlockOutbox.
#pragma once

#include <deque>

#include "stratum/dialects/dag_job.hpp"
#include "stratum/rpc/work_poller.hpp"

namespace warpminer {

std::unique_ptr<Session> open_ethash_node(Network& network, SessionContext& context, const Route& route);
std::unique_ptr<Session> open_progpow_node(Network& network, SessionContext& context, const Route& route);

class DagNode : public Session {
 public:
  void step(double now) final;
  void submit(Share /*share*/, double /*now*/) final { throw std::logic_error("a block belongs in the outbox"); }
  [[nodiscard]] size_t shares_in_flight() const final { return 0; }

 protected:
  using OnReply = std::function<void(const RpcReply&)>;

  DagNode(Network& network, const SessionContext& context);

  // The questions are put in this order, and work is fetched only after the last answer.
  void ask(std::string_view method, Json params, OnReply on_reply);
  // The same, and again every -s seconds, for what may change while it mines.
  void keep_asking(std::string_view method, Json params, OnReply on_reply);
  void fetch_work_by(std::string method, Json params);

  // With its header and target. Throws Malformed or SessionEnd.
  virtual std::shared_ptr<DagJob> read_work(const RpcReply& reply, WorkPoller& poller) = 0;

  [[nodiscard]] const PoolSettings& settings() const { return context_.settings; }
  void say(std::string text) const { context_.say(SourceMessage::Level::notice, std::move(text)); }
  [[nodiscard]] std::string reason_in(const RpcReply& reply) const { return context_.quote(refusal_text(reply.body)); }

  // "the node at HOST:PORT" and the rest.
  [[nodiscard]] SessionEnd failure(SessionEnd::Kind kind, std::string_view rest) const;

 private:
  struct Question {
    std::string_view method;
    Json params;
    OnReply on_reply;
    int bad_answers = 0;  // in a row
  };

  void step_questions();
  void repeat_questions(double now);
  void take_work(const RpcReply& reply, WorkPoller& poller);

  Network& network_;
  const SessionContext& context_;
  const u64 session_ = new_session_number();
  RpcClient asker_;
  std::deque<Question> questions_;
  std::deque<Question> repeated_;  // the next first
  std::optional<double> next_repeat_;
  std::optional<WorkPoller> poller_;
  JobPtr latest_;
};

}  // namespace warpminer
