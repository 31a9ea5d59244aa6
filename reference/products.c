#include "products.h"

static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

static struct ref_sum term_of(bool is_complex, struct ref_value a, struct ref_value b) {
    struct ref_sum term = is_complex ? ref_complex_times(ref_exactly(a), ref_exactly(b))
                                     : ref_scaled(a, ref_exactly(b));
    term.terms = 1;
    return term;
}

/* ---- Dot products ---- */

/* A row of the left factor, or a column of the right one. */
struct factor_line {
    const struct ref_matrix *matrix;
    bool is_row;
    int64_t index;
};

/* Terms first to last, both included. */
struct terms {
    int64_t first, last;
};

/* Leaves out the terms that lie outside the line's band or triangle. */
static struct terms within_band(struct terms terms, struct factor_line line) {
    const struct ref_layout *layout = &line.matrix->layout;
    int64_t before = line.is_row ? layout->below : layout->above;
    int64_t after = line.is_row ? layout->above : layout->below;
    if (line.matrix->structure != REF_GENERAL) before = after = larger(before, after);
    return (struct terms){larger(terms.first, line.index - before),
                          smaller(terms.last, line.index + after)};
}

/* Steps along a line on one side of the diagonal, where it is all stored or all mirrored. The tests
 * spend much of their time here, and ref_element would take several times as long. */
struct walk {
    const struct ref_matrix *matrix;
    int64_t position, step, curve;
    double imaginary_sign;
};

static struct walk walk_from(struct factor_line line, int64_t term) {
    const struct ref_matrix *m = line.matrix;
    const struct ref_layout *layout = &m->layout;
    const bool is_mirrored = line.is_row ? !ref_is_stored(layout, line.index, term)
                                         : !ref_is_stored(layout, term, line.index);
    const bool conjugates = m->conjugated != (is_mirrored && m->structure == REF_HERMITIAN);
    struct walk walk = {.matrix = m, .imaginary_sign = conjugates ? -1 : 1};
    if (line.is_row != is_mirrored) {
        walk.position = ref_position(layout, line.index, term);
        walk.curve = layout->column_curve;
        walk.step = layout->column_step + term * walk.curve;
    } else {
        walk.position = ref_position(layout, term, line.index);
        walk.curve = layout->row_curve;
        walk.step = layout->row_step + term * walk.curve;
    }
    return walk;
}

static inline struct ref_value next_value(struct walk *walk) {
    struct ref_value v = ref_stored(walk->matrix, walk->position);
    v.im *= walk->imaginary_sign;
    walk->position += walk->step;
    walk->step += walk->curve;
    return v;
}

static struct ref_sum sum_of_walks(struct walk left, struct walk right, int64_t count) {
    const bool is_complex = ref_is_complex(left.matrix->type);
    long double re = 0;
    long double im = 0;
    double size = 0;
    for (int64_t term = 0; term < count; term++) {
        const struct ref_value a = next_value(&left);
        const struct ref_value b = next_value(&right);
        re += (long double)a.re * b.re;
        if (is_complex) {
            re -= (long double)a.im * b.im;
            im += (long double)a.re * b.im + (long double)a.im * b.re;
        }
        size += (fabs(a.re) + fabs(a.im)) * (fabs(b.re) + fabs(b.im));
    }
    return (struct ref_sum){re, im, size, count};
}

/* Whether the line's element in this term is a diagonal one, at which a walk must stop. */
static bool is_turning_point(struct factor_line line, int64_t term) {
    return term == line.index &&
           (line.matrix->unit_diagonal || line.matrix->structure != REF_GENERAL);
}

static int64_t end_of_walk(struct factor_line line, int64_t term, int64_t end) {
    return term < line.index && is_turning_point(line, line.index) ? smaller(line.index, end) : end;
}

static struct ref_sum dot_over(const struct ref_matrix *a, const struct ref_matrix *b, int64_t i,
                               int64_t j, struct terms terms) {
    const struct factor_line row = {.matrix = a, .is_row = true, .index = i};
    const struct factor_line column = {.matrix = b, .is_row = false, .index = j};
    terms = within_band(within_band(terms, row), column);

    struct ref_sum sum = {0};
    int64_t term = terms.first;
    while (term <= terms.last) {
        if (is_turning_point(row, term) || is_turning_point(column, term)) {
            sum = ref_plus(sum, term_of(ref_is_complex(a->type), ref_element(a, i, term),
                                        ref_element(b, term, j)));
            term++;
        } else {
            const int64_t end = end_of_walk(row, term, end_of_walk(column, term, terms.last + 1));
            sum = ref_plus(sum,
                           sum_of_walks(walk_from(row, term), walk_from(column, term), end - term));
            term = end;
        }
    }
    return sum;
}

struct ref_sum ref_dot(const struct ref_matrix *a, const struct ref_matrix *b, int64_t i,
                       int64_t j) {
    return dot_over(a, b, i, j, (struct terms){0, a->layout.columns - 1});
}

/* ---- The operations ---- */

static struct ref_sum scaled_element(struct ref_value factor, const struct ref_matrix *m, int64_t i,
                                     int64_t j) {
    if (ref_is_zero(factor)) return (struct ref_sum){0};
    return ref_scaled(factor, ref_exactly(ref_element(m, i, j)));
}

static struct ref_sum scaled_dot(const struct ref_product *p, int64_t i, int64_t j) {
    if (ref_is_zero(p->alpha)) return (struct ref_sum){0};
    return ref_scaled(p->alpha, ref_dot(&p->a, &p->b, i, j));
}

struct ref_sum ref_product_element(const struct ref_product *p, int64_t i, int64_t j) {
    return ref_plus(scaled_dot(p, i, j), scaled_element(p->beta, &p->c, i, j));
}

struct ref_sum ref_rank_2k_element(const struct ref_product *p, int64_t i, int64_t j) {
    struct ref_sum mirrored = scaled_dot(p, j, i);
    if (p->c.structure == REF_HERMITIAN) mirrored.im = -mirrored.im;
    return ref_plus(ref_product_element(p, i, j), mirrored);
}

/* long double has the range for the square of any divisor. */
static struct ref_sum quotient(bool is_complex, struct ref_sum x, struct ref_value divisor) {
    if (!is_complex)
        return (struct ref_sum){x.re / divisor.re, 0, x.size / fabs(divisor.re), x.terms};
    const struct ref_sum d = ref_exactly((struct ref_value){divisor.re, -divisor.im});
    const long double square = d.re * d.re + d.im * d.im;
    x = ref_complex_times(x, d);
    return (struct ref_sum){x.re / square, x.im / square, x.size / square, x.terms};
}

struct ref_sum ref_solution_element(const struct ref_solve *s, int64_t i, int64_t j) {
    if (ref_is_zero(s->alpha)) return (struct ref_sum){0};
    const struct ref_matrix *left = s->side == TSR_LEFT ? &s->a : &s->x;
    const struct ref_matrix *right = s->side == TSR_LEFT ? &s->x : &s->a;
    const int64_t own = s->side == TSR_LEFT ? i : j;
    const struct terms before = {0, own - 1};
    const struct terms after = {own + 1, s->a.layout.rows - 1};
    const struct ref_sum others =
        ref_plus(dot_over(left, right, i, j, before), dot_over(left, right, i, j, after));
    const struct ref_sum rest = ref_plus(scaled_element(s->alpha, &s->b, i, j),
                                         ref_scaled((struct ref_value){-1, 0}, others));
    return quotient(ref_is_complex(s->a.type), rest, ref_element(&s->a, own, own));
}

struct ref_sum ref_combined_element(struct ref_value alpha, const struct ref_matrix *a,
                                    struct ref_value beta, const struct ref_matrix *b, int64_t i,
                                    int64_t j) {
    return ref_plus(scaled_element(alpha, a, i, j), scaled_element(beta, b, i, j));
}

struct ref_sum ref_diagonal_product_element(tsr_side side, const struct ref_matrix *a,
                                            const struct ref_matrix *x, int64_t i, int64_t j) {
    return term_of(ref_is_complex(a->type), ref_element(x, side == TSR_LEFT ? i : j, 0),
                   ref_element(a, i, j));
}
