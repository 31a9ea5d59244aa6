/* Random cases of the standard routines. Nothing here depends on the machine or on rounding, so a
 * seed means the same cases everywhere. */
#include "cases.h"

#include "bench/random.h"
#include "lapack.h"
#include "message.h"
#include "placement.h"

#include <stdlib.h>
#include <string.h>

/* A number of so many octaves lies below 2^octaves. Floats fill 64 MiB at the top of the first two
 * ranges, or sooner. */
enum {
    VECTOR_OCTAVES = 24, /* the order of a band too */
    MATRIX_OCTAVES = 13,
    DIAGONAL_OCTAVES = 9,
    BAND_SIDE_OCTAVES = 5, /* the right-hand sides of a band's solve */
    INCREMENT_OCTAVES = 4,
    LD_OCTAVES = 13,
    OFFSETS = 16, /* every place of a float in a cache line */
    MOST_PADDING = 8
};

/* A case beyond these is drawn again. They hold a call to about a tenth of a second on one core. */
#define MOST_BYTES 0x1p27
#define MOST_FLOPS 0x1p31

uint64_t begin_sweep(int seed) {
    /* 2^64 over the golden ratio, which sets neighbouring seeds far apart. */
    return (uint64_t)seed * 0x9E3779B97F4A7C15u;
}

static int below(uint64_t *state, size_t count) {
    return (int)((uint64_t)next_random(state) * count >> 32);
}

static bool one_in(uint64_t *state, size_t count) { return below(state, count) == 0; }

/* A fraction f from 1 to 2 that is kept with probability 1/f has a uniform logarithm. */
static int log_uniform(uint64_t *state, int octaves) {
    enum { POINT = 30, ONE = 1 << POINT };
    int octave = below(state, (size_t)octaves);
    int fraction;
    do fraction = ONE + below(state, ONE);
    while (below(state, (size_t)fraction) >= ONE);
    return fraction >> (POINT - octave);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool is_drawn(const struct routine *routine, enum routine_set set) {
    if (!routine->fortran || routine->operation->rival != RIVAL_PEERS) return false;
    return set == ALL_ROUTINES || is_lapack(routine->operation) == (set == LAPACK_ROUTINES);
}

/* By its place in the alphabet, so that the table's order does not matter. */
static const struct routine *draw_routine(uint64_t *state, enum routine_set set) {
    const char **names = resize_array(NULL, routine_count, sizeof *names);
    size_t count = 0;
    for (size_t i = 0; i < routine_count; i++)
        if (is_drawn(&routines[i], set)) names[count++] = routines[i].name;
    qsort(names, count, sizeof *names, compare_names);
    const struct routine *routine = find_routine(names[below(state, count)]);
    free(names);
    return routine;
}

static void draw_letters(uint64_t *state, struct problem *problem) {
    const char *codes = problem->routine->operation->letters;
    problem->letters[0] = '-';
    for (size_t i = 0; codes[i]; i++) {
        const char *choices = find_letter_kind(codes[i])->choices;
        problem->letters[i] = choices[below(state, strlen(choices))];
    }
}

static int draw_diagonals(uint64_t *state, int order) {
    int diagonals;
    do diagonals = log_uniform(state, DIAGONAL_OCTAVES) - 1;
    while (diagonals >= order);
    return diagonals;
}

static void draw_sizes(uint64_t *state, struct problem *problem) {
    const struct operation *operation = problem->routine->operation;
    int *sizes = problem->sizes;
    if (operation->storage == BAND || operation->storage == DIAGONAL_MAJOR) {
        int count = 0;
        sizes[count++] = log_uniform(state, VECTOR_OCTAVES);
        if (operation->storage == BAND) sizes[count++] = draw_diagonals(state, sizes[0]);
        if (operation->sizes[count]) sizes[count] = log_uniform(state, BAND_SIDE_OCTAVES);
        return;
    }
    bool has_matrix = is_lapack(operation) ? takes(operation, 'A')
                                           : *operation->letters || operation->formula == UPDATE;
    for (size_t i = 0; operation->sizes[i]; i++)
        sizes[i] = log_uniform(state, has_matrix ? MATRIX_OCTAVES : VECTOR_OCTAVES);
}

/* A little padding, or a power of two, with which the columns compete for a few sets of a cache. */
static int draw_leading_dimension(uint64_t *state, int least) {
    if (one_in(state, 3)) return least + 1 + below(state, MOST_PADDING);
    int power = 1 << below(state, LD_OCTAVES);
    while (power < least) power *= 2;
    return power;
}

static int draw_increment(uint64_t *state, const struct operation *operation) {
    int size = log_uniform(state, INCREMENT_OCTAVES);
    return may_run_backwards(operation) && one_in(state, 3) ? -size : size;
}

static int draw_field(uint64_t *state, const struct problem *problem, const struct field *field) {
    switch (field->kind) {
    case LEADING_DIMENSION: return draw_leading_dimension(state, (int)field->usual);
    case INCREMENT: return draw_increment(state, problem->routine->operation);
    default: return below(state, OFFSETS);
    }
}

/* Each kind of field is drawn in a third of the cases, so that many have only one oddity. */
static void draw_placement(uint64_t *state, struct problem *problem) {
    struct field fields[MAX_FIELDS];
    int count = list_fields(problem, fields);
    for (enum field_kind kind = LEADING_DIMENSION; kind <= OFFSET; kind++) {
        if (!one_in(state, 3)) continue;
        for (int i = 0; i < count; i++)
            if (fields[i].kind == kind)
                problem->placement[i] = draw_field(state, problem, &fields[i]);
    }
}

struct label draw_case(uint64_t *state, enum routine_set set) {
    struct problem kind = {.routine = draw_routine(state, set)};
    draw_letters(state, &kind);
    for (;;) {
        struct problem problem = kind;
        draw_sizes(state, &problem);
        derive_shape(&problem);
        if (fault_of_sizes(&problem)) continue;
        draw_placement(state, &problem);
        place_arrays(&problem);
        if (problem.cost.bytes_allocated <= MOST_BYTES && problem.cost.flops <= MOST_FLOPS)
            return name_case(&problem);
    }
}
