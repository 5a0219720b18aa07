// What a node must show before any work is spent on its templates: that the address is sound, that its chain is mined
// with our algorithm, and that it would take our block.
#pragma once

#include "stratum/rpc/rpc_client.hpp"
#include "stratum/solo/block_template.hpp"

namespace warpminer {

class NodeChecks {
 public:
  enum class Stage : u8 { address, wants_template, headers, proposal, passed };

  NodeChecks(Network& network, SessionContext& context);

  // Throws SessionEnd if a check fails.
  void step(double now);

  // For Stage::wants_template.
  void take_template(const TemplateJob& job);

  [[nodiscard]] Stage stage() const { return stage_; }
  [[nodiscard]] const Bytes& payout_script() const { return payout_script_; }

 private:
  void ask(Stage stage, std::string_view method, Json params);
  bool ask_again_soon(double now);  // false if it has been asked often enough
  void ask_for_header(Hash256 hash);
  void take_validation(const RpcReply& reply);
  void take_header(const RpcReply& reply);
  void end_headers();
  void break_off_headers();
  void propose();
  void take_proposal_verdict(const RpcReply& reply, double now);

  SessionContext& context_;
  const std::string node_;
  RpcClient client_;
  Stage stage_ = Stage::address;
  std::string_view method_;
  Json params_;
  std::optional<double> due_;
  int repeats_ = 0;

  Bytes payout_script_;
  Json proposal_;
  int headers_seen_ = 0;
  int headers_missed_ = 0;
  u32 template_bits_ = 0;
  bool has_seen_our_hash_ = false;
  bool template_has_other_hash_ = false;
};

// Throws SessionEnd if the reply is an error.
void require_success(const RpcReply& reply, std::string_view method, const SessionContext& context);

}  // namespace warpminer
