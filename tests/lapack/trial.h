/* One run of a case. Its operands are made and judged in compact arrays, of which the call gets
 * copies that lie as the case says:
 *
 *   make_trial  ->  place_call  ->  call_lapack  ->  collect_results  ->  judge_trial */
#pragma once

#include "call.h"
#include "harness/guarded.h"
#include "harness/values.h"
#include "harness/verdict.h"
#include "reference/factors.h"

#include <stdlib.h>

/* A also stands for AB, V, the diagonals of gtsv and ptsv, and larfg's alpha and x. B is also C. */
enum slot { SLOT_A, SLOT_B, SLOT_T, SLOT_TAU, SLOT_PIVOTS, SLOTS };

enum when { ON_ENTRY, ON_RETURN };

/* An array whose leading dimension is its number of rows. Pivots have 32 bits. Whatever is not an
 * input holds signalling NaNs. */
struct stored {
    int64_t element, rows, columns;
    struct ref_layout region[2]; /* what the call may use, and what it leaves there */
    bool is_output;
    char *bytes[2];
    uint64_t digest;
};

/* For a case in which only the factors can tell what the info must be. */
enum { INFO_UNKNOWN = -1 };

struct lapack_trial {
    struct lapack_case c;
    struct stored slots[SLOTS];
    int64_t info;

    /* What the numbers were made to give. */
    int64_t wanted_info;
    int32_t *wanted_pivots; /* or null */
    enum slot poisoned;     /* or SLOTS */

    struct ref_column left, right; /* the two sides of an identity, applied to a probe */
    struct verdict verdict;
};

/* Keeps the first problem. */
__attribute__((format(printf, 2, 3))) void complain(struct lapack_trial *t, const char *format,
                                                    ...);

/* ---- operands.c ---- */

struct lapack_trial make_trial(const struct lapack_case *c);
void free_trial(const struct lapack_trial *t);

/* An operand's region, with the structure that A has. */
struct ref_matrix matrix_in(const struct lapack_trial *t, enum slot slot, enum when when);

static inline int32_t *pivots_in(const struct lapack_trial *t, enum when when) {
    return (int32_t *)t->slots[SLOT_PIVOTS].bytes[when];
}

static inline char *element_in(const struct stored *s, enum when when, int64_t i, int64_t j) {
    return s->bytes[when] + ref_position(&s->region[ON_RETURN], i, j) * s->element;
}

static inline int64_t stored_bytes(const struct stored *s) {
    return s->rows * s->columns * s->element;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these parameters are names */
#define EACH_IN_REGION(i, j, region)                                                               \
    for (int64_t j = 0; j < (region)->columns; j++)                                                \
        for (int64_t i = ref_first_row(region, j), last_##i = ref_last_row(region, j);             \
             i <= last_##i; i++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* ---- numbers.c and pivots.c ---- */

void fill_numbers(struct lapack_trial *t);
/* The power of two that column j of A is scaled by, or row j if the reflectors are rowwise. */
double grade_of_column(const struct lapack_case *c, int64_t j);
/* The first step, from 0, at which a singular matrix fails. */
int64_t failing_step(const struct lapack_case *c);
bool fails_at_step(const struct lapack_case *c, int64_t step);

/* Sets the pivots that are inputs. */
void fill_pivots(struct lapack_trial *t);
/* These make an A that is factorised exactly, with ties at most steps, and set wanted_pivots. */
void plan_exact_lu(struct lapack_trial *t);
void plan_exact_pivoted_qr(struct lapack_trial *t);

static inline uint64_t bits_for(const struct lapack_case *c, enum slot slot, int64_t i, int64_t j) {
    return hash_pair((uint64_t)c->seed, (((uint64_t)j << 30) + i) * SLOTS + slot);
}

/* ---- placing.c ---- */

/* Where an array of the call lies, and which part of a slot it is. */
struct placed_array {
    enum slot slot;      /* or SLOTS for workspace */
    int64_t first, step; /* in the slot: its first element, and from column to column */
    int64_t element, rows, columns, ld;
    struct room room;
    char *data;
};

struct placed_call {
    struct lapack_call call;
    struct placed_array arrays[MOST_ARGUMENTS]; /* for each argument that is one */
    uint64_t info;                              /* has UNSET_INFO in the bits not stored to */
};
#define UNSET_INFO UINT64_C(0x7777777777777777)

void place_call(const struct lapack_trial *t, struct placed_call *p);
/* Fills the slots ON_RETURN and the info, requires that no other byte changed, and frees the rooms.
 */
void collect_results(struct lapack_trial *t, const struct placed_call *p);
int64_t info_of(const struct placed_call *p);

/* ---- trial.c ---- */

/* Makes the call, and checks all that takes no arithmetic. */
void perform_trial(struct lapack_trial *t);
/* Judges the case, and requires the same bits of it in other settings. */
struct verdict check_lapack_case(const struct lapack_case *c, const struct lapack_case *again);
