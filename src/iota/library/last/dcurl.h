/* IOTA's proof of work on every GPU and the CPU, with the last interface of dcurl. Any thread may call any function. */
#ifndef DCURL_H_
#define DCURL_H_

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct {
  char* broker_host; /* not used */
} dcurl_config;

/* Starts the devices, unless they run already. False if none started. `config` is not read, and may be NULL. */
bool dcurl_init(dcurl_config* config);

/* Releases the devices. Searches that are still running return NULL. */
void dcurl_destroy(void);

/* Finds a nonce with which the transaction's hash ends in `mwm` zero trits, from 0 to 243.
 *
 * `trytes` is 2673 characters of 9 and A to Z, and need not end in NUL. The result is a copy with only the last 27
 * changed and a NUL added, which the caller releases with free(). `threads` limits the CPU threads of this search; 0
 * means all. NULL if an argument is wrong, the library is not initialised, or the search was interrupted. */
int8_t* dcurl_entry(int8_t* trytes, int mwm, int threads);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
