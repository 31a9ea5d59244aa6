/* Bringing the slices of a level-3 factor into shared memory, by asynchronous copies. This is the
 * GPU's packing: there a slice lies term by term, whichever way it was stored.
 *
 *     | all rows of term 0 | gap | of term 1 | gap | ...
 *
 * Each number is copied on its own, so neither its alignment nor a transposition costs anything.
 * In one turn the block copies a patch of 8 terms, with a number for each thread. Neighbouring
 * threads take neighbouring addresses, and the gaps put their numbers in different banks:
 *
 *     a plain patch     0  16  32 ... 112        a mirrored one     0   1   2 ...   7
 *                       1  17  33 ... 113                           8   9  10 ...  15
 *                            ...                                         ...
 *                      15  31  47 ... 127                         120 121 122 ... 127
 *
 * Only a thread's place in the patch and its strides depend on the kind, so one loop without a
 * branch serves both. That takes the steady slices, which have all their terms and keep off a
 * symmetric factor's diagonal. The others look at each number.
 *
 * Rows beyond the factor's are left as they are. Whatever they hold reaches only sums that are
 * dropped. */
#pragma once

#include "cuda/instructions/copies.cuh"
#include "cuda/kernels/matmul/factors.cuh"
#include "cuda/matmul/region_arguments.h"

enum { PATCH_TERMS = SWEEP_PACKS };

/* The rows of a factor that a region needs, for one chain of terms. */
typedef struct {
    int rows, slice_terms, threads; /* constants */
    const matmul_factor *factor;
    int64_t member, top, first;
    int terms;
    /* What stands in for terms beyond the last. One factor has +0 and the other -0, since adding -0
     * changes no sum, not even one that has underflowed to -0. */
    real padding;
} source;

DEVICE int patch_rows(source p) { return p.threads / PATCH_TERMS; }
DEVICE int turns_down(source p) { return p.rows / patch_rows(p); }
DEVICE int turns_along(source p) { return p.slice_terms / PATCH_TERMS; }
DEVICE int turns_of(source p) { return turns_down(p) * turns_along(p); }

DEVICE int rows_inside(source p) { return (int)least(p.factor->rows - p.top, p.rows); }

typedef struct {
    int row, term;
} slice_place;

DEVICE int offset_of(source p, slice_place place) {
    return TERM_AT(p.rows, place.term) + place.row;
}

/* Here and below, a slice is named by its first `term`, counted from the start of the chain. */
DEVICE bool is_slice_mirrored(source p, int term) {
    return is_mirrored(p.factor, p.top, p.first + term);
}

/* The corner of a turn's patch. The turns go along the terms, and then down. */
DEVICE slice_place corner_of(source p, int turn) {
    return (slice_place){.row = turn / turns_along(p) * patch_rows(p),
                         .term = turn % turns_along(p) * PATCH_TERMS};
}

/* This thread's place in a patch. */
DEVICE slice_place own_place(source p, bool mirrored) {
    unsigned thread = opaque_32(threadIdx.x);
    return (slice_place){.row = (int)(mirrored ? thread / PATCH_TERMS : thread % patch_rows(p)),
                         .term = (int)(mirrored ? thread % PATCH_TERMS : thread / patch_rows(p))};
}

/* How many terms from `term` on come before the factor's diagonal meets the rows, or the chain
 * ends. It is not above 0 if the diagonal is there already. */
DEVICE int steady_terms(source p, int term) {
    int64_t before_diagonal = p.top - (p.first + term);
    bool never_meets = p.factor->shape == GENERAL || before_diagonal <= -p.rows;
    return never_meets ? p.terms - term : (int)least(before_diagonal, p.terms - term);
}

/* Copies this thread's numbers of term `k` of the factor, from `row` of the slice on. Each is
 * stored in one of two places, so the thread walks down both. */
DEVICE void copy_unsteady_term(source p, int row, int64_t k, number *to) {
    const matmul_factor *f = p.factor;
    const number *base = member_at(&f->at, p.member);
    const number *plain = address_of(f, base, false, p.top + row, k);
    const number *mirrored = address_of(f, base, true, p.top + row, k);
    int diagonal = (int)most(least(k - p.top, p.rows), -1) - row;
    int rows_left = rows_inside(p) - row;
    UNROLLED (turn, turns_down(p)) {
        int i = turn * patch_rows(p);
        copy_async_if(i < rows_left, SCALAR_BYTES, to + i,
                      is_mirrored(f, i, diagonal) ? mirrored : plain + i);
        mirrored += opaque_64(patch_rows(p) * f->step);
    }
}

DEVICE void copy_unsteady_slice(source p, int term, number *slice) {
    slice_place own = own_place(p, is_slice_mirrored(p, term));
    ROLLED (; own.term < p.slice_terms; own.term += PATCH_TERMS) {
        number *to = slice + offset_of(p, own);
        if (term + own.term < p.terms)
            copy_unsteady_term(p, own.row, p.first + term + own.term, to);
        else
            UNROLLED (turn, turns_down(p)) to[turn * patch_rows(p)] = from_real(p.padding);
    }
}

/* ---- Steady slices ---- */

/* One thread's way through a stretch of them. It counts in bytes, which spares a shift. */
typedef struct {
    const char *next;    /* its first number of the next slice */
    const char *walk;    /* its first number in the row of patches that it has come to */
    int64_t down, along; /* from one patch to the next */
    int to;              /* the place of its first number in a slice */
    int rows_left;       /* of the factor, from that number's on. With none, it copies nothing. */
} reader;

/* Makes ready to copy the slice at `term`, and returns for how many terms the reader will do. An
 * unsteady slice is copied at once, and leaves the reader idle, as does the end of the chain. */
DEVICE int aim_reader(source p, int term, number *slice, reader *r) {
    bool mirrored = is_slice_mirrored(p, term);
    slice_place own = own_place(p, mirrored);
    int64_t step = p.factor->step;
    const number *base = member_at(&p.factor->at, p.member);
    int steady = steady_terms(p, term);
    r->rows_left = steady >= p.slice_terms ? rows_inside(p) - own.row : 0;
    r->next = (const char *)address_of(p.factor, base, mirrored, p.top + own.row,
                                       p.first + term + own.term);
    r->down = (mirrored ? step : 1) * patch_rows(p) * SCALAR_BYTES;
    r->along = (mirrored ? 1 : step) * PATCH_TERMS * SCALAR_BYTES;
    r->to = offset_of(p, own);

    if (steady >= p.slice_terms) return steady - steady % p.slice_terms;
    if (term >= p.terms) return INT32_MAX - term;
    copy_unsteady_slice(p, term, slice);
    return p.slice_terms;
}

/* A slice's turns must be taken in order. `turn` is a constant. Each address is one addition away
 * from an earlier one, which nvcc would otherwise trade for multiples of the strides. */
DEVICE void take_turn(source p, int turn, reader *r, number *slice) {
    slice_place corner = corner_of(p, turn);
    if (turn == 0) {
        r->walk = r->next;
        r->next += turns_along(p) * r->along;
    } else if (corner.term == 0) {
        r->walk = (const char *)opaque_64((int64_t)(r->walk + r->down));
    }
    copy_async_if(corner.row < r->rows_left, SCALAR_BYTES, slice + r->to + offset_of(p, corner),
                  r->walk + corner.term / PATCH_TERMS * r->along);
}

/* ---- Conjugates ---- */

DEVICE bool needs_amending(const matmul_factor *f) {
    return IS_COMPLEX && (f->conjugated || f->shape == HERMITIAN);
}

/* A copy cannot conjugate, or make a Hermitian diagonal real. So when a thread's own numbers have
 * landed, it amends their imaginary parts. */
DEVICE void amend_slice(source p, int term, number *slice) {
    enum { MOST_TURNS = 16 };
    const matmul_factor *f = p.factor;
    bool mirrored = is_slice_mirrored(p, term);
    int64_t below = p.top - (p.first + term); /* how far the slice's corner is under the diagonal */
    bool meets_diagonal = f->shape == HERMITIAN && below > -p.rows && below < p.slice_terms;
    if (!meets_diagonal && !is_conjugated(f, mirrored)) return;

    slice_place own = own_place(p, mirrored);
    real *first = (real *)(slice + offset_of(p, own)) + 1;
    real parts[MOST_TURNS];
    UNROLLED (turn, turns_of(p)) parts[turn] = -first[offset_of(p, corner_of(p, turn)) * PARTS];
    if (meets_diagonal) {
        UNROLLED (turn, turns_of(p)) {
            int row = (int)below + corner_of(p, turn).row + own.row;
            int k = corner_of(p, turn).term + own.term;
            if (!is_conjugated(f, is_mirrored(f, row, k))) parts[turn] = -parts[turn];
            if (row == k) parts[turn] = 0;
        }
    }
    UNROLLED (turn, turns_of(p)) first[offset_of(p, corner_of(p, turn)) * PARTS] = parts[turn];
}
