// A stage's form: its hash cut to the two messages of a chain, the header and the buffer.
//
// A form is made on the host, from a header or from any 64 bytes, and does there whatever no nonce changes. It is then
// called with its tables and the rest of the message, and gives the digest. Both messages take the same code.
#pragma once

#include "algos/primitives/message.hpp"
#include "algos/primitives/rotations.hpp"
#include "algos/primitives/word_arrays.hpp"

namespace warpminer::stages {

// The buffer, in little-endian words.
template <class W>
using Words = std::array<W, 16>;

// What the host has not hashed of a message, then the first byte of the padding, then zeros.
template <class W>
using Input = std::array<W, 22>;

struct NoTables {};

// For a stage that never comes first. Only the first 16 words of its input count.
struct BufferForm {
  static constexpr bool takes_header = false;

  explicit BufferForm(ByteView /*message*/) {}
};

// The host hashes a header's first `bytes_ahead` bytes.
template <u32 bytes_ahead, u8 marker>
struct HeaderForm {
  static constexpr bool takes_header = true;
  static constexpr u32 nonce_word = (76 - bytes_ahead) / 4;

  u32 length;
  bool from_header;
  Input<u32> input{};  // a searcher puts in the nonce, or the buffer

  explicit HeaderForm(ByteView message) : length(u32(message.size())), from_header(length == 80) {
    input = le_words<u32, 22>(padded(message.subspan(ahead(message).size()), marker, {}, sizeof input).data());
  }

  [[nodiscard]] ByteView ahead(ByteView message) const { return message.first(from_header ? bytes_ahead : 0); }
};

template <class Form, class W>
WARPMINER_INLINE Input<W> input_with_nonce(const Form& form, W nonce) {
  Input<W> input = splat_each<W>(form.input);
  input[Form::nonce_word] = nonce;
  return input;
}

template <class Form, class W>
WARPMINER_INLINE Input<W> input_with_buffer([[maybe_unused]] const Form& form, const Words<W>& buffer) {
  if constexpr (Form::takes_header) {
    return join_words(buffer, splat_each<W>(first_words<6, 16>(form.input)));
  } else {
    return join_words(buffer, std::array<W, 6>{});
  }
}

// Between little-endian and big-endian words of 32 bits.
template <class W, size_t size>
WARPMINER_INLINE std::array<W, size> swap_each(std::array<W, size> words) {
  WARPMINER_UNROLL
  for (size_t i = 0; i < size; i++) words[i] = swap_bytes(words[i]);
  return words;
}

// The same for words of 64 bits, given as their halves.
template <class W, size_t size>
WARPMINER_INLINE std::array<W, size> swap_each_pair(const std::array<W, size>& words) {
  std::array<W, size> swapped{};
  WARPMINER_UNROLL
  for (size_t i = 0; i < size; i++) swapped[i] = swap_bytes(words[i ^ 1]);
  return swapped;
}

// The message bits up to the end of the block at byte `at`, or 0 if it holds none.
inline u64 block_counter(ByteView message, size_t at, size_t block_size) {
  return at < message.size() ? 8 * (message.size() < at + block_size ? message.size() : at + block_size) : 0;
}

}  // namespace warpminer::stages
