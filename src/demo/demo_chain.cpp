#include "src/demo/demo_chain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "stratum/bitcoin/stratum_job.hpp"
#include "stratum/dialects/plain.hpp"
#include "stratum/dialects/table.hpp"
#include "stratum/fields.hpp"
#include "stratum/random_bytes.hpp"

namespace warpminer {
namespace {

// The chain stands still at height 1, and is far too hard for a share to be a block.
constexpr std::string_view bits = "1700ffff";

// Version, one empty input, and a script of the height and 8 bytes of extranonce.
const std::string coinbase_head = fmt::format("0100000001{:064}ffffffff0a5108", 0);
// Sequence, one output that is worth nothing and cannot be spent, and lock time.
constexpr std::string_view coinbase_tail = "ffffffff010000000000000000016a00000000";

std::string random_hash() { return to_hex(random_bytes(32)); }

class HeaderChain final : public DemoChain {
 public:
  HeaderChain(const Algorithm& algorithm, HeaderForm form, size_t extranonce_size)
      : algorithm_(algorithm), form_(form), extranonce_{random_bytes(extranonce_size), extranonce_size} {}

  [[nodiscard]] Json subscription() const override {
    return Json::array({Json::array(), to_hex(extranonce_.prefix), extranonce_.counter_size});
  }

  [[nodiscard]] Issue issue(std::string_view id, bool clean) const override {
    const Json params = notify(id, clean);
    const auto job = std::make_shared<StratumJob>(read_notify(params, algorithm_, form_));
    job->set_extranonce(extranonce_);
    return {params, job};
  }

  [[nodiscard]] Claim read_share(const Json& params, const Job& job) const override {
    const Bytes extranonce2 = hex_field(params[2], "extranonce2", extranonce_.counter_size);
    const u64 time = hex_number_field(params[3], "the time", form_ == HeaderForm::cryptonite ? 8 : 4);
    if (time != time_) throw Malformed("ntime out of range");
    u64 roll = 0;
    for (size_t i = 0; i < extranonce2.size(); i++) roll |= u64{extranonce2[i]} << 8 * i;
    return {job.message(roll), hex_number_field(params[4], "the nonce", job.nonce.size)};
  }

 private:
  [[nodiscard]] Json notify(std::string_view id, bool clean) const {
    if (form_ == HeaderForm::cryptonite) {
      return Json::array({id, parent_, random_hash(), random_hash(), 1, "0001", fmt::format("{:016x}", time_), clean});
    }
    return Json::array({id, parent_, coinbase_head, coinbase_tail, Json::array({random_hash(), random_hash()}),
                        "20000000", bits, fmt::format("{:08x}", time_), clean});
  }

  const Algorithm& algorithm_;
  const HeaderForm form_;
  const Extranonce extranonce_;
  const std::string parent_ = random_hash();  // some hashes take their order from it
  const u64 time_ = u64(std::time(nullptr));
};

// Its jobs are the known answer with other first bytes. So a dataset is as large as on the coin's network.
class PlainChain final : public DemoChain {
 public:
  explicit PlainChain(const Algorithm& algorithm) : algorithm_(algorithm) {}

  [[nodiscard]] Json subscription() const override { return Json::array(); }

  [[nodiscard]] Issue issue(std::string_view id, bool clean) const override {
    const KnownAnswer& known = algorithm_.known_answer;
    Bytes message = algorithm_.layout.parse(known.input);
    std::ranges::copy(random_bytes(16), message.begin());
    const Json params = Json::array({id, to_hex(message), known.height, clean});
    return {params, std::make_shared<PlainJob>(read_plain_job(params, algorithm_))};
  }

  [[nodiscard]] Claim read_share(const Json& params, const Job& job) const override {
    return {job.message(hex_number_field(params[2], "the roll", 4)), hex_number_field(params[3], "the nonce", 8),
            hex_field(params[4], "the proof")};
  }

 private:
  const Algorithm& algorithm_;
};

}  // namespace

std::string_view demo_dialect(const Algorithm& algorithm) {
  for (const DialectInfo* dialect : {&bitcoin_dialect, &cryptonite_dialect}) {
    if (std::ranges::count(algorithm.pool.dialects, dialect->name) != 0) return dialect->name;
  }
  return plain_dialect.name;
}

std::unique_ptr<DemoChain> make_demo_chain(const Algorithm& algorithm) {
  const std::string_view dialect = demo_dialect(algorithm);
  if (dialect == bitcoin_dialect.name) return std::make_unique<HeaderChain>(algorithm, HeaderForm::bitcoin, 4);
  if (dialect == cryptonite_dialect.name) return std::make_unique<HeaderChain>(algorithm, HeaderForm::cryptonite, 2);
  return std::make_unique<PlainChain>(algorithm);
}

}  // namespace warpminer
