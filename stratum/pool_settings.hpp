// All that a work source needs to know of one pool or node. Times are in seconds.
#pragma once

#include <optional>
#include <string>

#include "algos/algorithm.hpp"
#include "stratum/address.hpp"

namespace warpminer {

struct TlsSettings {
  std::string ca_file;     // trusted in place of the system's authorities
  std::string pinned_key;  // "sha256//BASE64", several joined by ";": trusted in place of any authority
  bool verify = true;
  bool operator==(const TlsSettings&) const = default;
};

// Mining pauses while a figure of the network is above `max`, until it is at or below `resume`. 0 is off.
struct NetworkLimit {
  double max = 0;
  double resume = 0;  // 0: the same as max
  bool operator==(const NetworkLimit&) const = default;
};

// Where a server may send the miner, and with it the login.
enum class Redirects : u8 { none, domain, any };

struct WalletAndWorker {
  std::string wallet;
  std::string worker;
};

struct PoolSettings {
  PoolAddress address;
  std::string user;
  Secret password;
  std::string worker;
  std::string name;  // empty: host:port
  const Algorithm* algorithm = nullptr;
  std::vector<const Algorithm*> all_algorithms;  // to name the one that a server seems to mine instead
  std::string dialect;  // empty: those of the algorithm are tried in turn. One that the address names comes first
  bool disabled = false;
  std::string devices;  // those that mine for it, as a list in one spelling; empty for all that no other pool names

  std::optional<Proxy> proxy;
  TlsSettings tls;
  Redirects redirects = Redirects::domain;

  int retries = -1;  // after failed attempts in a row; -1 is endless, as it always is with several pools
  double retry_pause = 30;
  double timeout = 300;      // to connect, and of silence
  double job_timeout = 600;  // without a new job; 0 is off
  double return_after = 30;  // how long this pool must be healthy again before a later one is left for it

  // With several enabled pools these move on to the next; 0 is off. With one, ending the run is up to the caller.
  double time_limit = 0;
  u64 shares_limit = 0;

  NetworkLimit network_difficulty;
  NetworkLimit network_rate;  // hashes per second, which only a node reports

  std::optional<double> difficulty_multiplier;  // empty: it is learnt from the pool
  bool submit_stale = false;
  bool extranonce_subscribe = true;
  bool report_rate = true;
  bool protocol_dump = false;

  // HTTP only.
  double scantime = 10;
  bool long_polling = true;
  bool follow_stratum_offer = true;
  bool getblocktemplate = true;
  std::string coinbase_address;  // mines solo, by getblocktemplate; without it, by getwork
  std::string cookie_file;       // a node's .cookie, in place of user and password
  std::string block_folder;      // where found blocks are kept; empty: warpminer/blocks in $XDG_STATE_HOME

  bool operator==(const PoolSettings&) const = default;

  // Why the miner must not follow the pool to this Stratum server, with the cure. Empty if it may.
  [[nodiscard]] std::string objection_to_moving(const PoolAddress& to) const;

  // The password belongs to the pool's own server, and to the Stratum servers to which the miner may follow it.
  [[nodiscard]] bool may_log_in_to(const PoolAddress& server) const;

  // Whether they differ at most in what can change while the connection stays.
  [[nodiscard]] bool can_share_connection_with(PoolSettings other) const;

  // The user, and for a pool the worker after a dot.
  [[nodiscard]] std::string login() const;

  // Whom it pays: "as WALLET.rig1", "solo to ADDRESS".
  [[nodiscard]] std::string payee_text() const;

  // For a dialect that wants them apart. Without a worker of its own, the user is cut at its first dot.
  [[nodiscard]] WalletAndWorker wallet_and_worker() const;

  // The user without a worker or anything else that pools take after an address.
  [[nodiscard]] std::string bare_wallet() const;

  // In the order of trial.
  [[nodiscard]] std::vector<std::string_view> dialects() const;

  [[nodiscard]] std::string label() const { return name.empty() ? address.host_and_port() : name; }
  [[nodiscard]] bool mines_solo() const {
    return address.protocol != PoolAddress::Protocol::stratum && !coinbase_address.empty();
  }
};

}  // namespace warpminer
