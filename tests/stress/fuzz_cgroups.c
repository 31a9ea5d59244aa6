/* The input holds the files that the reader of CPU quotas opens, in turn, with | between them. It
 * must look only where cgroups are, and close what it opens. Its open() is renamed. */

#include "runtime/settings.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const uint8_t *next, *end;

int fuzzed_open(const char *path, __attribute__((unused)) int flags, ...) {
    assert(strcmp(path, "/proc/self/cgroup") == 0 || strstr(path, "/sys/fs/cgroup") == path);
    if (next >= end) return -1;
    const uint8_t *bar = memchr(next, '|', end - next);
    const ssize_t length = (bar ? bar : end) - next;
    const int file = memfd_create("fuzzed", 0);
    const ssize_t written = pwrite(file, next, length, 0);
    assert(written == length && file < 200);
    next += length + (bar != NULL);
    return file;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    next = data;
    end = data + size;
    const int cpus = tsri_cpu_quota("");
    assert(cpus >= 0);
    return 0;
}
