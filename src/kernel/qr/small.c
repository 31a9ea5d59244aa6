/* Small matrices, one reflector at a time, with vectors along the rows. lapack/qr/bits.h spells out
 * the arithmetic, which a lane of a batch repeats. */
#include "kernel/qr/reflector.h"
#include "kernel/qr/sums.h"

/* The vectors of a row that go down together. Their chains hide each other's latency. */
enum { GROUP = 4 };

/* The rows below row j of a group of columns, and the elements of x or v beside them. */
typedef struct {
    scalar *own_row;
    int64_t below;
    const scalar *x; /* beside row j */
    int64_t x_step;
    bool conjugated;
} window;

INLINE void add_dots(int vecs, const window *w, vec *sums) {
    factor signs = signs_of_multiplier(!w->conjugated);
    for (int64_t i = 1; i <= w->below; i++) {
        factor x = factor_all(w->x + i * w->x_step, signs);
        const scalar *row = w->own_row + i * SMALL_QR_ORDER;
        UNROLLED (v, vecs) sums[v] = multiply_add(v_load(row + v * VEC), x, sums[v]);
    }
}

/* Adds `to_own` to row j, and multiples of `to_others` to the rows below. If it `spares` some lanes
 * of the first vector, only those of `changed` are changed. */
INLINE void add_to_rows(int vecs, const window *w, const vec *to_own, const vec *to_others,
                        bool spares, mask changed) {
    factor signs = signs_of_multiplier(w->conjugated);
    for (int64_t i = 1; i <= w->below; i++) {
        factor x = factor_all(w->x + i * w->x_step, signs);
        scalar *row = w->own_row + i * SMALL_QR_ORDER;
        UNROLLED (v, vecs) {
            vec old = v_load(row + v * VEC);
            vec sum = multiply_add(to_others[v], x, old);
            v_store(row + v * VEC, spares && v == 0 ? v_select(changed, sum, old) : sum);
        }
    }
    UNROLLED (v, vecs) {
        vec old = v_load(w->own_row + v * VEC);
        vec sum = old + to_own[v];
        v_store(w->own_row + v * VEC, spares && v == 0 ? v_select(changed, sum, old) : sum);
    }
}

/* ---- Factoring ---- */

static bool has_safe_columns(const small_matrix *a) {
    ivec least = i_splat((lane_integer)(EXPONENT_BIAS - SAFE_EXPONENT) << FRACTION_BITS);
    ivec limit = i_splat((lane_integer)(EXPONENT_BIAS + SAFE_EXPONENT) << FRACTION_BITS);
    for (int64_t j = 0; j < a->columns; j += VEC) {
        ivec largest = {0};
        for (int64_t i = 0; i < a->rows; i++)
            largest = with_magnitudes(largest, v_load(&a->row[i][j]));
        if (IS_COMPLEX) largest = with_magnitudes(largest, v_swap_parts((vec)largest));
        uint32_t safe = i_at_least_bits(largest, least) & ~i_at_least_bits(largest, limit);
        if (scalar_bits(0, a->columns - j, VEC) & ~(uint64_t)safe) return false;
    }
    return true;
}

INLINE real squares_below(const small_matrix *a, int64_t j) {
    real squares = 0;
    for (int64_t i = j + 1; i < a->rows; i++) {
        const real *parts = (const real *)&a->row[i][j];
        UNROLLED (part, PARTS) squares = fused(parts[part], parts[part], squares);
    }
    return squares;
}

/* The dot products are with x itself, so they need not wait for the square root or the division. */
INLINE void eliminate(int vecs, const window *w, const reflector *h, real inverse_beta,
                      mask changed) {
    vec dots[GROUP], to_own[GROUP], to_others[GROUP];
    UNROLLED (v, vecs) dots[v] = v_zero();
    add_dots(vecs, w, dots);
    factor pivot = factor_all(&h->pivot, signs_of_multiplier(true));
    UNROLLED (v, vecs) {
        to_own[v] = multiply_add(v_load(w->own_row + v * VEC), pivot, dots[v]) * inverse_beta;
        to_others[v] = multiply(to_own[v], times(&h->scale));
    }
    add_to_rows(vecs, w, to_own, to_others, true, changed);
}

/* Turns each x into its v. */
INLINE void scale_below_diagonal(small_matrix *a, const scalar *scales, int64_t steps) {
    for (int64_t j = 0; j < steps; j += VEC) {
        factor by = factor_each(v_load(scales + j), signs_of_multiplier(false));
        for (int64_t i = j + 1; i < a->rows; i++) {
            vec row = v_load(&a->row[i][j]);
            v_store(&a->row[i][j],
                    v_select(first_scalars(min(i - j, VEC)), multiply(row, by), row));
        }
    }
}

bool PER_ISA(factor_small)(small_matrix *a, scalar *tau) {
    if (!has_safe_columns(a)) return false;
    int64_t steps = min(a->rows, a->columns);
    /* A real last row has nothing below it, so its H is I. */
    if (!IS_COMPLEX && steps == a->rows) tau[--steps] = 0;

    scalar scales[SMALL_QR_ORDER];
    UNROLLED (v, SMALL_QR_ORDER / VEC) v_store(scales + v * VEC, v_zero());
    for (int64_t j = 0; j < steps; j++) {
        real squares = squares_below(a, j);
        if (!is_ordinary(a->row[j][j], squares)) return false;
        reflector h = reflector_for(a->row[j][j], squares);
        real inverse_beta = 1 / h.beta;
        for (int64_t first = (j + 1) & -VEC; first < a->columns; first += GROUP * VEC) {
            window w = {&a->row[j][first], a->rows - 1 - j, &a->row[j][j], SMALL_QR_ORDER, false};
            int64_t vecs = min(divide_up(a->columns - first, VEC), GROUP);
            mask changed = scalars_from(max(j + 1 - first, 0));
            WITH_CONSTANT(vecs, GROUP, eliminate, &w, &h, inverse_beta, changed);
        }
        a->row[j][j] = h.beta;
        scales[j] = h.scale;
        tau[j] = h.tau;
    }
    scale_below_diagonal(a, scales, steps);
    return true;
}

/* ---- Applying ---- */

INLINE void reflect_group(int vecs, const window *w, scalar minus_tau) {
    vec sums[GROUP];
    UNROLLED (v, vecs) sums[v] = v_load(w->own_row + v * VEC);
    add_dots(vecs, w, sums);
    UNROLLED (v, vecs) sums[v] = multiply(sums[v], times(&minus_tau));
    add_to_rows(vecs, w, sums, sums, false, scalars_from(0));
}

void PER_ISA(reflect_small)(const matrix *v, int64_t count, const scalar *tau, bool ascending,
                            small_matrix *c) {
    for (int64_t turn = 0; turn < count; turn++) {
        int64_t j = ascending ? turn : count - 1 - turn;
        if (tau[j] == 0) continue;
        for (int64_t first = 0; first < c->columns; first += GROUP * VEC) {
            window w = {.own_row = &c->row[j][first],
                        .below = c->rows - 1 - j,
                        .x = v->base + j * (v->step + 1),
                        .x_step = v->transposed ? v->step : 1,
                        .conjugated = v->conjugated};
            int64_t vecs = min(divide_up(c->columns - first, VEC), GROUP);
            WITH_CONSTANT(vecs, GROUP, reflect_group, &w, -tau[j]);
        }
    }
}
