#include "long_vector.h"

#include <sys/mman.h>
#include <unistd.h>

enum { PIECE = 2 << 20 };

int64_t place_of_mark(int mark) {
    if (mark < MARKS - 3) return (INT64_C(1) << 28) * mark - (mark > 0);
    return mark == MARKS - 1 ? LONG_LENGTH - 1 : (INT64_C(1) << 31) + 40 * (mark - (MARKS - 3));
}

float *map_long_vector(void) {
    const int64_t bytes = (LONG_LENGTH * (int64_t)sizeof(float) / PIECE + 1) * PIECE;
    const int64_t page = sysconf(_SC_PAGESIZE);
    const int access = PROT_READ | PROT_WRITE, file = memfd_create("zeros", MFD_CLOEXEC);
    char *start = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (file < 0 || ftruncate(file, PIECE) != 0 || start == MAP_FAILED) return NULL;
    for (char *at = start; at < start + bytes; at += PIECE)
        if (mmap(at, PIECE, access, MAP_SHARED | MAP_FIXED | MAP_POPULATE, file, 0) != at)
            return NULL;
    close(file);
    for (int mark = 0; mark < MARKS; mark++) {
        char *at = start + place_of_mark(mark) * (int64_t)sizeof(float) / page * page;
        if (mmap(at, page, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != at)
            return NULL;
    }
    return (float *)start;
}
