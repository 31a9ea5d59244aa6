/* The input holds the variables' values, with | between them. The settings must come out usable,
 * with at most one line of warning for each variable. The library's getenv(), write() and
 * pthread_once() are renamed. */

#include "runtime/settings.h"

#include <assert.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

static char *unread;
static int warnings_allowed;

char *fuzzed_getenv(__attribute__((unused)) const char *name) {
    warnings_allowed = unread != NULL;
    return strsep(&unread, "|");
}

ssize_t fuzzed_write(__attribute__((unused)) int file, const char *line, size_t length) {
    warnings_allowed--;
    assert(warnings_allowed == 0 && line[length - 1] == '\n');
    for (size_t i = 0; i < length - 1; i++) assert((unsigned char)line[i] >= ' ');
    return (ssize_t)length;
}

int fuzzed_once(__attribute__((unused)) pthread_once_t *once, void (*function)(void)) {
    function();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *values = unread = strndup((const char *)data, size);
    tsri_load_settings();
    assert(tsri_settings.default_threads >= 1 && tsri_settings.default_threads <= MAX_THREADS);
    assert(tsri_settings.isa < ISA_COUNT && tsri_isa_runs_here(tsri_settings.isa));
    free(values);
    return 0;
}
