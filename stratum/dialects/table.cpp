#include "stratum/dialects/table.hpp"

namespace warpminer {

const DialectInfo& dialect_named(std::string_view name) {
  for (const DialectInfo* dialect : {&bitcoin_dialect, &conflux_dialect, &cryptonite_dialect, &ergo_dialect,
                                     &ethereumstratum_dialect, &ethproxy_dialect, &ironfish_dialect, &karlsen_dialect,
                                     &kawpow_dialect, &plain_dialect, &quantus_dialect, &xelis_dialect}) {
    if (dialect->name == name) return *dialect;
  }
  throw std::logic_error("a plugin names an unknown dialect: " + std::string(name));
}

}  // namespace warpminer
