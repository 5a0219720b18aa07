#include "src/iota/library/last/dcurl.h"

#include "src/iota/library/session.hpp"

using namespace warpminer::iota;

// Programs built from August 2018 to March 2020 pass no argument, so it must never be read.
bool dcurl_init(dcurl_config* /*config*/) { return session::start().any(); }

void dcurl_destroy() { session::end(); }

int8_t* dcurl_entry(int8_t* trytes, int mwm, int threads) { return session::search_buffer(trytes, mwm, threads); }
