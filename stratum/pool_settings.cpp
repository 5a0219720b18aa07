#include "stratum/pool_settings.hpp"

namespace warpminer {

std::string PoolSettings::objection_to_moving(const PoolAddress& to) const {
  if (address.tls && !to.tls) return "it would drop TLS";
  if (redirects == Redirects::any || address.is_same_server(to)) return "";
  const bool nearby = address.is_same_domain(to);
  if (redirects == Redirects::none) {
    return nearby ? "--redirects is none" : "--redirects is none, and only --redirects any would allow it";
  }
  if (nearby) return "";
  return "it is outside the pool's domain, and may be a thief's. If the pool's operator confirms it, add --redirects "
         "any";
}

bool PoolSettings::may_log_in_to(const PoolAddress& server) const {
  if (server.protocol == PoolAddress::Protocol::stratum) return objection_to_moving(server).empty();
  return address.is_same_server(server) && address.tls == server.tls;
}

std::string PoolSettings::login() const {
  const auto names_it_after = [&](char mark) { return (user + '/').find(mark + worker + '/') != std::string::npos; };
  const bool adds_nothing = worker.empty() || user.empty() || names_it_after('.') || names_it_after('/');
  return adds_nothing || address.protocol == PoolAddress::Protocol::http ? user : user + '.' + worker;
}

std::string PoolSettings::payee_text() const {
  if (mines_solo()) return "solo to " + coinbase_address;
  if (!cookie_file.empty()) return "with the node's cookie";
  return user.empty() ? "with no login" : "as " + login();
}

WalletAndWorker PoolSettings::wallet_and_worker() const {
  const std::string whole = login();
  // The dots of an e-mail address name no worker.
  const size_t dot = worker.empty() ? whole.substr(0, whole.find_first_of("/@")).find('.') : whole.rfind('.' + worker);
  return {whole.substr(0, dot), dot == std::string::npos ? "" : whole.substr(dot + 1)};
}

std::string PoolSettings::bare_wallet() const { return user.substr(0, user.find_first_of("./+:")); }

std::vector<std::string_view> PoolSettings::dialects() const {
  if (!address.dialect.empty()) return {address.dialect};
  return dialect.empty() ? algorithm->pool.dialects : std::vector<std::string_view>{dialect};
}

bool PoolSettings::can_share_connection_with(PoolSettings other) const {
  const auto ignore = [&](auto... members) { ((other.*members = this->*members), ...); };
  using P = PoolSettings;
  ignore(&P::name, &P::devices, &P::retries, &P::retry_pause, &P::timeout, &P::job_timeout, &P::return_after,
         &P::time_limit, &P::shares_limit, &P::network_difficulty, &P::submit_stale, &P::report_rate, &P::protocol_dump,
         &P::scantime);
  return other == *this;
}

}  // namespace warpminer
