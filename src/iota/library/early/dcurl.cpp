#include "src/iota/library/early/dcurl.h"

#include "src/iota/library/session.hpp"

using namespace warpminer::iota;

int dcurl_init(int max_cpu_tasks, int max_gpu_tasks) {
  if (max_cpu_tasks < 0 || max_gpu_tasks < 0) return 0;
  return int(session::start({.cpu = max_cpu_tasks > 0, .gpus = max_gpu_tasks > 0}).any());
}

void dcurl_destroy() { session::end(); }

int8_t* dcurl_entry(int8_t* trytes, int mwm) { return session::search_buffer(trytes, mwm, 0); }
