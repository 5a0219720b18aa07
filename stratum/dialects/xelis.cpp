// XELIS's Stratum, whose job is [id, time, header hash, algorithm, clean].
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "stratum/dialects/stratum_v1.hpp"
#include "stratum/dialects/table.hpp"
#include "stratum/fields.hpp"
#include "stratum/random_bytes.hpp"

namespace warpminer {
namespace {

using Level = SourceMessage::Level;

constexpr std::array<std::string_view, 3> names_of_version_3{"xel/v3", "xel/2", "xel/3"};

// The work is the header's hash, the time, the nonce, the extra nonce and the pool's public key.
constexpr size_t time_at = 32;
constexpr NonceField nonce_field{.offset = 40, .size = 8};
constexpr size_t extranonce_size = 32;

struct XelisJob final : Job {
  Bytes work;

  [[nodiscard]] Bytes message(u64 /*roll*/) const override { return work; }
};

// The login has a place for it, which must not stay empty.
std::string worker_of(const PoolSettings& settings) {
  const std::string worker = settings.wallet_and_worker().worker;
  return worker.empty() ? "default" : worker;
}

class Xelis final : public StratumV1 {
 public:
  bool hear(const Json& message, Conversation& talk) override {
    const std::string method = method_of(message);
    if (method == "mining.ping") {
      talk.tell(Json::object({{"id", message["id"]}, {"method", "mining.pong"}}));
    } else if (method == "mining.print") {
      const auto level = message["params"][0].integer();
      talk.show_message(level == 3 ? Level::debug : level > 0 ? Level::warning : Level::notice, message["params"][1]);
    } else if (method == "mining.set_difficulty" && lenient_number(message["params"][0]).value_or(0) < 1) {
      throw talk.unminable("its difficulty is no number of 1 or more");
    } else {
      return StratumV1::hear(message, talk);
    }
    return true;
  }

  [[nodiscard]] Request submit(const Share& share, const Conversation& talk) const override {
    return {"mining.submit",
            Json::array({worker_of(talk.context.settings), share.job->wire_id, fmt::format("{:016x}", share.nonce)})};
  }

  void report_rate(double hashes_per_second, Conversation& talk) override {
    talk.offer({"mining.hashrate", Json::array({u64(std::min(hashes_per_second, 1e18))})});
  }

 private:
  [[nodiscard]] Json subscription() const override {
    return Json::array({user_agent(), Json::array({names_of_version_3[0]})});
  }

  [[nodiscard]] Json authorization(const PoolSettings& settings, std::string_view password) const override {
    return Json::array({settings.wallet_and_worker().wallet, worker_of(settings), password});
  }

  [[nodiscard]] bool must_ask_for_extranonces() const override { return false; }

  void take_extranonce(const Json& fields, Conversation& /*talk*/) override {
    extranonce_ = hex_field(fields[0], "the extra nonce");
    if (extranonce_.size() > extranonce_size) {
      throw Malformed(fmt::format("the extra nonce has {} bytes, not {}", extranonce_.size(), extranonce_size));
    }
    extranonce_.resize(extranonce_size);
    if (key_.empty() || !fields[2].is_null()) key_ = hex_field(fields[2], "the public key", sizeof(Hash256));
  }

  // At difficulty 1 every hash is a share, so a job waits for the first that is set.
  void take_difficulty(double difficulty, JobFeed& feed) override {
    feed.set_difficulty(difficulty);
    if (const auto job = std::exchange(job_without_difficulty_, std::nullopt)) feed.add(*job);
  }

  void keep_alive(Conversation& talk) override {
    constexpr double longest_wait = 30;
    if (!job_without_difficulty_) return;
    if (talk.feed.difficulty()) return talk.feed.add(*std::exchange(job_without_difficulty_, std::nullopt));
    if (talk.now() > waits_since_ + longest_wait) throw talk.unminable("it sends jobs, but sets no difficulty");
  }

  // No job is taken as clean. Pools call them all so and still judge the last few, and a card's hashes take so long
  // that much of its work ends after the next job has come.
  void take_job(const Json& params, Conversation& talk) override {
    const Json version = params[3];
    if (!version.string()) throw Malformed("the job names no algorithm");
    if (std::ranges::count(names_of_version_3, version.string()) == 0) {
      throw talk.unminable(
          fmt::format("its job is for {}, which is not version 3 of the hash", talk.context.quote(version.dump(), 40)));
    }
    const std::optional<u64> time = whole_number(params[1].string().value_or(""), 16);
    if (!time) throw Malformed("the time is not a hex number of at most 8 bytes");

    XelisJob job;
    job.algorithm = talk.context.settings.algorithm;
    job.set_id(params[0]);
    job.work = hex_field(params[2], "the header's hash", time_at);
    job.work.resize(nonce_field.offset + nonce_field.size);
    store_be(&job.work[time_at], *time);
    append(job.work, extranonce_);
    append(job.work, key_);
    job.nonce = nonce_field;
    job.first_nonce = own_first_nonce(talk.context.settings);
    job.identity = identity_of(job.work, *job.algorithm);
    if (!std::exchange(job_without_difficulty_, std::nullopt)) waits_since_ = talk.now();
    if (talk.feed.difficulty()) return talk.feed.add(std::move(job));
    job_without_difficulty_ = std::move(job);
  }

  Bytes extranonce_;
  Bytes key_;
  std::optional<XelisJob> job_without_difficulty_;
  double waits_since_ = 0;
};

}  // namespace

constinit const DialectInfo xelis_dialect{"xelis", open_dialect<Xelis>};

}  // namespace warpminer
