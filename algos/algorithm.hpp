// A plugin's descriptor: all that the rest of the program knows of an algorithm.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "algos/dataset.hpp"
#include "algos/searcher.hpp"
#include "algos/work.hpp"

namespace warpminer {

// How messages are typed in and digests are printed, and how a nonce is written into a message.
struct Notation {
  Bytes (*parse)(std::string_view text);  // throws std::invalid_argument, with the cause
  std::string (*format)(ByteView digest);
  void (*write_nonce)(std::span<u8> field, u64 nonce);

  // Undoes `format`. That keeps the bytes in their order or reverses them, so it is its own inverse.
  [[nodiscard]] Digest parse_digest(std::string_view text) const { return parse(format(parse(text))); }
};
extern const Notation hex_notation;            // little-endian nonces
extern const Notation high_byte_first_digest;  // the same, for a coin that writes a digest as the number that it is
extern const Notation big_endian_notation;     // nonces too have their high byte first

enum class GoalKind : u8 { target, weight };

// The hardest goal of a kind, among those that searchers apply exactly, that a hash meets with at least this chance.
Goal goal_with_probability(GoalKind kind, double chance);

struct Layout {
  size_t message_size = 0;               // 0: any size that holds the nonce
  std::vector<NonceField> nonce_fields;  // those that the searchers take, the usual one first
  bool nonce_from_end = false;           // offsets count back from the message's end
  bool nonce_apart = false;              // the nonce ends the message, and is not typed with it
  const Notation* notation = &hex_notation;
  GoalKind goal = GoalKind::target;
  size_t digest_size = 32;      // and so a target's
  bool strict_target = false;   // a digest must be less than the target as it is written
  bool nonce_optional = false;  // the nonce ends the message, and a search's input may stop before it

  // Throws std::invalid_argument, with the cause, unless `text` is a message of this layout.
  [[nodiscard]] Bytes parse(std::string_view text) const;

  // The same for a message whose nonce a search will replace.
  [[nodiscard]] Bytes parse_for_search(std::string_view text) const;

  // From hex, as the coin writes a target. Throws std::invalid_argument, with the cause.
  [[nodiscard]] Target parse_target(std::string_view text) const;

  // nonce_fields as they lie in a message of this size.
  [[nodiscard]] std::vector<NonceField> nonce_fields_in(size_t size) const;
};

// The 80-byte block header, with the nonce in its last four bytes.
Layout bitcoin_header();

// The hashes of Bitcoin's merkle tree, which most coins kept.
Hash256 single_sha256(ByteView data);
Hash256 double_sha256(ByteView data);
Hash256 bitcoin_merkle_step(const Hash256& left, const Hash256& right);

// How a pool's job becomes a message and a target.
struct PoolRules {
  std::vector<std::string_view> dialects{"bitcoin"};  // in the order of trial; none if no pool mines it
  u32 difficulty_scale = 1;
  u32 larger_scale = 0;        // that some servers use instead, and on which the usual shares earn too little
  bool counts_hashes = false;  // a difficulty is the hashes that a share takes, and has no scale
  bool needs_height = false;   // a job without one cannot be mined
  bool plain_getwork = false;  // getwork's data of 80 bytes is the header itself, with no words swapped
  Hash256 (*coinbase_hash)(ByteView coinbase) = double_sha256;
  Hash256 (*merkle_step)(const Hash256& left, const Hash256& right) = bitcoin_merkle_step;

  // The target of difficulty 1.
  [[nodiscard]] Target unit() const {
    return counts_hashes ? Target::largest() : Target::bitcoin_unit(difficulty_scale);
  }
};

// A message whose digest is small, so that a search around its nonce finds that nonce alone.
struct KnownAnswer {
  std::string_view source;
  std::string_view input;  // in the layout's notation
  std::string_view digest;
  u64 nonce = 0;  // the value in the input's usual nonce field
  u64 height = 0;
  std::string_view proof;  // in hex
};

// The steps that one message takes, whatever its nonce.
struct StageOrder {
  std::string text;  // for the log
  double cost = 1;   // roughly, as a multiple of the usual message's
};

// For a hash whose steps the message chooses.
struct StageOrders {
  std::function<StageOrder(ByteView message)> of;
  Bytes usual_message;  // with which rates are measured
};

struct Listing;

struct Algorithm {
  std::string_view name;
  std::vector<std::string_view> aliases;
  std::string_view description;  // the function, in a few words
  std::string_view used_by;
  Layout layout = bitcoin_header();
  PoolRules pool;
  std::function<Digest(ByteView message)> reference;  // plain scalar code, which verifies every candidate
  std::optional<Dataset> dataset;                     // its `verify` takes the place of `reference`
  std::optional<StageOrders> orders;
  bool has_many_paths = false;  // the known answer runs only a part of its code, so a self-test also scans
  KnownAnswer known_answer;
  const Listing* listing = nullptr;  // for one that has no row in catalogue.cpp
  std::function<std::unique_ptr<Searcher>(InstructionSet)> cpu;
  std::function<std::unique_ptr<Searcher>(const CudaSetup&)> cuda;  // null in a build without CUDA
  bool compiles_kernels = false;  // as it mines. The driver must keep none, so its workers run nothing else
  double tuning_seconds = 0;      // that a card may spend on trials of its variants, if that is over a second

  // For kernels whose lazy arithmetic spoils a rare digest: whether a sound card so takes this nonce for a hit.
  bool (*is_false_hit)(const Work& work, u64 nonce) = nullptr;

  [[nodiscard]] double cost_of(const Work& work) const { return orders ? orders->of(work.message).cost : 1; }

  // The reference digest of the work's message with this nonce in place.
  [[nodiscard]] Digest hash(const Work& work, u64 nonce) const;

  // The same for any algorithm, given the cache of the work's epoch if it has a dataset.
  [[nodiscard]] Hit evaluate(const Work& work, u64 nonce, ByteView cache) const;
};

// For a descriptor's `cuda` field, as the factory exists only in a build with nvcc.
#if WARPMINER_CUDA
#define WARPMINER_IF_CUDA(factory) factory
#else
#define WARPMINER_IF_CUDA(factory) nullptr
#endif

}  // namespace warpminer
