/* Solves with many sides, one in each lane. A row of B is then a few vectors, and the elements of
 * the band are broadcast from where they lie. So its corners need no zeros, a transpose only swaps
 * two strides, and rows are exchanged in whole vectors.
 *
 * A row takes its terms one at a time, the furthest first, except as step_backwards says. */
#include "kernel/band/terms.h"

/* Four rows of two or four vectors keep half of the registers summing. */
enum { ROWS_AT_ONCE = 4, MOST_VECS = VEC_REGISTERS / 8 };

/* As a number of vectors, this means one side where it lies in B. */
enum { IN_PLACE = 0 };

typedef struct {
    vec v[MOST_VECS];
} row;

INLINE int vectors_in(int vecs) { return vecs + (vecs == IN_PLACE); }

INLINE row load_row(int vecs, const scalar *from) {
    row r = {0};
    UNROLLED (k, vectors_in(vecs))
        r.v[k] = vecs == IN_PLACE ? v_load_piece(from, 1) : v_load(from + k * VEC);
    return r;
}

INLINE void store_row(int vecs, scalar *to, const row *r) {
    UNROLLED (k, vectors_in(vecs)) v_store_piece(to + k * VEC, r->v[k], vecs == IN_PLACE ? 1 : VEC);
}

/* rest = rest - x a, or with the conjugate of a. */
INLINE void take_term(int vecs, row *rest, const row *x, const scalar *a, bool conjugated) {
    UNROLLED (k, vectors_in(vecs)) {
        rest->v[k] = v_fnma(x->v[k], v_splat(__real__(*a)), rest->v[k]);
        if (IS_COMPLEX)
            rest->v[k] = v_fnma(times_i(x->v[k], conjugated), v_splat(__imag__(*a)), rest->v[k]);
    }
}

/* ---- Triangles ---- */

static __attribute__((cold, noinline)) vec quotients(vec v, scalar diagonal) {
    scalar each[VEC];
    v_store(each, v);
    for (int i = 0; i < VEC; i++) each[i] = quotient(each[i], diagonal);
    return v_load(each);
}

INLINE void divide_row(int vecs, row *r, scalar diagonal) {
    divisor by = divisor_of(diagonal);
    UNROLLED (k, vectors_in(vecs))
        r->v[k] = by.is_safe ? v_times(r->v[k], joined_pair(by.reciprocal))
                             : quotients(r->v[k], diagonal);
}

/* A triangle with its rows and columns in the order in which their x are found. Element (i, t) is
 * at a + i*row_step + t*term_step, and row i of B at x + (i - first)*x_step. */
typedef struct {
    const scalar *a;
    int64_t row_step, term_step, width;
    bool unit, conjugated;
    const real *divisors; /* Row i has that at -i. */
    scalar *x;
    int64_t first, x_step;
} ordered_triangle;

INLINE scalar *row_at(const ordered_triangle *s, int64_t i) {
    return s->x + (i - s->first) * s->x_step;
}

/* The rows from i on. Each but the last starts with a few terms of its own. They then share the
 * terms up to i, and at last each is finished and enters the later ones. */
INLINE void solve_rows(int vecs, int rows, const ordered_triangle *s, int64_t i) {
    const scalar *a = s->a + i * s->row_step;
    int64_t shared = max(i + rows - 1 - s->width, 0);
    row rest[ROWS_AT_ONCE];
    UNROLLED (r, rows) {
        rest[r] = load_row(vecs, row_at(s, i + r));
        if (rows == 1 && s->divisors) divide_row(vecs, rest, s->divisors[-i]);
        for (int64_t t = max(i + r - s->width, 0); r < rows - 1 && t < shared; t++) {
            row x = load_row(vecs, row_at(s, t));
            take_term(vecs, rest + r, &x, a + r * s->row_step + t * s->term_step, s->conjugated);
        }
    }
    const scalar *found = row_at(s, shared);
    a += shared * s->term_step;
    for (int64_t t = shared; t < i; t++, found += s->x_step, a += s->term_step) {
        /* Where these rows lie across the columns, the hardware cannot foresee the next ones. */
        if (rows > 1) __builtin_prefetch(a + (CACHE_LINE + rows) * s->row_step, 0, 2);
        row x = load_row(vecs, found);
        UNROLLED (r, rows) take_term(vecs, rest + r, &x, a + r * s->row_step, s->conjugated);
    }
    UNROLLED (t, rows) {
        const scalar *terms = a + t * s->term_step;
        if (!s->unit)
            divide_row(vecs, rest + t, conjugate_if(s->conjugated, terms[t * s->row_step]));
        store_row(vecs, row_at(s, i + t), rest + t);
        UNROLLED (r, rows)
            if (r > t) take_term(vecs, rest + r, rest + t, terms + r * s->row_step, s->conjugated);
    }
}

INLINE void sweep_triangle(int vecs, const band_sweep *sweep, range steps, side_rows b) {
    const matrix *a = &sweep->a;
    bool forwards = sweeps_forwards(sweep);
    int64_t direction = forwards ? 1 : -1;
    int64_t last = sweep->n - 1;
    const ordered_triangle s = {.a = a->base + (forwards ? 0 : last * (a->step + 1)),
                                .row_step = direction * (a->transposed ? a->step : 1),
                                .term_step = direction * (a->transposed ? 1 : a->step),
                                .width = bandwidth(a),
                                .unit = a->unit,
                                .conjugated = a->conjugated,
                                .divisors = sweep->divisors ? sweep->divisors + last : NULL,
                                .x = b.x,
                                .first = forwards ? b.first : last - b.first,
                                .x_step = direction * b.ld};
    int64_t i = forwards ? steps.begin : sweep->n - steps.end;
    int64_t end = i + length_of(steps);
    if (vecs != IN_PLACE && s.width >= ROWS_AT_ONCE - 1)
        for (; i + ROWS_AT_ONCE <= end; i += ROWS_AT_ONCE) solve_rows(vecs, ROWS_AT_ONCE, &s, i);
    for (; i < end; i++) solve_rows(vecs, 1, &s, i);
}

/* ---- The steps of an LU ---- */

typedef struct {
    band_sweep sweep;
    side_rows b;
} lu_steps;

INLINE scalar *side_row(const lu_steps *s, int64_t i) {
    return s->b.x + (i - s->b.first) * s->b.ld;
}
INLINE int64_t pivot_row(const lu_steps *s, int64_t j) { return index_at(s->sweep.pivots, j) - 1; }
INLINE int64_t last_row(const lu_steps *s, int64_t j) {
    return min(j + s->sweep.a.below, s->sweep.n - 1);
}

INLINE const scalar *multiplier(const lu_steps *s, int64_t i, int64_t j) {
    return s->sweep.a.base + i + j * s->sweep.a.step;
}

/* Exchanges `own`, which is row j, with the pivot row of step j, and returns that. */
INLINE row exchange(int vecs, const lu_steps *s, int64_t j, row own) {
    row other = load_row(vecs, side_row(s, pivot_row(s, j)));
    store_row(vecs, side_row(s, j), &other);
    store_row(vecs, side_row(s, pivot_row(s, j)), &own);
    return other;
}

/* Row i takes the terms of `count` steps from j on, which have found these x. */
INLINE void update_row(int vecs, int count, const lu_steps *s, int64_t i, int64_t j, const row *x) {
    row rest = load_row(vecs, side_row(s, i));
    UNROLLED (t, count) take_term(vecs, &rest, x + t, multiplier(s, i, j + t), false);
    store_row(vecs, side_row(s, i), &rest);
}

INLINE void step_forwards(int vecs, const lu_steps *s, int64_t j) {
    row x = exchange(vecs, s, j, load_row(vecs, side_row(s, j)));
    for (int64_t i = j + 1; i <= last_row(s, j); i++) update_row(vecs, 1, s, i, j, &x);
}

INLINE void take_row(int vecs, const lu_steps *s, int64_t i, int64_t j, row *rest) {
    row x = load_row(vecs, side_row(s, i));
    take_term(vecs, rest, &x, multiplier(s, i, j), s->sweep.a.conjugated);
}

/* Many terms go to TRANSPOSED_CHAINS sums in turn, of which the first starts from row j. */
INLINE void step_backwards(int vecs, const lu_steps *s, int64_t j) {
    row rest[TRANSPOSED_CHAINS] = {load_row(vecs, side_row(s, j))};
    int64_t i = last_row(s, j);
    if (i - j > MOST_MULTIPLIERS_SINGLY) {
        for (; i - TRANSPOSED_CHAINS >= j; i -= TRANSPOSED_CHAINS)
            UNROLLED (c, TRANSPOSED_CHAINS) take_row(vecs, s, i - c, j, rest + c);
        UNROLLED (c, TRANSPOSED_CHAINS - 1)
            UNROLLED (k, vectors_in(vecs)) rest[0].v[k] += rest[c + 1].v[k];
    }
    for (; i > j; i--) take_row(vecs, s, i, j, rest);
    exchange(vecs, s, j, rest[0]);
}

INLINE bool is_among(int64_t i, const int64_t *rows, int count) {
    bool found = false;
    for (int k = 0; k < count; k++) found |= rows[k] == i;
    return found;
}

/* ROWS_AT_ONCE steps, in one pass over most rows. A few must take them one at a time: the steps'
 * own rows, their pivot rows, and those that the first step does not reach. */
INLINE void steps_forwards(int vecs, const lu_steps *s, int64_t j) {
    range common = {j + ROWS_AT_ONCE, last_row(s, j) + 1};
    int64_t moved[ROWS_AT_ONCE];
    int64_t singly[3 * ROWS_AT_ONCE];
    int count = 0;
    for (int t = 0; t < ROWS_AT_ONCE; t++) {
        moved[t] = pivot_row(s, j + t);
        bool is_common = moved[t] >= common.begin && moved[t] < common.end;
        if (is_common && !is_among(moved[t], moved, t)) singly[count++] = moved[t];
        singly[count++] = j + t;
        singly[count++] = common.end + t;
    }
    for (int64_t t = j; t < common.begin; t++) {
        row x = exchange(vecs, s, t, load_row(vecs, side_row(s, t)));
        for (int k = 0; k < count; k++)
            if (singly[k] > t && singly[k] <= last_row(s, t))
                update_row(vecs, 1, s, singly[k], t, &x);
    }
    row x[ROWS_AT_ONCE];
    UNROLLED (t, ROWS_AT_ONCE) x[t] = load_row(vecs, side_row(s, j + t));
    for (int64_t i = common.begin; i < common.end; i++) {
        bool has_moved = false;
        UNROLLED (t, ROWS_AT_ONCE) has_moved |= moved[t] == i;
        if (!has_moved) update_row(vecs, ROWS_AT_ONCE, s, i, j, x);
    }
}

INLINE void sweep_multipliers(int vecs, const band_sweep *sweep, range steps, side_rows b) {
    /* With fewer multipliers, sorting out the rows takes longer than the one pass saves. */
    enum { FEWEST_FOR_ONE_PASS = 48 };
    const lu_steps s = {*sweep, b}; /* No store can alias this copy. */
    if (sweep->a.transposed) {
        for (int64_t j = steps.end - 1; j >= steps.begin; j--) step_backwards(vecs, &s, j);
        return;
    }
    int64_t j = steps.begin;
    for (; vecs > 1 && j + ROWS_AT_ONCE <= steps.end && last_row(&s, j) - j >= FEWEST_FOR_ONE_PASS;
         j += ROWS_AT_ONCE)
        steps_forwards(vecs, &s, j);
    for (; j < steps.end; j++) step_forwards(vecs, &s, j);
}

INLINE void sweep_vectors(int vecs, const band_sweep *sweep, range steps, side_rows b) {
    if (sweep->pivots.first)
        sweep_multipliers(vecs, sweep, steps, b);
    else
        sweep_triangle(vecs, sweep, steps, b);
}

void PER_ISA(sweep_in_lanes)(const band_sweep *sweep, range steps, const side_rows *rows) {
    side_rows b = *rows;
    if (b.ld == 1) {
        sweep_vectors(IN_PLACE, sweep, steps, b);
        return;
    }
    for (int64_t left = divide_up(b.sides, VEC); left > 0;) {
        int64_t vecs = min(left, MOST_VECS);
        WITH_CONSTANT(vecs, MOST_VECS, sweep_vectors, sweep, steps, b);
        b.x += vecs * VEC;
        left -= vecs;
    }
}
