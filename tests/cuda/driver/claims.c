/* Bytes of which a kernel changes one half. A thread here runs undisturbed between its load of such
 * a byte and its store, so a race for it would never show in the result. */
#include "internal.h"

static struct claim {
    uintptr_t byte;
    uint64_t thread;
} * claims;
static size_t count, room;

void claim_byte(const void *byte) {
    if (count == room) {
        room = 2 * room + 1024;
        struct claim *grown = realloc(claims, room * sizeof *claims);
        if (!grown) give_up("realloc");
        claims = grown;
    }
    claims[count++] =
        (struct claim){(uintptr_t)byte, (uint64_t)blockIdx.x * MOST_THREADS + threadIdx.x};
}

static int by_address(const void *a, const void *b) {
    const uintptr_t first = ((const struct claim *)a)->byte;
    const uintptr_t second = ((const struct claim *)b)->byte;
    return (first > second) - (first < second);
}

void settle_claims(void) {
    if (count) qsort(claims, count, sizeof *claims, by_address);
    for (size_t i = 1; i < count; i++)
        if (claims[i].byte == claims[i - 1].byte && claims[i].thread != claims[i - 1].thread)
            device_fault("two threads store to the halves of one byte");
    count = 0;
}
