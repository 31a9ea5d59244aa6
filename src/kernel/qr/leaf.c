/* QR of a narrow block, in one pass down its tiles for each column.
 *
 * Pass j applies reflector j - 1, and dots the new x, which is column j below the diagonal, with
 * itself and with each later column a. H^H then adds q v to a, where
 *
 *     q = -conj(tau) v^H a = (conj(pivot) a(j) + x^H a) / beta
 *
 * So the dot products need not wait for v. Where they leave the safe range, they are taken again
 * with v itself, in passes of their own. */
#include "kernel/qr/reflector.h"
#include "kernel/qr/sums.h"

/* How a pass applies the reflector before. */
typedef struct {
    scalar scale; /* turns what its column holds into v */
    scalar beta;
    scalar q[NARROW]; /* for the columns after it */
} pending;

typedef struct {
    factor scale, q[NARROW];
    vec beta;
    vec sums[NARROW][PARTS];
} pass;

/* One vector of rows of the `live` columns from `own` on. In the first tile, column j has its
 * diagonal at scalar number `diagonal` of the vector, and the rows of R above are kept. */
INLINE void pass_vector(int live, bool updates, bool is_head, int64_t diagonal, scalar *own,
                        pass *p) {
    vec v = v_zero();
    if (updates) {
        vec x = v_load(own - LINE);
        v = multiply(x, p->scale);
        if (is_head) {
            x = v_select(scalars_from(diagonal - 1), p->beta, x);
            v_store(own - LINE, v_select(scalars_from(diagonal), v, x));
            v = v_select(scalars_from(diagonal), v, v_single(1, diagonal - 1));
        } else {
            v_store(own - LINE, v);
        }
    }
    vec x = v_zero();
    UNROLLED (k, live) {
        vec a = v_load(own + k * LINE);
        if (updates) {
            vec sum = multiply_add(v, p->q[k], a);
            a = is_head ? v_select(scalars_from(diagonal - 1), sum, a) : sum;
            v_store(own + k * LINE, a);
        }
        if (k == 0) x = is_head ? v_select(scalars_from(diagonal + 1), a, v_zero()) : a;
        UNROLLED (part, PARTS) p->sums[k][part] = v_fma(a, part_of_each(x, part), p->sums[k][part]);
    }
}

INLINE void pass_down(int live, bool updates, narrow_block *b, int j, const pending *before,
                      scalar *dots) {
    pass p;
    p.beta = updates ? v_load_repeated(&before->beta, 1) : v_zero();
    if (updates) {
        p.scale = times(&before->scale);
        UNROLLED (k, live) p.q[k] = times(before->q + k);
    }
    int64_t tiles = tiles_in(b);
    vec lines[NARROW][LINE_VECS];
    for (int v = 0; v < LINE_VECS; v++) {
        UNROLLED (k, live)
            UNROLLED (part, PARTS) p.sums[k][part] = v_zero();
        scalar *own = b->tiles + j * LINE + v * VEC;
        pass_vector(live, updates, true, j - v * VEC, own, &p);
        for (int64_t tile = 1; tile < tiles; tile++)
            pass_vector(live, updates, false, 0, own + tile * TILE, &p);
        UNROLLED (k, live)
            lines[k][v] = join_parts(p.sums[k][0], p.sums[k][PARTS - 1], signs_of_multiplier(true));
    }
    if (live > 0) fold_lines(live, lines, dots);
}

NOT_INLINE void take_dots(narrow_block *b, int j, scalar *dots) {
    WITH_CONSTANT(b->count - j, NARROW, pass_down, false, b, j, NULL, dots);
}

/* Applies a reflector to its own column, j, alone. */
NOT_INLINE void finish_column(narrow_block *b, int j, const pending *own) {
    pass_down(0, true, b, j + 1, own, NULL);
}

INLINE scalar row_entry(const narrow_block *b, int j, int k) {
    return b->tiles[j + (j + k) * LINE];
}

/* sum + a x, by the vectors' arithmetic. */
INLINE scalar with_product(scalar sum, scalar a, scalar x) {
    vec result = multiply_add(v_load_repeated(&a, 1), times(&x), v_load_repeated(&sum, 1));
    return scalar_of(result[0], result[PARTS - 1]);
}

/* The largest part in column j, from this row down. */
static real largest_from(const narrow_block *b, int row, int j) {
    ivec largest = {0};
    for (int v = 0; v < LINE_VECS; v++) {
        const scalar *own = b->tiles + j * LINE + v * VEC;
        vec head = v_select(scalars_from(row - v * VEC), v_load(own), v_zero());
        largest = with_magnitudes(largest, head);
        for (int64_t tile = 1; tile < tiles_in(b); tile++)
            largest = with_magnitudes(largest, v_load(own + tile * TILE));
    }
    return largest_lane(largest);
}

/* Finds reflector j from any numbers, and returns its tau. */
NOT_INLINE scalar find_carefully(narrow_block *b, int j, scalar *dots, pending *own) {
    scalar alpha = row_entry(b, j, 0);
    real normaliser = 1;
    *own = (pending){.scale = 1, .beta = alpha};
    if (!is_ordinary(alpha, __real__ dots[0])) {
        real largest = largest_from(b, j + 1, j);
        if (largest == 0 && is_real_number(&alpha)) return 0;
        normaliser = normalising_factor(alpha, largest);
        finish_column(b, j, &(pending){.scale = normaliser});
        take_dots(b, j, dots);
    }
    reflector h = reflector_for(times_real(alpha, normaliser), __real__ dots[0]);
    finish_column(b, j, &(pending){.scale = h.scale});
    take_dots(b, j, dots);
    own->beta = h.beta / normaliser;
    for (int k = 1; k < b->count - j; k++)
        own->q[k - 1] = with_product(0, row_entry(b, j, k) + dots[k], -conjugate_if(true, h.tau));
    return h.tau;
}

INLINE scalar find(narrow_block *b, int j, scalar *dots, pending *own) {
    scalar alpha = row_entry(b, j, 0);
    if (!is_ordinary(alpha, __real__ dots[0])) return find_carefully(b, j, dots, own);
    reflector h = reflector_for(alpha, __real__ dots[0]);
    for (int k = 1; k < b->count - j; k++) {
        scalar sum = with_product(dots[k], conjugate_if(true, h.pivot), row_entry(b, j, k));
        if (!has_safe_reciprocal(sum)) return find_carefully(b, j, dots, own);
        own->q[k - 1] = over_real(sum, h.beta);
    }
    own->scale = h.scale;
    own->beta = h.beta;
    return h.tau;
}

static void find_all(narrow_block *b, scalar *tau) {
    scalar dots[NARROW] = {0};
    pending own = {0};
    take_dots(b, 0, dots);
    for (int j = 0; j < b->count; j++) {
        tau[j] = find(b, j, dots, &own);
        WITH_CONSTANT(b->count - 1 - j, NARROW - 1, pass_down, true, b, j + 1, &own, dots);
    }
    finish_column(b, b->count - 1, &own);
}

static void scale_rows(narrow_block *b, int64_t rows, int j, real by) {
    for (int64_t i = 0; i < rows; i++) {
        scalar *own = b->tiles + place_of_row(i) + j * LINE;
        *own = times_real(*own, by);
    }
}

/* A huge column is shrunk meanwhile by a power of two, which changes only its part of R. */
void PER_ISA(factor_narrow)(narrow_block *b, scalar *tau) {
    bool is_shrunk[NARROW] = {false};
    if (is_huge(b->largest)) {
        for (int j = 0; j < b->count; j++) {
            is_shrunk[j] = is_huge(largest_from(b, 0, j));
            if (is_shrunk[j]) scale_rows(b, b->order, j, NRM2_SHRINK);
        }
    }
    find_all(b, tau);
    for (int j = 0; j < b->count; j++)
        if (is_shrunk[j]) scale_rows(b, j + 1, j, 1 / NRM2_SHRINK);
}
