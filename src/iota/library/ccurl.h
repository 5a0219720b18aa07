/* IOTA's proof of work on every GPU and the CPU, with the interface of cCurl. Any thread may call any function.
 *
 * A transaction is a string of 2673 characters, 9 and A to Z. Results are strings that the caller releases with free(),
 * or NULL for a wrong argument. */
#ifndef CCURL_H_
#define CCURL_H_

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Starts the devices, unless they run already. Returns 0 if a GPU is ready, and 1 if only the CPU will search. */
int ccurl_pow_init(void);

/* The transaction with a nonce with which its hash ends in `mwm` zero trits, or NULL if the search was interrupted.
 * It starts the devices if need be. */
char* ccurl_pow(char* trytes, int mwm);

/* Ends the searches that are running. */
void ccurl_pow_interrupt(void);

/* Ends them too, and releases the devices. */
void ccurl_pow_finalize(void);

/* The transaction's hash, in 81 trytes. */
char* ccurl_digest_transaction(char* trytes);

/* These do nothing: batches are sized, and nonces shared out, by the library. */
void ccurl_pow_set_loop_count(size_t count);
void ccurl_pow_set_offset(size_t offset);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
