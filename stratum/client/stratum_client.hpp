// The miner's side of one connection to a pool, in any dialect: bytes in, lines out, with the deadlines and limits that
// keep it safe. It touches no socket and reads no clock.
#pragma once

#include "stratum/allowance.hpp"
#include "stratum/client/line_splitter.hpp"
#include "stratum/client/share_traffic.hpp"

namespace warpminer {

class StratumClient {
 public:
  static constexpr size_t max_line_bytes = 1 << 20;

  StratumClient(SessionContext& context, Route route, std::unique_ptr<Dialect> dialect, double now);

  // Both throw SessionEnd, and the first also Redirect.
  void receive(std::string_view bytes, double now);
  void step(double now);

  // What it means if the connection ends now.
  [[nodiscard]] SessionEnd explain_hang_up() const { return talk_.explain_hang_up(); }

  void submit(Share share, double now) { shares_.add(std::move(share), now); }
  [[nodiscard]] size_t shares_in_flight() const { return shares_.size(); }
  bool suggest_difficulty(double difficulty, double now);
  void report_rate(double hashes_per_second, double now);

  // What is left to send of the oldest line; empty if all is sent.
  [[nodiscard]] std::string_view output() const { return talk_.output(); }
  void sent(size_t bytes) { talk_.sent(bytes); }

 private:
  void set_time(double now);
  void check_greeting() const;
  void handle_line(std::string_view line);
  bool handle_message(const Json& message);  // true if it was a share's verdict
  void handle_call(const std::string& method, const Json& call);
  std::optional<Json> obey(std::string_view method, const Json& params);
  void follow(const Json& params);
  void report_difficulty();

  void skip(std::string_view what, std::string_view why);

  SessionContext& context_;
  const double started_;
  double now_;
  double last_heard_;
  double reported_difficulty_ = 0;
  double next_rate_report_ = 0;
  std::string first_flaw_;  // in a message that was skipped

  // It may have withdrawn the one that is being mined.
  struct SkippedJob {
    double time;
    std::string flaw;
  };
  std::optional<SkippedJob> skipped_job_;

  LineSplitter lines_{max_line_bytes};
  Allowance input_{2000, 100};  // lines other than verdicts, and 4 kB count as one more
  Allowance mistakes_{10, 0.1};

  std::unique_ptr<Dialect> dialect_;
  Conversation talk_;
  ShareTraffic shares_;
};

}  // namespace warpminer
