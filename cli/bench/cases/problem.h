/* One case, and the shapes and costs that follow from it. */
#pragma once

#include "routines.h"

struct tile_operand {
    const struct format *format; /* see tiles.h; null if there is no such operand */
    tsr_layout layout, scale_layout;
};

/* Of one call. These are doubles so that no case, however absurd, overflows them. */
struct cost {
    double flops, bytes_allocated, bytes_read, bytes_written;
};

enum { MAX_TITLE_LENGTH = 60 };

/* The members of a batch repeat after so many, which are then equally aligned. */
enum { DISTINCT_MEMBERS = 48 };

struct problem {
    char section[MAX_TITLE_LENGTH + 1]; /* the title of the list's part that holds it, if any */

    /* As the case gives them. */
    const struct routine *routine;
    char letters[MAX_LETTERS + 1];
    struct tile_operand tiles[MAX_TILES]; /* the output first */
    int sizes[MAX_SIZES];
    int placement[MAX_FIELDS]; /* see placement.h; 0 for a field that is not given */

    /* Filled in for any case. */
    enum rival rival;
    int m, n, k; /* k is 0 in a move of tiles */
    struct cost cost;

    /* Filled in by derive_shape. */
    enum ref_type type;
    char side, uplo, trans, diag;
    int members;                    /* of a batch, or 1; the operands here are one member's */
    struct matrix a, input, output; /* an addend is shaped like the output */
    bool has_input, has_addend;     /* without an input of its own, syrk takes A for it */
    struct ref_value alpha, beta;

    /* The same, for LAPACK. */
    int sides;              /* the columns of B */
    bool backward, rowwise; /* how reflectors are stored */
    int pivot_count, tau_count;

    /* Filled in by derive_tile_shape. */
    int row, column; /* where an insert or extract starts */
    bool is_plain;   /* see plain_problem */

    bool on_gpu;
};

/* For any case but one of tiles. */
void derive_shape(struct problem *problem);
/* A matrix with the operation's structure and storage. A general one that is full is m by n. */
struct matrix structured_matrix(const struct problem *problem, int order);
/* Brings the cost up to date with the operands' shapes. */
void count_bytes(struct problem *problem);
/* Of the output's whole array, in every member. */
double bytes_of_output(const struct problem *problem);

static inline enum formula formula_of(const struct problem *problem) {
    return problem->routine->operation->formula;
}
static inline enum factoring factoring_of(const struct problem *problem) {
    return problem->routine->operation->factoring;
}
static inline bool is_lapack_case(const struct problem *problem) {
    return is_lapack(problem->routine->operation);
}
static inline bool is_tile_case(const struct problem *problem) {
    return problem->routine->operation->tiles > 0;
}
static inline bool is_batch_case(const struct problem *problem) {
    return problem->routine->operation->batch != NOT_BATCHED;
}
/* On the CPU, a peer does a batch of gemms both by its batch call and by a loop. */
static inline bool has_loops(const struct problem *problem) {
    return is_batch_case(problem) && !is_lapack_case(problem) && !problem->on_gpu;
}
static inline bool is_function(const struct problem *problem) {
    return problem->routine->operation->returns != RETURNS_STATUS;
}
/* A product or solve in place with the identity, such as a unit tbmv with k = 0. A library may
 * return from it at once, so its ratio and its share say nothing about speed. */
bool does_nothing(const struct problem *problem);

/* The case as a list would spell it. */
struct label name_case(const struct problem *problem);

/* For the code of an array in the operation's arguments. */
const struct matrix *matrix_of(const struct problem *problem, char array);
static inline int column_of(char array) { return array == 'Y' ? 1 : 0; }

static inline enum ref_type real_type_of(enum ref_type type) {
    return ref_is_single(type) ? REF_S : REF_D;
}

/* The real numbers in an element, and its size. */
static inline size_t parts_of(enum ref_type type) { return ref_is_complex(type) ? 2 : 1; }
static inline size_t bytes_of(enum ref_type type) {
    return parts_of(type) * (ref_is_single(type) ? sizeof(float) : sizeof(double));
}
