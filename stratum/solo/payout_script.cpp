#include "stratum/solo/payout_script.hpp"

#include <algorithm>
#include <stdexcept>

#include "algos/algorithm.hpp"
#include "base/text.hpp"

namespace warpminer {
namespace {

// A version of one or two bytes, a hash of 20, and a checksum of 4.
std::optional<Bytes> hash_in_base58(std::string_view text) {
  std::array<u8, 26> bytes{};
  for (const char digit : text) {
    size_t carry = base58_digits.find(digit);
    if (carry == npos) return std::nullopt;
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte) {
      carry += size_t{58} * *byte;
      *byte = u8(carry);
      carry >>= 8;
    }
    if (carry != 0) return std::nullopt;
  }
  const ByteView payload = ByteView(bytes).first(22).subspan(bytes[0] == 0 ? 1 : 0);
  if (!std::equal(bytes.begin() + 22, bytes.end(), double_sha256(payload).begin())) return std::nullopt;
  return Bytes(payload.end() - 20, payload.end());
}

// The witness program (BIP 173 and 350).
std::optional<Bytes> hash_in_bech32(const std::string& text) {
  constexpr std::string_view digits = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
  constexpr size_t checksum_digits = 6;
  const size_t separator = text.rfind('1');
  if (separator == npos) return std::nullopt;

  u32 checksum = 1;
  const auto absorb = [&](u32 value) {
    constexpr std::array<u32, 5> generator{0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3};
    const u32 top = checksum >> 25;
    checksum = (checksum & 0x1ffffff) << 5 ^ value;
    for (size_t i = 0; i < generator.size(); i++) checksum ^= (top >> i & 1) * generator[i];
  };
  for (const u8 letter : text.substr(0, separator)) absorb(letter >> 5);
  absorb(0);
  for (const u8 letter : text.substr(0, separator)) absorb(letter & 31);

  Bytes program;
  u32 bits = 0;
  int count = 0;
  for (size_t at = separator + 1; at < text.size(); at++) {
    const size_t digit = digits.find(text[at]);
    if (digit == npos) return std::nullopt;
    absorb(u32(digit));
    if (at == separator + 1 || at + checksum_digits >= text.size()) continue;  // the version, and the checksum
    bits = bits << 5 | u32(digit);
    if ((count += 5) >= 8) program.push_back(u8(bits >> (count -= 8)));
  }
  if (checksum != 1 && checksum != 0x2bc830a3) return std::nullopt;
  return program;
}

// For nodes too old to return the script. An address's version does not tell its kind: 58 is a script on Litecoin's
// test network, and a key on Qtum.
Bytes script_from_kind(const std::optional<Bytes>& hash, std::optional<bool> is_script) {
  if (!hash || !is_script) {
    throw std::invalid_argument(
        "the node tells neither its script nor its kind, which it does only for an address of its own wallet; so take "
        "one from its getnewaddress, or update the node");
  }
  Bytes script = *is_script ? Bytes{0xa9, 0x14} : Bytes{0x76, 0xa9, 0x14};
  append(script, *hash);
  append(script, *is_script ? Bytes{0x87} : Bytes{0x88, 0xac});
  return script;
}

}  // namespace

Bytes payout_script(std::string_view address, const Json& validation) {
  if (validation["isvalid"].boolean() != true) throw std::invalid_argument("the node says that it is not valid");
  std::optional<Bytes> hash = hash_in_base58(address);
  if (!validation.contains("scriptPubKey")) return script_from_kind(hash, validation["isscript"].boolean());

  std::optional<Bytes> script = from_hex(validation["scriptPubKey"].string().value_or(""));
  // Anyone could spend an output with an empty script.
  if (!script || script->empty()) throw std::invalid_argument("it has no script, as with an MWEB address");
  if (!hash) hash = hash_in_bech32(lower_case(address));
  if (hash && std::ranges::search(*script, *hash).empty()) {
    throw std::invalid_argument("the node gives the script of another address, and so cannot be trusted");
  }
  return std::move(*script);
}

}  // namespace warpminer
