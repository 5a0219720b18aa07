// Karlsen's Stratum, which is Kaspa's. A job is [id, the header's hash as four numbers, time], or [id, both in hex].
#include <fmt/core.h>

#include "stratum/dialects/dag_job.hpp"
#include "stratum/dialects/stratum_v1.hpp"
#include "stratum/dialects/table.hpp"

namespace warpminer {
namespace {

class Karlsen final : public StratumV1 {
 public:
  bool hear(const Json& message, Conversation& talk) override {
    if (method_of(message) != "set_extranonce") return StratumV1::hear(message, talk);
    return StratumV1::hear(Json::object({{"method", "mining.set_extranonce"}, {"params", message["params"]}}), talk);
  }

  [[nodiscard]] Request submit(const Share& share, const Conversation& talk) const override {
    return {"mining.submit",
            Json::array({talk.context.settings.login(), share.job->wire_id, fmt::format("{:016x}", share.nonce)})};
  }

 private:
  static constexpr std::string_view protocol = "EthereumStratum/1.0.0";
  static constexpr size_t hash_words = 4;

  [[nodiscard]] Json subscription() const override { return Json::array({user_agent(), protocol}); }

  [[nodiscard]] bool is_subscribed(const Json& result) const override {
    return result.is_array() || result.boolean() == true;
  }

  // The bridge repeats the protocol's name where others have the prefix.
  void take_extranonce(const Json& fields, Conversation& /*talk*/) override {
    prefix_ = fields[0].is_null() || fields[0].string() == protocol ? NoncePrefix() : read_prefix(fields[0]);
  }

  // No job is clean: one comes each second, and the bridge still judges earlier ones.
  void take_job(const Json& params, Conversation& talk) override {
    DagJob job;
    job.algorithm = talk.context.settings.algorithm;
    job.set_id(params[0]);
    job.set_bytes(read_header(params), prefix_, talk.context.settings);
    talk.feed.add(std::move(job));
  }

  static Bytes read_header(const Json& params) {
    Bytes header(8 * (hash_words + 1));
    if (!params[1].is_array()) return hex_field(params[1], "the header", header.size());
    if (params[1].size() != hash_words) throw Malformed("the header's hash is not four numbers");
    for (size_t i = 0; i < hash_words; i++) store_le(&header[8 * i], read_word(params[1][i], "a word of the hash"));
    store_le(&header[8 * hash_words], read_word(params[2], "the time"));
    return header;
  }

  // One of 2^63 or more arrives as its digits. A double may have been rounded, and the hash would then be another.
  static u64 read_word(const Json& value, std::string_view name) {
    if (const auto small = value.integer(); small >= 0) return u64(*small);
    if (const auto large = whole_number(value.string().value_or(""), 10)) return *large;
    throw Malformed(fmt::format("{} is not an integer from 0 to 2^64 - 1", name));
  }

  NoncePrefix prefix_;
};

}  // namespace

constinit const DialectInfo karlsen_dialect{"karlsen", open_dialect<Karlsen>};

}  // namespace warpminer
