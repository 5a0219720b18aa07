#include "algos/stages/table_forms.hpp"

namespace warpminer::stages {

const HostCirculant& whirlpool_t_tables() {
  static const HostCirculant tables(circulant_table(whirlpool::make_sbox(), {1, 1, 3, 1, 5, 8, 9, 5}, 0x11d));
  return tables;
}

Bytes whirlpool_t(ByteView message) {
  return le_bytes(whirlpool::state_after(whirlpool_t_tables(), whirlpool::pad(message)));
}

WhirlpoolForm::WhirlpoolForm(ByteView message, const HostCirculant& tables)
    : HeaderForm(message), start(whirlpool::state_after(tables, ahead(message))) {
  for (size_t value = 0; value < table.size(); value++) table[value] = tables.entry(0, value, 0);
  for (int i = 0; i < whirlpool::rounds; i++) keys[i] = whirlpool::next_key(tables, i == 0 ? start : keys[i - 1], i);
  input[15] = swap_bytes(8 * length);
}

TigerForm::TigerForm(ByteView message) : HeaderForm(message) {
  if (from_header) start = tiger::compress(tiger::host_tables(), start, le_words<u64, 8>(message.data()));
  input[14] = 8 * length;
}

Bytes gost(ByteView message) {
  const Bytes digest = streebog512(Bytes(message.rbegin(), message.rend()));
  return {digest.rbegin(), digest.rend()};
}

}  // namespace warpminer::stages
