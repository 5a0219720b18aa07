// All that the command line and the config file can say, checked and typed. A member's initial value is its default.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "algos/algorithm.hpp"
#include "config/alert_settings.hpp"
#include "config/card_settings.hpp"
#include "config/pause_times.hpp"
#include "config/usage_error.hpp"
#include "stratum/pool_settings.hpp"

namespace warpminer {

enum class Command : u8 {
  mine,
  check,
  demo,
  benchmark,
  self_test,
  notify_test,
  list_devices,
  list_algorithms,
  reset_cards,
  print_config,
  help,
  version,
  hash,
  scan,
  sum,
  pow,
  serve,
  ctl,
  import,
  top,
  report,
  tune,
};

enum class OnGpuFailure : u8 { keep_going, exit };

struct Endpoint {
  std::string address = "127.0.0.1";  // numeric, IPv4 or IPv6
  int port = 0;
  bool operator==(const Endpoint&) const = default;
};

// An entry of --api-allow: the IPv4 addresses whose first `bits` bits are those of `address`.
struct ApiGrant {
  u32 address = 0;
  int bits = 32;
  bool control = false;  // W: in front
  bool operator==(const ApiGrant&) const = default;
};

struct ApiSettings {
  Endpoint text{.port = 4068};  // ccminer's API; port 0 turns it off
  std::vector<ApiGrant> allow;
  bool remote = false;
  std::optional<Endpoint> http;  // port 0 takes any free one
  Secret http_token;
  Secret http_read_token;
  std::string control;  // the socket; empty for the usual one, or "off"

  [[nodiscard]] bool has_token() const { return !http_token.empty() || !http_read_token.empty(); }
  [[nodiscard]] bool has_tokens_of(const ApiSettings& other) const {
    return http_token == other.http_token && http_read_token == other.http_read_token;
  }
};

struct LogSettings {
  bool quiet = false;
  bool debug = false;
  bool protocol_dump = false;
  bool color = true;
  bool show_diff = true;
  int rate_interval_seconds = 3;    // the least time between two rate lines of a device
  int table_interval_seconds = 60;  // 0 for no table
  bool syslog = false;
  std::string syslog_name = "warpminer";
  std::string file;
  int file_megabytes = 10;
};

struct ScanSettings {
  std::string input;                  // also the argument of `hash`
  u64 height = 0;                     // for `hash` too
  std::optional<u64> nonce;           // for `hash` alone
  std::optional<std::string> target;  // as typed: its width depends on the algorithm
  std::optional<u32> weight;          // also for `pow`
  NonceRange range;
  std::optional<NonceField> nonce_field;
};

struct SumSettings {
  bool check = false;
  bool quiet = false;   // with `check`: no line for a file that is right
  bool status = false;  // with `check`: no output at all
  bool ignore_missing = false;
  std::vector<std::string> files;
};

struct ServeSettings {
  Endpoint listen{.port = 14265};  // port 0 takes any free one
  u32 max_weight = 18;
  int max_requests = 32;
  std::string allow_origin;
};

struct CtlSettings {
  std::vector<std::string> words;  // the order, and whom it is for
  bool json = false;
};

struct LedgerSettings {
  std::string file;
  double power_price = 0;  // of a kWh; 0 if unknown
  bool operator==(const LedgerSettings&) const = default;
};

struct ReportSettings {
  int days = 0;  // 0 for all
  bool json = false;
  bool csv = false;
};

struct TopSettings {
  std::vector<std::string> hosts;  // none for this machine's socket
  std::string token_file;
};

enum class TuningGoal : u8 { efficiency, rate };

struct TuneSettings {
  TuningGoal goal = TuningGoal::efficiency;
  int most_memory_offset = 0;
  double step_seconds = 30;
};

struct Settings {
  Command command = Command::mine;
  std::string config_file;  // empty if none was read
  bool file_pools_first = false;

  // Null for `all`, or if none was named. `hash` and `scan` always have one, and so has each pool.
  const Algorithm* algorithm = nullptr;

  // In order, each complete. Mining has at least one that is not disabled.
  std::vector<PoolSettings> pools;
  PoolSettings pool_defaults;  // what a pool has unless it says otherwise; all that the demo's pool has

  // These end the run; 0 is none. Where a pool has a backup they are 0, since there a limit moves on to the next.
  int time_limit_seconds = 0;
  int shares_limit = 0;

  DeviceChoices devices;  // empty: every GPU, or else the CPU
  int threads = 0;        // 0: a thread for each core, or a worker for each GPU
  CardLists cards;
  std::vector<CardRule> card_rules;  // without the settings that a flag overrides
  bool autotune = true;
  int shared_kilobytes = 0;  // 0 for all that a card has
  bool second_table = true;
  std::string data_file;  // where to look first for an algorithm's kept file
  bool keep_clocks = false;
  int rate_window_seconds = 10;
  Threshold temperature;
  double max_memory_celsius = 0;  // 0: none
  PerCard<int> thermal_limits;    // --tlimit, only until it has become part of `temperature`
  PauseTimes pause_times;
  OnGpuFailure on_gpu_failure = OnGpuFailure::keep_going;
  u64 cpu_affinity = 0;  // a mask of cores; 0 for all
  int cpu_priority = 0;  // 0: unchanged; 1 to 5: nice 5, 0, -1, -10, -15

  bool background = false;
  LogSettings log;
  ApiSettings api;
  AlertSettings alerts;
  LedgerSettings ledger;
  bool tui = false;

  std::string benchmark_json;
  ScanSettings scan;
  SumSettings sum;
  ServeSettings serve;
  CtlSettings ctl;
  ReportSettings report;
  TopSettings top;
  TuneSettings tune;

  [[nodiscard]] bool needs_pools() const { return command == Command::mine || command == Command::check; }

  // Only a run of mining sends any.
  [[nodiscard]] AlertSettings alerts_of_run() const {
    return command == Command::mine || command == Command::demo ? alerts : AlertSettings();
  }

  // Whether another enabled pool has the same devices.
  [[nodiscard]] bool has_backup(const PoolSettings& pool) const;

  // Takes them from the first enabled pool, if none has a backup.
  void set_limits_of_run();
};

}  // namespace warpminer
