/* What the steps of a solve by squares share: its arguments, and the way from column to column. */
#pragma once

#include "kernel/solve/kernels.h"

/* A copy of the arguments that no store can alias. */
typedef struct {
    matrix a;
    int64_t n;
    scalar *x;
    const scalar *found;    /* the x of the columns */
    bool prefetches_band;   /* short columns are fetched whole, some squares ahead */
    bool prefetches_panels; /* each panel fetches the next */
} linear_system;

/* The number of the row or column that has this place. */
INLINE int64_t index_of(bool lower, int64_t n, int64_t place) {
    return lower ? place : n - 1 - place;
}

/* The lowest number of any row in a row of squares. That of a ragged one may be below 0. */
INLINE int64_t first_row_of(bool lower, int64_t n, int64_t square) {
    return lower ? square * LINE : n - (square + 1) * LINE;
}

/* An element of a column, and the distance from there to the same row of the next column. */
typedef struct {
    const scalar *at;
    int64_t step;
} cursor;

/* At row 0 of column j. */
INLINE cursor cursor_at(const matrix *a, int64_t j) {
    return (cursor){.at = a->base + j * a->step + a->curve * (j * (j - 1) >> 1),
                    .step = a->step + a->curve * j};
}

/* To the next column, or to the one before. */
INLINE void move_cursor(const matrix *a, cursor *c, bool forwards) {
    if (forwards) {
        c->at += c->step;
        c->step += a->curve;
    } else {
        c->step -= a->curve;
        c->at -= c->step;
    }
}
