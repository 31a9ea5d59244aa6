/* The kernels of QR with column pivoting.
 *
 * A column a takes reflector t as a = a + f(t) v(t), where f(t) = -conj(tau(t)) v(t)^H a. A group
 * of reflectors shares two passes over the long part of the column, its tail:
 *
 *        group       a batch of columns
 *     | 1       |    | a a a a a a |     The heads take the reflectors one by one. Each column has
 *     | v 1     |    | a a a a a a |     a lane of the vectors, and so has its norm, which is
 *     | v v 1   |    | a a a a a a |     downdated by the element that the step leaves in R.
 *     | v v v 1 |    | a a a a a a |
 *     |---------|    |-------------|     The first pass dots the tails with those of all the v.
 *     | v v v v |    | a a a a a a |     What the group's earlier reflectors would have added to
 *     | v v v v |    | a a a a a a |     a dot product comes from the `overlaps` of the v. The
 *     | v v v v |    | a a a a a a |     second pass adds all the f v, in order.
 *
 * While a group is not complete, its reflectors are only tried: the norms are downdated, and the
 * columns are not written. The next trial starts afresh, so a column keeps nothing but its norm.
 * One that is needed sooner is settled, which means that it takes the reflectors that there are.
 * Their f count as 0 from then on.
 *
 * Short columns have no groups. They are transposed, so that all their rows are like the heads. */
#pragma once

#include "kernel/family.h"

/* These two fix the bits. */
enum {
    /* With four real multiply-adds for each load or store of a column, the caches keep up. */
    REFLECTOR_GROUP = 4 / PARTS,
    /* The rows of a short column take turns on this many chains, which hides their latency. */
    SHORT_CHAINS = 4 / PARTS,
};

/* For a reflector: the dot products of its conjugated tail with those before it in its group. */
typedef scalar overlap_row[REFLECTOR_GROUP];

typedef struct {
    int64_t head; /* the first of its REFLECTOR_GROUP rows */
    range tail;
    const scalar *v; /* row 0 of the first reflector's column */
    int64_t ld;
    const scalar *tau;
    overlap_row *overlaps;
} reflector_group;

/* A real for each column fills both parts of a scalar. Those beyond `count` are 0. */
typedef struct {
    _Alignas(CACHE_LINE_BYTES) scalar norms[LINE];
    scalar floors[LINE];  /* A norm that would sink below its floor stays, and is in doubt. */
    scalar settled[LINE]; /* how many of the group's reflectors the column has taken */
    scalar *columns[LINE];
    int count;
} column_batch;

typedef struct {
    int reflectors;  /* the first so many of the group */
    range downdates; /* The norms have yet to hear of these. */
    /* How often this sweep has gone over the batch's tails. The next columns are prefetched the
     * first few times. It is -1 if those are not likely to be the next batch. */
    int earlier_passes;
    bool settles; /* The columns are written even if the group is not complete. */
} group_pass;

/* A pass stops after the first reflector that leaves a norm in doubt. It has then written the
 * columns only if that was its last. */
typedef struct {
    int reflectors;
    uint32_t doubtful; /* a bit for each part of each column */
} pass_outcome;

enum { NORMS_IN_SCAN = 64 };

/* Row i of column j is at a + i*ld + j, and row 0 meets the 1 of v. The rows are whole lines, and
 * the lanes beside the `columns` may be overwritten. Those lanes have norms and floors of 0. */
typedef struct {
    scalar *a;
    int64_t ld, rows;
    range columns;
    const scalar *v, *tau;
    scalar *norms, *floors; /* as in a batch */
} transposed_step;

enum { NORMS_IN_DOUBT = -1 };

typedef struct {
    pass_outcome (*reflect_batch)(const reflector_group *group, const group_pass *pass,
                                  column_batch *batch);
    /* Fills the row of `overlaps` for reflector t, which is not the first. */
    void (*find_overlaps)(const reflector_group *group, int t);
    /* A bit for each of up to NORMS_IN_SCAN norms that has the sign of `least`, and is no smaller
     * in magnitude. */
    uint64_t (*scan_norms)(const real *norms, int64_t count, real least);
    /* Returns the first column with the largest norm, or NORMS_IN_DOUBT if it has negated some
     * norms to say that they are. */
    int64_t (*reflect_transposed)(const transposed_step *step);
    int batch_columns; /* the most in a batch */
} pivoted_qr_kernels;
