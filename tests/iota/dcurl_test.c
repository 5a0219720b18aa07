/* Calls the library as a C program does, and checks the results with a Curl-P of its own. EARLY is 1 for dcurl's early
 * interface. Under AddressSanitizer, anything that the cycles of init and destroy leak is reported at the end. */
#include <ccurl.h>
#include <dcurl.h>
#include <dirent.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { length = 2673, nonce_offset = 2646, weight = 8, endless_weight = 81, callers = 32, skipped = 77 };

#define CHECK(claim) ((claim) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #claim), abort()))

#if EARLY
static int init(void) { return dcurl_init(2, 1); }
static char* entry(char* trytes, int mwm) { return (char*)dcurl_entry((int8_t*)trytes, mwm); }
#else
static int init(void) { return dcurl_init(NULL); }
static char* entry(char* trytes, int mwm) { return (char*)dcurl_entry((int8_t*)trytes, mwm, mwm % 2); }
#endif

static const char alphabet[] = "NOPQRSTUVWXYZ9ABCDEFGHIJKLM"; /* from -13 to 13 */

typedef struct {
  char trytes[length + 1];
} Transaction;

static Transaction random_transaction(unsigned seed) {
  Transaction transaction = {{0}};
  for (int i = 0; i < length; i++) transaction.trytes[i] = alphabet[rand_r(&seed) % 27];
  return transaction;
}

static void hash(const char* trytes, signed char state[729]) {
  static const signed char box[] = {1, 0, -1, 1, -1, 0, -1, 1, 0};
  memset(state, 0, 729);
  for (int block = 0; block < length; block += 81) {
    for (int i = 0; i < 81; i++) {
      int digits = (int)(strchr(alphabet, trytes[block + i]) - alphabet);
      for (int k = 0; k < 3; k++, digits /= 3) state[3 * i + k] = (signed char)(digits % 3 - 1);
    }
    for (int round = 0; round < 81; round++) {
      signed char old[729];
      memcpy(old, state, sizeof old);
      for (int i = 0; i < 729; i++) state[i] = box[4 + old[364 * i % 729] + 3 * old[364 * (i + 1) % 729]];
    }
  }
}

static void check_and_free(char* result, const char* input, int mwm) {
  signed char state[729];
  CHECK(result != NULL && strlen(result) == length && memcmp(result, input, nonce_offset) == 0);
  hash(result, state);
  for (int i = 243 - mwm; i < 243; i++) CHECK(state[i] == 0);
  free(result);
}

static void* search_once(void* seed) {
  const int mwm = weight + (int)((size_t)seed % 2);
  Transaction transaction = random_transaction((unsigned)(size_t)seed);
  check_and_free(entry(transaction.trytes, mwm), transaction.trytes, mwm);
  return NULL;
}

static int count_entries(const char* folder) {
  int count = 0;
  DIR* entries = opendir(folder);
  while (readdir(entries) != NULL) count++;
  closedir(entries);
  return count;
}

static void cycles_leave_nothing(void) {
  Transaction transaction = random_transaction(1);
  int threads = 0;
  int files = 0;
  for (size_t cycle = 0; cycle < 4; cycle++) {
    CHECK(entry(transaction.trytes, weight) == NULL);
    CHECK(init() && init());
    search_once((void*)cycle);
    dcurl_destroy();
    dcurl_destroy();
    /* CUDA and the sanitizers keep what they start in the first cycle. A thread stays listed for a moment after it has
     * been joined. */
    if (cycle == 0) {
      threads = count_entries("/proc/self/task");
      files = count_entries("/proc/self/fd");
    }
    for (int waits = 0; count_entries("/proc/self/task") > threads; usleep(10000)) CHECK(++waits < 3000);
    CHECK(count_entries("/proc/self/fd") == files);
  }
}

static void input_needs_no_nul_and_is_kept(void) {
  const Transaction transaction = random_transaction(2);
  char* exact = memcpy(malloc(length), transaction.trytes, length);
  check_and_free(entry(exact, weight), transaction.trytes, weight);
  check_and_free(entry(exact, 0), transaction.trytes, 0);
  CHECK(memcmp(exact, transaction.trytes, length) == 0);
  free(exact);
}

static void bad_arguments_give_null(void) {
  Transaction transaction = random_transaction(3);
  char* const trytes = transaction.trytes;
  char too_long[length + 2] = {0};
  memset(too_long, '9', length + 1);
  CHECK(entry(trytes, -1) == NULL && entry(trytes, 244) == NULL && ccurl_pow(trytes, 244) == NULL);
  CHECK(ccurl_pow(too_long, 1) == NULL && ccurl_digest_transaction(too_long) == NULL);

  trytes[7] = 'a';
  char* const wrong[] = {NULL, "", "ABC", trytes};
  for (int i = 0; i < 4; i++) {
    CHECK(entry(wrong[i], 1) == NULL && ccurl_pow(wrong[i], 1) == NULL && ccurl_digest_transaction(wrong[i]) == NULL);
  }
#if EARLY
  CHECK(dcurl_init(-1, 1) == 0 && dcurl_init(1, -1) == 0);
#endif
}

static void many_threads_call_at_once(void) {
  pthread_t threads[callers];
  for (size_t i = 0; i < callers; i++) CHECK(pthread_create(&threads[i], NULL, search_once, (void*)i) == 0);
  for (size_t i = 0; i < callers; i++) pthread_join(threads[i], NULL);
}

static void* search_endlessly(void* ended) {
  Transaction transaction = random_transaction(4);
  CHECK(ccurl_pow(transaction.trytes, endless_weight) == NULL);
  *(atomic_int*)ended = 1;
  return NULL;
}

static void ends_a_search(void (*stop)(void)) {
  atomic_int ended = 0;
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, search_endlessly, &ended) == 0);
  while (!ended) {
    usleep(20000);
    stop();
  }
  pthread_join(thread, NULL);
}

static void ccurl_starts_by_itself(void) {
  Transaction transaction = random_transaction(5);
  ccurl_pow_set_loop_count(32);
  ccurl_pow_set_offset(1);
  check_and_free(ccurl_pow(transaction.trytes, weight), transaction.trytes, weight);

  signed char state[729];
  hash(transaction.trytes, state);
  char* digest = ccurl_digest_transaction(transaction.trytes);
  CHECK(strlen(digest) == 81);
  for (int i = 0; i < 81; i++)
    CHECK(digest[i] == alphabet[13 + state[3 * i] + 3 * state[3 * i + 1] + 9 * state[3 * i + 2]]);
  free(digest);
}

static void a_forked_child_has_no_session(void) {
  Transaction transaction = random_transaction(6);
  const pid_t child = fork();
  if (child == 0) _exit(entry(transaction.trytes, weight) != NULL);
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

/* This runs after the library's own handler, as another thread's call might. */
static void nothing_starts_during_exit(void) {
  Transaction transaction = random_transaction(7);
  CHECK(ccurl_pow(transaction.trytes, weight) == NULL && !init());
}

int main(int argc, char** argv) {
  atexit(nothing_starts_during_exit);
  setenv("DCURL_NUM_CPU", "2", 1);
  const int needs_gpu = argc > 1 && strcmp(argv[1], "--gpu") == 0;
  if (needs_gpu && ccurl_pow_init() != 0) {
    CHECK(getenv("WARPMINER_REQUIRE_GPU") == NULL);
    return skipped;
  }
  ccurl_pow_finalize();
  cycles_leave_nothing();

  CHECK(init());
  input_needs_no_nul_and_is_kept();
  bad_arguments_give_null();
  many_threads_call_at_once();
  a_forked_child_has_no_session();

  ends_a_search(ccurl_pow_interrupt);
  ccurl_starts_by_itself();
  ends_a_search(ccurl_pow_finalize);
  ccurl_starts_by_itself();
  if (needs_gpu) CHECK(ccurl_pow_init() == 0);

  /* Many programs end like this, with the library still running. */
  return 0;
}
