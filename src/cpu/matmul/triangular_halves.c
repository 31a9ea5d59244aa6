/* A triangle is halved until it is small, and the rectangles between the halves go to the general
 * product. The cuts follow from its order alone. */
#include "core/divide.h"
#include "cpu/matmul/triangular.h"

static bool find_reciprocals(const triangle_product *small, scalar *reciprocals) {
    for (int64_t j = 0; j < small->order; j++) {
        scalar diagonal = small->t[j * (small->row_step + small->column_step)];
        if (!has_safe_reciprocal(diagonal)) return false;
        reciprocals[j] = reciprocal_of(diagonal);
    }
    return true;
}

/* The kernel takes an upper triangle. A lower one is an upper one that is counted from its end. */
static void run_kernel(const triangular_system *s, triangle_product *small, const scalar *b,
                       int64_t ldb, scalar *c, int64_t ldc) {
    const matmul_kernels *k = active_matmul_kernels();
    int64_t first = s->forwards ? 0 : small->order - 1;
    small->b = b + first * ldb;
    small->c = c + first * ldc;
    small->ldb = s->forwards ? ldb : -ldb;
    small->ldc = s->forwards ? ldc : -ldc;
    if (s->solves)
        k->solve_with_triangle(small);
    else
        k->multiply_by_triangle(small);
}

void apply_small(const triangular_system *s, range sides, range columns, const scalar *alpha) {
    assert(length_of(columns) <= SMALL_TRIANGLE);
    int64_t direction = s->forwards ? 1 : -1;
    int64_t first = s->forwards ? columns.begin : columns.end - 1;
    triangle_product small;
    small.rows = length_of(sides);
    small.order = length_of(columns);
    small.t = s->t.base + first * (s->t.step + 1);
    small.row_step = direction * row_step_of(&s->t);
    small.column_step = direction * column_step_of(&s->t);
    small.unit = s->unit;
    small.conjugated = s->t.conjugated;
    small.alpha = alpha;
    scalar reciprocals[SMALL_TRIANGLE];
    bool has_reciprocals = s->solves && !s->unit && find_reciprocals(&small, reciprocals);
    small.reciprocals = has_reciprocals ? reciprocals : NULL;

    dense b = part_of(s, s->b, sides, columns);
    dense c = part_of(s, s->c, sides, columns);
    if (s->from_right) {
        run_kernel(s, &small, b.base, b.ld, c.base, c.ld);
        return;
    }

    /* The kernel wants the sides down the columns, so a strip of them at a time is transposed. */
    const matmul_kernels *k = active_matmul_kernels();
    _Alignas(CACHE_LINE_BYTES) scalar strip[TALLEST_STRIP * SMALL_TRIANGLE];
    int64_t height = k->strip_rows;
    for (int64_t done = 0; done < length_of(sides); done += height) {
        small.rows = min(length_of(sides) - done, height);
        k->transpose(small.order, small.rows, b.base + done * b.ld, b.ld, strip, height);
        run_kernel(s, &small, strip, height, strip, height);
        k->transpose(small.rows, small.order, strip, height, c.base + done * c.ld, c.ld);
    }
}

void apply_rectangle(execution *e, const triangular_system *s, range sides, range early, range late,
                     const scalar *alpha) {
    static const scalar minus_one = -1;
    assert(!s->solves || s->b.base == s->c.base);
    matrix t = corner_of(s->t, early.begin, late.begin);
    matrix b = as_input(part_of(s, s->b, sides, early));
    dense c = part_of(s, s->c, sides, late);
    const scalar *of_sums = s->solves ? &minus_one : alpha;
    const scalar *of_c = s->solves ? alpha : &one;
    matmul product = s->from_right
                         ? product_into(c, length_of(early), of_sums, b, t, of_c)
                         : product_into(c, length_of(early), of_sums, transpose_of(t), b, of_c);
    /* Dot products depend on the number of sides, so they need a call that no thread count cuts. */
    if (s->sides <= FEW_COLUMNS)
        cpu_matmul(e, &product);
    else
        matmul_by_chains(e, &product);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the columns */
void apply_by_halves(execution *e, const triangular_system *s, range sides, range columns,
                     const scalar *alpha) {
    int64_t order = length_of(columns);
    if (order <= SMALL_TRIANGLE) {
        apply_small(s, sides, columns, alpha);
        return;
    }
    /* The last halvings would each pass over all the sides, so those go in slabs that stay cached.
     */
    int64_t slab = round_up(scalars_within_l2() / 2 / order, TALLEST_STRIP);
    if (order <= DEPTH && length_of(sides) >= 2 * slab) {
        for (int64_t i = sides.begin; i < sides.end; i += slab)
            apply_by_halves(e, s, piece_at(i, slab, sides.end), columns, alpha);
        return;
    }

    int64_t middle = columns.begin + round_up(order / 2, SMALL_TRIANGLE);
    range early = s->forwards ? (range){columns.begin, middle} : (range){middle, columns.end};
    range late = s->forwards ? (range){middle, columns.end} : (range){columns.begin, middle};
    if (s->solves) {
        apply_by_halves(e, s, sides, early, alpha);
        apply_rectangle(e, s, sides, early, late, alpha);
        apply_by_halves(e, s, sides, late, &one);
    } else { /* C may be B, whose early columns are needed to the end. */
        apply_by_halves(e, s, sides, late, alpha);
        apply_rectangle(e, s, sides, early, late, alpha);
        apply_by_halves(e, s, sides, early, alpha);
    }
}
