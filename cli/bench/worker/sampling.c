#include "sampling.h"

#include "bench/random.h"

/* A result of more terms than this is sampled, which keeps a check to some 20 ms. */
enum { TERM_BUDGET = 500000, FEWEST_SAMPLES = 64 };

bool sample_passes(int64_t rows, int64_t columns, int64_t terms, element_test *passes,
                   void *context) {
    int64_t count = rows * columns;
    if (count == 1) return passes(context, 0, 0);
    if (!passes(context, 0, 0) || !passes(context, rows - 1, 0) ||
        !passes(context, 0, columns - 1) || !passes(context, rows - 1, columns - 1))
        return false;

    int64_t samples = FEWEST_SAMPLES + TERM_BUDGET / terms;
    int64_t stretch = (count + samples - 1) / samples;
    uint64_t state = 0;
    for (int64_t start = 0; start < count; start += stretch) {
        int64_t place = (start + next_random(&state) % stretch) % count;
        if (!passes(context, place % rows, place / rows)) return false;
    }
    return true;
}
