/* Tridiagonal systems. Each pivot waits for a division and a multiply-add, and the forward solve of
 * the first side runs in their shadow. Other sides go several at a time, to fill each other's
 * waits. */
#include "kernel/band/pivots.h"

enum { SIDES_AT_ONCE = 4 };

/* call(sides, x, ld, ...) for the columns of B from `first` on, with their number as a constant. */
#define FOR_SIDES(b, first, call, ...)                                                             \
    do {                                                                                           \
        int64_t side = (first);                                                                    \
        for (; side + SIDES_AT_ONCE <= (b)->columns; side += SIDES_AT_ONCE)                        \
            call(SIDES_AT_ONCE, (b)->base + side * (b)->ld, (b)->ld, __VA_ARGS__);                 \
        for (; side < (b)->columns; side++) call(1, (b)->base + side * (b)->ld, 0, __VA_ARGS__);   \
    } while (0)

/* ---- General ---- */

typedef struct {
    int64_t n;
    scalar *below, *diagonal, *above;
} tridiagonal;

/* gtsv has nowhere to keep L, so the sides after the first take it in runs of this many steps. */
enum { RUN_STEPS = 256 };

typedef struct {
    range steps;
    scalar multipliers[RUN_STEPS];
    bool exchanges[RUN_STEPS];
} run_of_steps;

/* One step on the side x. `rest` is what x(j) has become, and the result is the same of x(j + 1).
 */
INLINE scalar step_forwards(scalar *x, int64_t j, scalar rest, scalar multiplier, bool exchanges) {
    scalar top = exchanges ? x[j + 1] : rest;
    scalar bottom = exchanges ? rest : x[j + 1];
    x[j] = top;
    return minus_term(bottom, multiplier, top);
}

/* A real quotient is exact where it can be, so that a singular matrix is more often found so. */
INLINE scalar multiplier_of(scalar element, scalar pivot) {
    return IS_COMPLEX ? over_diagonal(element, &pivot, false) : quotient(element, pivot);
}

INLINE int64_t eliminate(const tridiagonal *a, run_of_steps *run, scalar *x) {
    range steps = run->steps;
    scalar pivot = a->diagonal[steps.begin];
    scalar rest = x ? x[steps.begin] : 0;
    for (int64_t j = steps.begin; j < steps.end; j++) {
        scalar under = a->below[j];
        scalar beside = a->above[j];
        scalar next = a->diagonal[j + 1];
        bool has_third = j + 2 < a->n;
        bool exchanges = isgreater(pivot_size(under), pivot_size(pivot));
        scalar multiplier = 0;
        if (exchanges) {
            multiplier = multiplier_of(pivot, under);
            a->diagonal[j] = under;
            a->above[j] = next;
            pivot = next_pivot(!has_third, beside, multiplier, next);
            if (has_third) {
                a->below[j] = a->above[j + 1];
                a->above[j + 1] = product(-multiplier, a->below[j]);
            }
        } else {
            a->diagonal[j] = pivot;
            if (pivot == 0) return j + 1;
            multiplier = multiplier_of(under, pivot);
            pivot = next_pivot(!has_third, next, multiplier, beside);
            if (has_third) a->below[j] = 0;
        }
        run->multipliers[j - steps.begin] = multiplier;
        run->exchanges[j - steps.begin] = exchanges;
        if (x) rest = step_forwards(x, j, rest, multiplier, exchanges);
    }
    a->diagonal[steps.end] = pivot;
    if (x) x[steps.end] = rest;
    return 0;
}

INLINE void repeat_steps(int sides, scalar *x, int64_t ld, const run_of_steps *run) {
    range steps = run->steps;
    scalar rest[SIDES_AT_ONCE];
    UNROLLED (s, sides) rest[s] = x[steps.begin + s * ld];
    for (int64_t j = steps.begin; j < steps.end; j++) {
        scalar multiplier = run->multipliers[j - steps.begin];
        bool exchanges = run->exchanges[j - steps.begin];
        UNROLLED (s, sides) rest[s] = step_forwards(x + s * ld, j, rest[s], multiplier, exchanges);
    }
    UNROLLED (s, sides) x[steps.end + s * ld] = rest[s];
}

/* U's last diagonal is where A's lowest was. */
INLINE void solve_with_u(int sides, scalar *x, int64_t ld, const tridiagonal *a) {
    scalar nearer[SIDES_AT_ONCE] = {0};
    scalar further[SIDES_AT_ONCE] = {0};
    for (int64_t j = a->n - 1; j >= 0; j--) {
        divisor pivot = divisor_of(a->diagonal[j]);
        scalar beside = j + 1 < a->n ? a->above[j] : 0;
        scalar third = j + 2 < a->n ? a->below[j] : 0;
        UNROLLED (s, sides) {
            scalar rest = minus_term(x[j + s * ld], third, further[s]);
            further[s] = nearer[s];
            nearer[s] = divided(minus_term(rest, beside, nearer[s]), &pivot);
            x[j + s * ld] = nearer[s];
        }
    }
}

int64_t PER_ISA(solve_tridiagonal)(scalar *below, scalar *diagonal, scalar *above, const dense *b) {
    const tridiagonal a = {b->rows, below, diagonal, above};
    run_of_steps run;
    for (int64_t j = 0; j < a.n - 1; j += RUN_STEPS) {
        run.steps = run_at(j, RUN_STEPS, a.n - 1);
        int64_t failed = eliminate(&a, &run, b->columns > 0 ? b->base : NULL);
        if (failed) return failed;
        FOR_SIDES(b, 1, repeat_steps, &run);
    }
    if (diagonal[a.n - 1] == 0) return a.n;
    FOR_SIDES(b, 0, solve_with_u, &a);
    return 0;
}

/* ---- Positive definite ---- */

int64_t PER_ISA(factor_definite_tridiagonal)(int64_t n, real *diagonal, scalar *below,
                                             early_side side) {
    scalar *x = side.x;
    real pivot = diagonal[0];
    scalar rest = x ? x[0] : 0;
    int64_t j = 0;
    for (; is_positive(pivot); j++) {
        if (x) {
            side.kept[j] = x[j];
            x[j] = rest;
        }
        if (j == n - 1) return 0;
        scalar multiplier = over_real(below[j], pivot);
        pivot = __real__ next_pivot(j + 2 == n, diagonal[j + 1], multiplier,
                                    conjugate_if(true, below[j]));
        below[j] = multiplier;
        diagonal[j + 1] = pivot;
        if (x) rest = minus_term(x[j + 1], multiplier, rest);
    }
    if (x) memcpy(x, side.kept, j * sizeof *x);
    return j + 1;
}

INLINE void solve_definite(int sides, scalar *x, int64_t ld, int64_t n, const real *diagonal,
                           const scalar *below, bool only_backwards) {
    scalar found[SIDES_AT_ONCE];
    UNROLLED (s, sides) found[s] = x[s * ld];
    for (int64_t j = 1; j < n && !only_backwards; j++) {
        scalar multiplier = below[j - 1];
        UNROLLED (s, sides) {
            found[s] = minus_term(x[j + s * ld], multiplier, found[s]);
            x[j + s * ld] = found[s];
        }
    }
    UNROLLED (s, sides) {
        found[s] = over_real(x[n - 1 + s * ld], diagonal[n - 1]);
        x[n - 1 + s * ld] = found[s];
    }
    for (int64_t j = n - 2; j >= 0; j--) {
        scalar multiplier = conjugate_if(true, below[j]);
        real pivot = diagonal[j];
        bool is_ordinary = is_ordinary_pivot(pivot);
        real reciprocal = 1 / real_in_register(is_ordinary ? pivot : 1);
        UNROLLED (s, sides) {
            scalar rest = x[j + s * ld];
            rest = is_ordinary ? times_real(rest, reciprocal) : over_real(rest, pivot);
            found[s] = minus_term(rest, multiplier, found[s]);
            x[j + s * ld] = found[s];
        }
    }
}

void PER_ISA(solve_definite_tridiagonal)(const real *diagonal, const scalar *below, const dense *b,
                                         bool only_backwards) {
    FOR_SIDES(b, 0, solve_definite, b->rows, diagonal, below, only_backwards);
}
