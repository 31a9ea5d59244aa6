/* A radix sort of outputs by address. qsort would take ten times as long as a batch of small
 * products does, and may allocate. */
#include "api/overlap.h"

#include <string.h>

/* With more, the places that are being written to would not all stay in the L1 cache. */
enum { MOST_DIGIT_BITS = 9 };

/* A counting sort by the digit of so many bits that starts at bit `shift`. It keeps the order of
 * outputs with equal digits, so sorting by each digit from the lowest up sorts by them all. */
static void sort_by_digit(const listed_output *from, listed_output *to, int64_t count, int shift,
                          int bits, int64_t *counters) {
    uintptr_t mask = ((uintptr_t)1 << bits) - 1;
    memset(counters, 0, sizeof *counters << bits);
    for (int64_t i = 0; i < count; i++) counters[(from[i].start >> shift) & mask]++;
    int64_t below = 0;
    for (uintptr_t digit = 0; digit <= mask; digit++) {
        int64_t with_digit = counters[digit];
        counters[digit] = below;
        below += with_digit;
    }
    for (int64_t i = 0; i < count; i++) {
        uintptr_t digit = (from[i].start >> shift) & mask;
        to[counters[digit]++] = from[i];
    }
}

const listed_output *tsri_sort_outputs(listed_output *outputs, listed_output *spare, int64_t count,
                                       int64_t *counters) {
    /* Only the bits in which some addresses differ need sorting. */
    uintptr_t unsorted = 0;
    for (int64_t i = 1; i < count; i++) unsorted |= outputs[i].start ^ outputs[0].start;
    /* A digit has no more values than there are counters. */
    int bits = 63 - __builtin_clzll(count);
    if (bits > MOST_DIGIT_BITS) bits = MOST_DIGIT_BITS;
    while (unsorted) {
        int shift = __builtin_ctzll(unsorted);
        sort_by_digit(outputs, spare, count, shift, bits, counters);
        unsorted &= ~((((uintptr_t)1 << bits) - 1) << shift);
        listed_output *sorted = spare;
        spare = outputs;
        outputs = sorted;
    }
    return outputs;
}
