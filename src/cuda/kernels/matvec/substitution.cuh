/* A triangular solve with one vector, in one launch. Rows and columns are counted here in the order
 * of solving, so op(A) is a lower triangle.
 *
 * An item is ITEM_UNKNOWNS rows. Blocks take the items in order, by drawing tickets, and all work
 * at once, each as far as the unknowns have come:
 *
 *     item 0    |\
 *               |_\            A block subtracts one slice of its rows after another, as soon as
 *     item 1    |  |\          that slice's unknowns arrive in their boxes in the workspace. The
 *               |__|_\         slice itself has been in registers since before.
 *     item 2    |  |  |\
 *               |__|__|_\      Then one warp solves the item's triangle, from shared memory, and
 *                slices        sends its unknowns on.
 *
 * The time is that of the chain through the triangles. For each unknown it has a quotient, a
 * shuffle and a multiply-add, and for each item one trip through the L2 cache. No triangle is
 * inverted. */
#pragma once

#include "cuda/instructions/mail.cuh"
#include "cuda/instructions/waits.cuh"
#include "cuda/kernels/core.cuh"
#include "cuda/kernels/operands.cuh"
#include "cuda/matvec/substitution_arguments.h"

enum {
    /* So many threads share a row of a slice, and take its terms in turn. */
    ROW_SHARERS = THREADS / ITEM_UNKNOWNS,
    /* A thread has two slices in registers. */
    SLICE_TERMS = SCALAR_BYTES == 16 ? WARP : 2 * WARP,
    THREAD_TERMS = SLICE_TERMS / ROW_SHARERS,
    /* A block whose turn is not next sleeps between looks at a box, to keep out of the way. */
    PAUSE_NANOSECONDS = 200,
};
static_assert(ITEM_UNKNOWNS % SLICE_TERMS == 0, "a triangle is made of whole slices");

/* ---- Slices ---- */

/* The row or column of A that comes at this place in the order of solving. */
DEVICE int64_t stored_index(const substitution_arguments *p, int64_t place) {
    bool forwards = p->a.lower != p->a.transposed;
    return forwards ? place : p->n - 1 - place;
}

/* Of an element of op(A), by the address formula of core/view.h. */
DEVICE int64_t offset_of(const substitution_arguments *p, int64_t row, int64_t column) {
    int64_t i = stored_index(p, p->a.transposed ? column : row);
    int64_t j = stored_index(p, p->a.transposed ? row : column);
    return i + j * p->a.step + p->a.curve * (j * (j - 1) >> 1);
}

/* A thread's place in the slices of an item. Neighbouring threads go down a stored column. */
typedef struct {
    int row, share;
} seat;

DEVICE seat seat_of(const substitution_arguments *p) {
    int thread = threadIdx.x;
    if (p->a.transposed) return (seat){thread / ROW_SHARERS, thread % ROW_SHARERS};
    return (seat){thread % ITEM_UNKNOWNS, thread / ITEM_UNKNOWNS};
}

/* A thread's part of a slice. Its term k is in its first column + k ROW_SHARERS. */
typedef struct {
    number a[THREAD_TERMS];
    unsigned held; /* has bit k if that term is in the triangle or band */
} slice_part;

/* A mask of the terms that are fewer than so many columns on from the thread's first. */
DEVICE unsigned terms_before(int64_t columns) {
    int count = ((int)least(most(columns, 0), SLICE_TERMS) + ROW_SHARERS - 1) / ROW_SHARERS;
    return (unsigned)((UINT64_C(1) << count) - 1);
}

/* In any storage the offsets are a quadratic in k, so the first three give the rest by additions.
 */
DEVICE slice_part load_part(const substitution_arguments *p, int64_t row, int64_t column) {
    slice_part part;
    int64_t end = p->a.unit ? row : row + 1; /* a unit diagonal is not read */
    part.held = terms_before(end - column) & ~terms_before(row - p->reach - column);
    if (row >= p->n) part.held = 0;
    int64_t at = offset_of(p, row, column);
    int64_t difference = offset_of(p, row, column + ROW_SHARERS) - at;
    int second_difference = p->a.transposed ? 0 : p->a.curve * ROW_SHARERS * ROW_SHARERS;
    UNROLLED (k, THREAD_TERMS) {
        part.a[k] = part.held >> k & 1 ? first_of(p->a)[at] : zero();
        at += difference;
        difference += second_difference;
    }
    return part;
}

/* rest - a x */
DEVICE number minus_term(number rest, number a, number x) {
    return multiply_add(make_number(-re_of(a), -im_of(a)), x, rest);
}

/* ---- Passing unknowns on ---- */

/* A NaN with all its bits set would look like an empty box, and loses its sign. */
DEVICE void send_real(real *box, real x) {
    real_bits bits = 0;
    memcpy(&bits, &x, sizeof bits);
    send_word(REAL_BYTES, box, bits == (real_bits)-1 ? bits >> 1 : bits);
}

DEVICE real receive_real(const real *box, unsigned pause) {
    real_bits bits = (real_bits)receive_word(REAL_BYTES, box, pause);
    real x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

KERNEL(empty_boxes, substitution_arguments, 4) {
    EACH_ITEM (p) {
        int64_t at = item * THREADS + threadIdx.x;
        if (at == 0) *p.tickets = 0;
        if (at < p.n * PARTS) ((real_bits *)p.boxes)[at] = (real_bits)-1;
    }
}

/* Subtracts from `rest` this thread's terms in all the slices before the item's triangle. The
 * unknowns of two slices take turns in shared memory. */
DEVICE number subtract_slices(const substitution_arguments *p, int64_t top, number rest,
                              number (*unknowns)[SLICE_TERMS]) {
    seat own = seat_of(p);
    int64_t first = most(top - p->reach, 0) / SLICE_TERMS * SLICE_TERMS;
    if (first == top) return rest;
    slice_part next = load_part(p, top + own.row, first + own.share);
    ROLLED (; first < top; first += SLICE_TERMS) {
        slice_part part = next;
        if (first + SLICE_TERMS < top)
            next = load_part(p, top + own.row, first + SLICE_TERMS + own.share);

        number *x = unknowns[first / SLICE_TERMS & 1];
        if (threadIdx.x < SLICE_TERMS * PARTS) {
            unsigned pause = top - first > ITEM_UNKNOWNS ? PAUSE_NANOSECONDS : 0;
            ((real *)x)[threadIdx.x] = receive_real(p->boxes + first * PARTS + threadIdx.x, pause);
        }
        __syncthreads();
        UNROLLED (k, THREAD_TERMS) {
            number a = conjugated_if(p->a.conjugated, part.a[k]);
            number unknown = x[own.share + k * ROW_SHARERS];
            if (part.held >> k & 1) rest = minus_term(rest, a, unknown);
        }
    }
    return rest;
}

/* ---- Quotients ---- */

/* A diagonal element with its reciprocal, which need not wait for the earlier unknowns. A product
 * by `high` alone can miss an exact quotient. So a real reciprocal has `low` too, which makes it
 * twice as precise, and then an exact quotient is the nearest number to the product. */
typedef struct {
    number value, high, low;
} divisor;

/* Unless d is safe, its reciprocal is NaN. */
DEVICE divisor divisor_of(number d) {
    number high = is_safe_divisor(pair_of(d)) ? number_of(pair_reciprocal(pair_of(d)))
                                              : make_number(NAN, NAN);
    real shortfall = IS_COMPLEX ? 0 : FMA(-re_of(d), re_of(high), (real)1);
    return (divisor){d, high, real_multiple(shortfall, high)};
}

DEVICE number quick_quotient(number x, const divisor *d) {
    if (IS_COMPLEX) return product_of(d->high, x);
    return multiply_add(d->high, x, product_of(d->low, x));
}

/* A quick quotient can be trusted if it is finite, and its smaller product has not underflowed. */
DEVICE bool is_trusted(number q) {
    int exponent = biased_exponent(pair_of(q));
    return equals(q, 0) || (exponent > FRACTION_BITS + 2 && exponent <= 2 * EXPONENT_BIAS);
}

/* ---- The triangle ---- */

/* Element (r, c) of the item's triangle, conjugated if need be. */
DEVICE number *in_triangle(int r, int c) {
    return (number *)dynamic_shared_memory() + c * TRIANGLE_PITCH + r;
}

/* What is not held becomes 0. */
DEVICE void stage_triangle(const substitution_arguments *p, int64_t top) {
    seat own = seat_of(p);
    UNROLLED (slice, ITEM_UNKNOWNS / SLICE_TERMS) {
        int first = slice * SLICE_TERMS + own.share;
        slice_part part = load_part(p, top + own.row, top + first);
        UNROLLED (k, THREAD_TERMS) {
            number a = conjugated_if(p->a.conjugated, part.a[k]);
            *in_triangle(own.row, first + k * ROW_SHARERS) = a;
        }
    }
}

/* Takes a row's diagonal element out of the triangle, and leaves a 0 there. */
DEVICE divisor take_divisor(const substitution_arguments *p, int64_t top, int r) {
    number d = p->a.unit || top + r >= p->n ? from_real(1) : *in_triangle(r, r);
    *in_triangle(r, r) = zero();
    return divisor_of(d);
}

/* A piece is WARP of the triangle's unknowns, and a lane has one row in each. These two solve for a
 * piece, and subtract it from rests[q] for the later pieces q. They return the lane's unknown. */

/* This multiplies even the zeros, and so is right only if all comes out finite. They leave a row as
 * it is once its turn has come. */
DEVICE number substitute_quickly(int piece, const divisor *d, number *rests) {
    int lane = threadIdx.x % WARP;
    UNROLLED (c, WARP) {
        number x = from_lane(quick_quotient(rests[piece], d), c);
        UNROLLED (q, ITEM_PIECES) {
            if (q >= piece)
                rests[q] = minus_term(rests[q], *in_triangle(q * WARP + lane, piece * WARP + c), x);
        }
    }
    return quick_quotient(rests[piece], d);
}

DEVICE number substitute_safely(int piece, const substitution_arguments *p, const divisor *d,
                                number *rests) {
    int lane = threadIdx.x % WARP;
    ROLLED (int c = piece * WARP; c < (piece + 1) * WARP; c++) {
        if (lane == c % WARP && !p->a.unit) rests[piece] = quotient(rests[piece], d->value);
        number x = from_lane(rests[piece], c % WARP);
        UNROLLED (q, ITEM_PIECES) {
            int r = q * WARP + lane;
            if (q >= piece && r > c && r - c <= p->reach)
                rests[q] = minus_term(rests[q], *in_triangle(r, c), x);
        }
    }
    return rests[piece];
}

/* One warp calls this. It tries each piece quickly, and goes over it again if it has to. */
DEVICE void solve_triangle(const substitution_arguments *p, int64_t top, const divisor *divisors,
                           number *rests) {
    UNROLLED (piece, ITEM_PIECES) {
        int r = piece * WARP + threadIdx.x;
        number before[ITEM_PIECES];
        UNROLLED (q, ITEM_PIECES) before[q] = rests[q];
        divisor d = divisors[r];
        number x = substitute_quickly(piece, &d, rests);
        if (!__all_sync(ALL_LANES, is_trusted(x))) {
            UNROLLED (q, ITEM_PIECES) rests[q] = before[q];
            x = substitute_safely(piece, p, &d, rests);
        }

        int64_t row = top + r;
        if (row < p->n && p->boxes) {
            send_real(p->boxes + row * PARTS, re_of(x));
            if (IS_COMPLEX) send_real(p->boxes + row * PARTS + 1, im_of(x));
        }
        if (row < p->n) p->x[stored_index(p, row) * p->incx] = x;
    }
}

KERNEL(solve_by_substitution, substitution_arguments, SCALAR_BYTES == 4 ? 2 : 1) {
    __shared__ unsigned ticket;
    __shared__ divisor divisors[ITEM_UNKNOWNS];
    __shared__ number unknowns[2][SLICE_TERMS];
    __shared__ number shares[ROW_SHARERS][ITEM_UNKNOWNS];
    seat own = seat_of(&p);
    EACH_ITEM (p) {
        if (threadIdx.x == 0) ticket = p.tickets ? draw_ticket(p.tickets) : 0;
        __syncthreads();
        int64_t top = (int64_t)ticket * ITEM_UNKNOWNS;
        int64_t row = top + own.row;
        number rest = own.share == 0 && row < p.n ? p.x[stored_index(&p, row) * p.incx] : zero();
        stage_triangle(&p, top);
        __syncthreads();
        if (threadIdx.x < ITEM_UNKNOWNS) divisors[threadIdx.x] = take_divisor(&p, top, threadIdx.x);

        shares[own.share][own.row] = subtract_slices(&p, top, rest, unknowns);
        __syncthreads();
        if (threadIdx.x >= WARP) continue;
        number rests[ITEM_PIECES];
        UNROLLED (q, ITEM_PIECES) {
            rests[q] = shares[0][q * WARP + threadIdx.x];
            UNROLLED (share, ROW_SHARERS - 1)
                rests[q] = add(rests[q], shares[share + 1][q * WARP + threadIdx.x]);
        }
        solve_triangle(&p, top, divisors, rests);
    }
}
