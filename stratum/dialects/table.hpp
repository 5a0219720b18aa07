// Every dialect, by the name that a plugin lists.
#pragma once

#include "stratum/client/dialect.hpp"
#include "stratum/rpc/rpc_reply.hpp"
#include "stratum/transport/network.hpp"

namespace warpminer {

// Throws SessionEnd.
using HttpSessionFactory = std::unique_ptr<Session> (*)(Network&, SessionContext&, const Route&);

struct DialectInfo {
  std::string_view name;
  DialectFactory open = nullptr;
  HttpSessionFactory getwork = nullptr;  // for a server that builds the block; null if there is only Stratum
  HttpSessionFactory solo = nullptr;     // for --coinbase-addr; the same, where only nodes build blocks

  // For a node that takes a block in another way than by JSON-RPC. Throws SessionEnd.
  std::unique_ptr<RpcCall> (*send_block)(Network&, const SessionContext&, const BlockCall&) = nullptr;
};

extern const DialectInfo bitcoin_dialect;
extern const DialectInfo conflux_dialect;
extern const DialectInfo cryptonite_dialect;
extern const DialectInfo ergo_dialect;
extern const DialectInfo ethereumstratum_dialect;
extern const DialectInfo ethproxy_dialect;
extern const DialectInfo ironfish_dialect;
extern const DialectInfo karlsen_dialect;
extern const DialectInfo kawpow_dialect;
extern const DialectInfo plain_dialect;
extern const DialectInfo quantus_dialect;
extern const DialectInfo xelis_dialect;

// Throws std::logic_error if there is none.
const DialectInfo& dialect_named(std::string_view name);

}  // namespace warpminer
