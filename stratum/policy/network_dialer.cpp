#include "stratum/policy/network_dialer.hpp"

#include "stratum/client/stratum_session.hpp"
#include "stratum/dialects/table.hpp"
#include "stratum/rpc/rpc_client.hpp"

namespace warpminer {

std::unique_ptr<Session> NetworkDialer::open(SessionContext& context, const Route& route) {
  const DialectInfo& dialect = dialect_named(route.dialect);
  if (route.address.protocol == PoolAddress::Protocol::stratum) {
    return open_stratum_session(network_, context, route, dialect.open);
  }
  return (context.settings.mines_solo() ? dialect.solo : dialect.getwork)(network_, context, route);
}

std::unique_ptr<RpcCall> NetworkDialer::send(const SessionContext& context, const BlockCall& call) {
  const DialectInfo& dialect = dialect_named(context.settings.dialects().front());
  if (dialect.send_block != nullptr) return dialect.send_block(network_, context, call);
  auto client = std::make_unique<RpcClient>(network_, context, context.settings.address);
  client->start(call.method, call.params);
  return client;
}

}  // namespace warpminer
