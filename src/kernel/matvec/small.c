/* A whole product by panels, for a band or triangle so small that its sums and dot products fit on
 * the stack. Such a call takes nanoseconds, so each common form has a function of its own. */
#include "kernel/matvec/triangle.h"

/* A symmetric product has both sums and dot products. Any other has one of them, and x itself if
 * the diagonal is a unit one. */
INLINE void finish_product(use uses, const matvec *p, const scalar *sums, const scalar *dots,
                           const scalar *alpha) {
    const scalar *second = NULL;
    if (uses == ADD_AND_DOT)
        second = dots;
    else if (p->a.unit)
        second = p->x.first;
    finish(uses & ADD ? p->m : p->n, uses & ADD ? sums : dots, second, alpha, p->beta, p->y.first,
           p->z.first);
}

INLINE void multiply_plain_triangle(use uses, bool lower, const matvec *p) {
    _Alignas(CACHE_LINE_BYTES) scalar lines[SMALL_ORDER];
    _Alignas(CACHE_LINE_BYTES) scalar dots[SMALL_ORDER];
    int64_t n = p->n;
    if (n <= 0) __builtin_unreachable(); /* This spares the loops their first tests. */

    /* The rows that fill up the last line lie above a lower triangle, and below an upper one. */
    int64_t spare_rows = -n & (LINE - 1);
    scalar *sums = lower ? lines + spare_rows : lines;
    panel_pass pass = pass_over(uses, 0, &p->a, n, p->x.first, sums, dots);
    if (uses & ADD) clear_sums(lines, (range){0, n + spare_rows});
    multiply_triangle_panels(uses, lower, false, &pass, (range){0, n});
    finish_product(uses, p, sums, dots, uses == ADD_AND_DOT ? p->alpha : NULL);
}

/* trmv without a transpose, of an order up to LINE. Its sums never leave their registers. */
INLINE void add_within_line(bool lower, const matvec *p) {
    const matrix *a = &p->a;
    int64_t n = p->n;
    factor signs = signs_for(a->conjugated);
    vec sums[LINE_VECS];
    UNROLLED (v, LINE_VECS) sums[v] = v_zero();
    for (int64_t j = 0; j < n; j++) {
        factor x = factor_all(p->x.first + j, signs);
        UNROLLED (v, LINE_VECS) {
            if (v > 0 && v * VEC >= n) break;
            int64_t bottom = lower ? n : j + 1 + a->below;
            mask held = v_lanes_before(bottom * PARTS - v * LANES);
            if (lower) held &= v_lanes_from((j - a->above) * PARTS - v * LANES);
            vec column = v_load_masked(a->base + j * a->step + v * VEC, held);
            sums[v] = multiply_add_masked(column, x, sums[v], held);
        }
    }
    UNROLLED (v, LINE_VECS) {
        if (v > 0 && v * VEC >= n) break;
        int64_t count = min(n - v * VEC, VEC);
        if (a->unit) sums[v] += v_load_first(p->x.first + v * VEC, count);
        store_in_pieces(p->z.first + v * VEC, v_settle_zero(sums[v]), count);
    }
}

/* As separate functions, each of these saves only the registers that it needs. */
NOT_INLINE void add_lower_line(const matvec *p) { add_within_line(true, p); }
NOT_INLINE void add_upper_line(const matvec *p) { add_within_line(false, p); }
NOT_INLINE void add_lower(const matvec *p) { multiply_plain_triangle(ADD, true, p); }
NOT_INLINE void add_upper(const matvec *p) { multiply_plain_triangle(ADD, false, p); }
NOT_INLINE void dot_lower(const matvec *p) { multiply_plain_triangle(DOT, true, p); }
NOT_INLINE void dot_upper(const matvec *p) { multiply_plain_triangle(DOT, false, p); }
NOT_INLINE void mirror_lower(const matvec *p) { multiply_plain_triangle(ADD_AND_DOT, true, p); }
NOT_INLINE void mirror_upper(const matvec *p) { multiply_plain_triangle(ADD_AND_DOT, false, p); }

/* The lines of the sums may pass both ends of the matrix. */
NOT_INLINE void multiply_any(const matvec *p) {
    _Alignas(CACHE_LINE_BYTES) scalar lines[SMALL_ORDER + 2 * LINE];
    _Alignas(CACHE_LINE_BYTES) scalar dots[SMALL_ORDER];
    scalar *sums = lines - line_start(&p->a, p->m, 0);
    columns_kernel *kernel =
        p->a.curve ? PER_ISA(multiply_packed_columns) : PER_ISA(multiply_any_columns);
    kernel(&p->a, p->m, p->x.first, (range){0, p->n}, sums, dots);
    finish_product(use_of(&p->a), p, sums, dots, p->alpha);
}

INLINE void run_either(product_kernel *if_lower, product_kernel *if_upper, const matvec *p) {
    if (p->a.lower)
        if_lower(p);
    else
        if_upper(p);
}

void PER_ISA(multiply_small)(const matvec *p) {
    assert(max(p->m, p->n) <= SMALL_ORDER);
    const matrix *a = &p->a;
    if (!is_plain_triangle(a, p->n))
        multiply_any(p);
    else if (use_of(a) == ADD && p->n <= LINE)
        run_either(add_lower_line, add_upper_line, p);
    else if (use_of(a) == ADD)
        run_either(add_lower, add_upper, p);
    else if (use_of(a) == DOT)
        run_either(dot_lower, dot_upper, p);
    else
        run_either(mirror_lower, mirror_upper, p);
}
