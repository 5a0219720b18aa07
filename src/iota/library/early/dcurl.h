/* IOTA's proof of work on every GPU and the CPU, with the interface that dcurl had until August 2018. Any thread may
 * call any function. */
#ifndef DCURL_H_
#define DCURL_H_

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Starts the devices, unless they run already. A kind whose argument is 0 is not used; otherwise any number of searches
 * share it. Returns 1, or 0 if an argument is negative or no device started. */
int dcurl_init(int max_cpu_tasks, int max_gpu_tasks);

/* Releases the devices. Searches that are still running return NULL. */
void dcurl_destroy(void);

/* Finds a nonce with which the transaction's hash ends in `mwm` zero trits, from 0 to 243.
 *
 * `trytes` is 2673 characters of 9 and A to Z, and need not end in NUL. The result is a copy with only the last 27
 * changed and a NUL added, which the caller releases with free(). NULL if an argument is wrong, the library is not
 * initialised, or the search was interrupted. */
int8_t* dcurl_entry(int8_t* trytes, int mwm);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
