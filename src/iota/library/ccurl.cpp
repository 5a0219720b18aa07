#include "src/iota/library/ccurl.h"

#include <cstring>

#include "algos/curl/absorb.hpp"
#include "src/iota/library/session.hpp"
#include "src/iota/transaction.hpp"

using namespace warpminer;
using namespace warpminer::iota;

namespace {

bool is_transaction(const char* text) {
  return text != nullptr && is_trytes({text, strnlen(text, transaction_trytes + 1)}, transaction_trytes);
}

}  // namespace

int ccurl_pow_init() { return int(session::start().gpus == 0); }

char* ccurl_pow(char* trytes, int mwm) {
  if (!is_transaction(trytes)) return nullptr;
  return session::or_nothing(
      [&] { return session::for_caller(session::search(trytes, mwm, 0, session::Start::if_needed)); });
}

void ccurl_pow_interrupt() { session::interrupt(); }

void ccurl_pow_finalize() { session::end(); }

char* ccurl_digest_transaction(char* trytes) {
  if (!is_transaction(trytes)) return nullptr;
  return session::or_nothing(
      [&] { return session::for_caller(text_of(curl::squeeze(curl::absorb_trytes(bytes_of(trytes))))); });
}

void ccurl_pow_set_loop_count(size_t /*count*/) {}

void ccurl_pow_set_offset(size_t /*offset*/) {}
