// Whatever a pool sends, the client only ever ends the session in the ways it declares, logs only harmless lines,
// sends only JSON, and gives each share one verdict.
// An input's first line names its reader: an algorithm, perhaps with " -P" for the protocol's dump, or "candidate".
#include <cstdlib>

#include "base/text.hpp"
#include "stratum/client/stratum_client.hpp"
#include "stratum/dialects/ergo.hpp"
#include "stratum/dialects/table.hpp"

namespace warpminer {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

// Any seed but a few is known, so that the fuzzer gets past it.
constexpr Dataset some_dataset{
    .epoch = [](u64 height) { return height < 1 << 24 ? height >> 16 : throw std::invalid_argument("too high"); },
    .height_of = [](const Hash256& seed) { return seed[0] < 0xd0 ? std::optional(u64{seed[0]} << 16) : std::nullopt; },
};

const Algorithm ergo_like{
    .name = "autolykos2", .pool = {.dialects = {"ergo"}, .counts_hashes = true}, .dataset = some_dataset};

const Algorithm algorithms[]{
    ergo_like,
    {.name = "bitcoin"},
    {.name = "cryptonite", .pool = {.dialects = {"cryptonite"}}},
    {.name = "quantus",
     .aliases = {"qpow-poseidon2"},
     .layout =
         {.message_size = 96, .nonce_fields = {{.offset = 64, .size = 32}}, .digest_size = 64, .strict_target = true},
     .pool = {.dialects = {"quantus"}, .counts_hashes = true}},
    {.name = "xelishashv3", .pool = {.dialects = {"xelis"}, .counts_hashes = true}},
    {.name = "plain", .pool = {.dialects = {"plain"}}},
    {.name = "ethash", .pool = {.dialects = {"ethereumstratum"}, .counts_hashes = true}, .dataset = some_dataset},
    {.name = "etchash", .pool = {.dialects = {"ethproxy"}, .counts_hashes = true}, .dataset = some_dataset},
    {.name = "octopus", .pool = {.dialects = {"conflux"}, .counts_hashes = true}, .dataset = some_dataset},
    {.name = "fishhash", .pool = {.dialects = {"ironfish"}, .counts_hashes = true}, .dataset = some_dataset},
    {.name = "karlsenhashv2", .pool = {.dialects = {"karlsen"}}, .dataset = some_dataset},
    {.name = "kawpow",
     .pool = {.dialects = {"kawpow"}, .counts_hashes = true, .needs_height = true},
     .dataset = some_dataset},
};

void converse(std::string_view stream, const Algorithm& algorithm, bool dumps) {
  JobPtr job;
  size_t shares = 0;
  size_t verdicts = 0;
  const PoolSettings settings{.password = Secret("secret"), .algorithm = &algorithm, .protocol_dump = dumps};
  SessionContext context(settings, 0, [&](const SourceEvent& event) {
    if (const auto* news = std::get_if<NewJob>(&event)) job = news->job;
    if (const auto* line = std::get_if<SourceMessage>(&event)) require(line->text == printable(line->text, 20'000));
    verdicts += std::holds_alternative<Verdict>(event) ? 1 : 0;
  });
  try {
    double now = 1000;
    const std::string_view dialect = algorithm.pool.dialects.front();
    StratumClient client(context, {settings.address, dialect}, dialect_named(dialect).open(), now);
    constexpr size_t piece = 61;
    for (; !stream.empty(); stream.remove_prefix(std::min(piece, stream.size()))) {
      client.receive(stream.substr(0, piece), now += 0.5);
      if (job) {
        require(job->first_roll < job->end_roll && job->first_nonce <= job->last_nonce);
        require(job->message(job->end_roll - 1).size() >= job->nonce.offset + job->nonce.size);
        shares++;
        client.submit({job, job->first_roll, job->first_nonce + shares, Digest(32, 0x80)}, now);
        client.report_rate(1e9, now);
      }
      for (; !client.output().empty(); client.sent(client.output().size())) {
        require(Json::parse(client.output()).is_object());
      }
      client.step(now);
    }
  } catch (const SessionEnd& end) {
    require(end.what() == printable(end.what(), 20'000));
  } catch (const Redirect& redirect) {
    require(redirect.address.tls == settings.address.tls && redirect.wait_seconds <= 60);
  }
  require(verdicts == shares);
}

void read_as_ergos_candidate(std::string_view text) {
  try {
    const ergo::Candidate job(Json::parse_exactly(text), {.algorithm = &ergo_like}, false);
    require(job.first_nonce <= job.last_nonce && job.target.probability() > 0 && job.payee == printable(job.payee));
  } catch (const JsonError&) {  // NOLINT(bugprone-empty-catch): these are the declared ways to refuse it
  } catch (const Malformed&) {  // NOLINT(bugprone-empty-catch)
  }
}

}  // namespace
}  // namespace warpminer

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace warpminer;
  const std::string_view input(data, size);
  const std::string_view reader = input.substr(0, input.find('\n'));
  const std::string_view stream = input.substr(std::min(size, reader.size() + 1));
  for (const Algorithm& algorithm : algorithms) {
    if (reader.starts_with(algorithm.name)) converse(stream, algorithm, reader.ends_with(" -P"));
  }
  if (reader == "candidate") read_as_ergos_candidate(stream);
  return 0;
}
