#include <ccurl.h>
#include <dcurl.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  int8_t trytes[2673];
  memset(trytes, '9', sizeof trytes);
  if (!dcurl_init(NULL)) return 1;
  int8_t* result = dcurl_entry(trytes, 5, 1);
  const int failed = result == NULL;
  free(result);
  dcurl_destroy();
  return failed;
}
