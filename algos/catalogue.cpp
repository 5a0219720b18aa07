#include "algos/catalogue.hpp"

#include <algorithm>
#include <array>

namespace warpminer {
namespace {

using enum Mined;

struct Lack {
  std::string_view names;  // between spaces
  std::string_view reason;
};

constexpr Lack lacks[]{
    {" equi equihash ", "Equihash 200,9 has been mined by ASICs since 2018"},
    {" sia blake2b ", "BLAKE2b-256 is mined by ASICs"},
    {" decred ", "Decred has moved to BLAKE3"},
    {" cryptonight cryptolight cryptonight-light cryptonight-lite monero graft stellite ",
     "it is CryptoNight as of 2018, and pools offer only later variants"},
    {" vanilla ", "it is blakecoin's hash with another coinbase hash, and no pool offers it"},
    {" blake2s fugue256 scrypt-jane wildkeccak ", "it is a function of its own, and no pool offers it"},
    {" bastion heavy mjollnir ", "it is a chain with HEFTY1, and no pool offers it"},
    {" zr5 ziftr ", "it is a chain with header rules of its own, and no pool offers it"},
    {" lbry ", "it has a header of 112 bytes, and is mined by ASICs"},
    {" x25x ", "it needs three hashes that no other chain has, and only one pool offers it"},
    {" x16rt-veil ", "its hash is x16rt, but Veil's pools send another kind of job"},
    {" neoscrypt-xaya ", "its hash is neoscrypt, but Xaya's pools send another kind of job"},
    {" karlsenhash ", "it is Karlsen's first hash, which karlsenhashv2 has replaced"},
    {" m7m ", "it is Magi's hash, another function than Cryptonite's m7"},
    {" lyra2h lyra2z330 abelian alephium blake3 ethashb3 mtp mtp-tcr nexapow progpow progpow-veil progpow-veriblock"
     " sha256ton sha3x tensority xelishash xelishashv2 zil ",
     ""},
};

}  // namespace

std::string_view name_of(Mined mined) {
  return std::array{"on GPUs", "GPUs and ASICs", "hardly", "by ASICs", "not at all"}.at(size_t(mined));
}

std::string_view heading_of(Mined mined) {
  return std::array{"Mined on GPUs", "Mined on GPUs and by ASICs", "Hardly mined", "Mined by ASICs", "Not mined"}.at(
      size_t(mined));
}

double Listing::rough_rate(double clocks_per_second, double bytes_per_second) const {
  const double computed = clocks_per_second / clocks;
  return bytes > 0 ? std::min(computed, bytes_per_second / bytes) : computed;
}

std::span<const Listing> catalogue() {
  static const Listing all[]{
      {"allium", hardly, {"garlicoin", "grlc"}, "0.5 GB", 2000},
      {"autolykos2", gpus, {"ergo", "erg"}, "7.8 GB", 110, 3000},
      {"blake", asics, {}, "", 13},
      {"blakecoin", asics, {"blc"}, "", 7},
      {"bmw", no_more, {}, "", 12},
      {"bmw512", hardly, {"digitalnote", "xdn"}, "", 30},
      {"curl", no_more, {}, "", 77},
      {"curl-chrysalis", no_more, {}, "", 77},
      {"etchash", gpus_and_asics, {"ethereumclassic"}, "4.5 GB", 400, 8192},
      {"ethash", gpus_and_asics, {"ethereumpow", "ethw", "octa"}, "7.8 GB", 400, 8192},
      {"evrprogpow", gpus, {"evrmore", "evr"}, "4.5 GB", 1400, 16384},
      {"firopow", gpus, {}, "6.7 GB", 1400, 16384},
      {"fishhash", gpus, {"iron"}, "4.6 GB", 150, 12288},
      {"gostcoin", hardly, {"gst"}, "", 700},
      {"gostd", hardly, {}, "", 700},
      {"karlsenhashv2", gpus, {"karlsen", "kls"}, "4.6 GB", 150, 12288},
      {"kawpow", gpus, {"ravencoin", "rvn", "neurai", "xna", "neoxa", "quai"}, "6.0 GB", 1400, 16384},
      {"keccak", hardly, {"maxcoin"}, "", 47},
      {"keccakc", hardly, {}, "", 47},
      {"lyra2", hardly, {}, "0.5 GB", 1000},
      {"lyra2v2", asics, {"monacoin", "mona"}, "", 700},
      {"lyra2v3", hardly, {}, "", 630},
      {"lyra2z", hardly, {}, "", 3700},
      {"m7", hardly, {"cryptonite", "xcn"}, "", 570},
      {"meowpow", gpus, {"meowcoin", "mewc"}, "10.4 GB", 900, 16384},
      {"meraki", gpus, {"telestai", "tls"}, "1.4 GB", 600, 8192},
      {"neoscrypt", gpus, {"feathercoin", "ftc", "phoenixcoin", "gobyte"}, "any", 25000, 131072},
      {"octopus", gpus, {"conflux", "cfx"}, "9.0 GB", 550, 8192},
      {"progpowz", gpus, {"zano"}, "2.1 GB", 1400, 16384},
      {"quantus", gpus, {}, "", 260},
      {"scrypt", asics, {"litecoin", "ltc", "dogecoin", "doge"}, "any", 26000, 262144},
      {"sha256csm", hardly, {}, "", 30},
      {"sha256d", asics, {"btc"}, "", 30},
      {"sha256q", no_more, {}, "", 62},
      {"sha256t", no_more, {}, "", 46},
      {"sha3d", hardly, {}, "", 95},
      {"sha3t", hardly, {}, "", 140},
      {"sha512256d", gpus_and_asics, {"radiant", "rxd"}, "", 97},
      {"verthash", gpus, {"vertcoin", "vtc"}, "1.5 GB", 5000, 380000},
      {"xelishashv3", gpus, {"xel"}, "any", 1e6, 7e7},
  };
  return all;
}

const Listing& listing_of(const Algorithm& algorithm) {
  static const Listing none;
  if (algorithm.listing != nullptr) return *algorithm.listing;
  const auto found = std::ranges::find(catalogue(), algorithm.name, &Listing::algorithm);
  return found != catalogue().end() ? *found : none;
}

const Algorithm* algorithm_of_coin(std::string_view coin, std::span<const Algorithm* const> among) {
  const auto found = std::ranges::find_if(
      among, [&](const Algorithm* algorithm) { return std::ranges::count(listing_of(*algorithm).coins, coin) != 0; });
  return found != among.end() ? *found : nullptr;
}

std::optional<std::string_view> why_lacking(std::string_view name) {
  if (name.find(' ') != std::string_view::npos) return std::nullopt;
  const std::string word = ' ' + std::string(name) + ' ';
  for (const Lack& lack : lacks) {
    if (lack.names.find(word) != std::string_view::npos) return lack.reason;
  }
  return std::nullopt;
}

}  // namespace warpminer
