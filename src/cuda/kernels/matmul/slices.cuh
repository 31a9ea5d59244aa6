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
 * symmetric factor's diagonal. The others find the address of each number anew.
 *
 * Rows beyond the factor's are left as they are. Whatever they hold reaches only sums that are
 * dropped. */
#pragma once

#include "cuda/instructions/guarded_copies.cuh"
#include "cuda/kernels/matmul/factors.cuh"
#include "cuda/kernels/matmul/register_block.cuh"
#include "cuda/matmul/region_arguments.h"

#ifndef PATCH
#define PATCH SWEEP_PACKS
#endif
enum { PATCH_TERMS = PATCH };

/* The rows of a factor that a region needs, for one chain of terms. */
typedef struct {
    int rows, slice_terms, threads; /* constants */
    const matmul_factor *factor;
    int64_t member, top, first;
    int terms;
    /* What stands in for terms beyond the last. One factor has +0 and the other -0, since adding -0
     * changes no sum, not even one that has underflowed to -0. */
    real padding;
} panel;

DEVICE int patch_rows(panel p) { return p.threads / PATCH_TERMS; }
DEVICE int turns_down(panel p) { return p.rows / patch_rows(p); }
DEVICE int turns_along(panel p) { return p.slice_terms / PATCH_TERMS; }
DEVICE int turns_of(panel p) { return turns_down(p) * turns_along(p); }
DEVICE int rows_inside(panel p) { return (int)least(p.factor->rows - p.top, p.rows); }

typedef struct {
    int row, term;
} slice_place;

/* Here and below, a slice is named by its first `term`, counted from the start of the chain. */
DEVICE bool is_slice_mirrored(panel p, int term) {
    return is_mirrored(p.factor, p.top, p.first + term);
}

/* This thread's place in a patch. */
DEVICE slice_place own_place(panel p, bool mirrored) {
    unsigned thread = opaque_32(threadIdx.x);
    return (slice_place){.row = (int)(mirrored ? thread / PATCH_TERMS : thread % patch_rows(p)),
                         .term = (int)(mirrored ? thread % PATCH_TERMS : thread / patch_rows(p))};
}

/* How many terms from `term` on come before the factor's diagonal meets the panel, or the chain
 * ends. It is not above 0 if the diagonal is there already. */
DEVICE int steady_terms(panel p, int term) {
    int64_t before_diagonal = p.top - (p.first + term);
    bool never_meets = p.factor->shape == GENERAL || before_diagonal <= -p.rows;
    return never_meets ? p.terms - term : (int)least(before_diagonal, p.terms - term);
}

DEVICE void copy_unsteady_slice(panel p, int term, number *slice) {
    const number *base = member_at(&p.factor->at, p.member);
    slice_place own = own_place(p, is_slice_mirrored(p, term));
    int rows = rows_inside(p);
    ROLLED (int k = own.term; k < p.slice_terms; k += PATCH_TERMS) {
        number *to = slice + TERM_AT(p.rows, k);
        int64_t column = p.first + term + k;
        ROLLED (int i = own.row; i < rows; i += patch_rows(p)) {
            bool mirrored = is_mirrored(p.factor, p.top + i, column);
            if (term + k < p.terms)
                copy_async(SCALAR_BYTES, to + i,
                           address_of(p.factor, base, mirrored, p.top + i, column));
            else
                to[i] = from_real(p.padding);
        }
    }
}

/* ---- Steady slices ---- */

/* One thread's way through a stretch of them. It counts in bytes, which spares a shift. */
typedef struct {
    const char *next; /* its first number of the next slice */
    const char *walk; /* its first number in the row of patches that it has come to */
    int64_t down, along; /* from one patch to the next */
    int to;              /* the place of its first number in a slice */
    int rows_left;       /* of the factor, from that number's on. With none, it copies nothing. */
} reader;

/* Makes ready to copy the slice at `term`, and returns for how many terms the reader will do. An
 * unsteady slice is copied at once, and leaves the reader idle, as does the end of the chain. */
DEVICE int aim_reader(panel p, int term, number *slice, reader *r) {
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
    r->to = TERM_AT(p.rows, own.term) + own.row;

    if (steady >= p.slice_terms) return steady - steady % p.slice_terms;
    if (term >= p.terms) return INT32_MAX - term;
    copy_unsteady_slice(p, term, slice);
    return p.slice_terms;
}

/* A slice's turns must be taken in order. `turn` is a constant. */
DEVICE void take_turn(panel p, int turn, reader *r, number *slice) {
    int row = turn / turns_along(p) * patch_rows(p);
    int along = turn % turns_along(p);
    if (turn == 0) {
        r->walk = r->next;
        r->next += turns_along(p) * r->along;
    } else if (along == 0) {
        r->walk = (const char *)opaque_64((int64_t)(r->walk + r->down));
    }
    number *to = slice + r->to + TERM_AT(p.rows, along * PATCH_TERMS) + row;
    copy_async_if(row < r->rows_left, SCALAR_BYTES, to, r->walk + along * r->along);
}

/* ---- Conjugates ---- */

DEVICE bool needs_amending(const matmul_factor *f) {
    return IS_COMPLEX && (f->conjugated || f->shape == HERMITIAN);
}

/* A copy cannot conjugate, or make a Hermitian diagonal real. So when a thread's own numbers have
 * landed, it amends their imaginary parts. */
DEVICE void amend_slice(panel p, int term, number *slice) {
    const matmul_factor *f = p.factor;
    bool mirrored = is_slice_mirrored(p, term);
    slice_place own = own_place(p, mirrored);
    real *first = (real *)(slice + TERM_AT(p.rows, own.term) + own.row) + 1;
    int64_t below = p.top - (p.first + term); /* how far the slice's corner is under the diagonal */
    bool meets_diagonal = f->shape == HERMITIAN && below > -p.rows && below < p.slice_terms;
    if (!meets_diagonal && !is_conjugated(f, mirrored)) return;

    real parts[2 * MOST_OWN];
    int places[2 * MOST_OWN];
    UNROLLED (turn, turns_of(p)) {
        int row = turn / turns_along(p) * patch_rows(p);
        int k = turn % turns_along(p) * PATCH_TERMS;
        places[turn] = (TERM_AT(p.rows, k) + row) * PARTS;
        parts[turn] = first[places[turn]];
    }
    if (!meets_diagonal) {
        UNROLLED (turn, turns_of(p)) first[places[turn]] = -parts[turn];
        return;
    }
    UNROLLED (turn, turns_of(p)) {
        int row = (int)below + own.row + turn / turns_along(p) * patch_rows(p);
        int k = own.term + turn % turns_along(p) * PATCH_TERMS;
        real part = is_conjugated(f, f->lower ? row < k : row > k) ? -parts[turn] : parts[turn];
        first[places[turn]] = row == k ? 0 : part;
    }
}
