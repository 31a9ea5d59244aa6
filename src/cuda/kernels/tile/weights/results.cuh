/* From an item's totals to its results. This is the feeders' last task.
 *
 * The quick way is exact in every product, as long as all is finite. But a piece of 0 turns an Inf
 * into NaN, and lifting may overflow. So a total that is not finite is worked out again the careful
 * way: by one warp, from global memory, in f32. So are those of a column that has lost a weight. */
#pragma once

#include "cuda/kernels/tile/epilogue.cuh"
#include "cuda/kernels/tile/weights/items.cuh"

DEVICE word code_of_factor(const factor_by_rows *f, int member, int row, int term) {
    tile_view elements = f->elements;
    elements.data += member * f->stride;
    return load_code(bits_of(elements.type), &elements, index_of(&elements, row, term));
}

/* The whole warp calls this for one sum. Once that is NaN, no later term can change it. */
DEVICE float careful_total(const weight_arguments *p, const weight_item *item, int row,
                           int column) {
    int first = item->first_slice << p->slice_terms_log2;
    int end = first + at_most(item->slices << p->slice_terms_log2, p->terms - first);
    float sum = 0;
    ROLLED (; first < end && !__any_sync(ALL_LANES, is_nan(as_word(sum))); first += WARP) {
        int term = first + (int)(threadIdx.x % WARP);
        if (term >= end) continue;
        word x = code_of_factor(&p->rows, item->member, row, term);
        word w = code_of_factor(&p->weights, item->member, column, term);
        sum = fmaf(value_of_factor(&p->rows, row, term, x),
                   value_of_factor(&p->weights, column, term, w), sum);
    }
    UNROLLED (level, 5) sum += __shfl_xor_sync(ALL_LANES, sum, 1 << level);
    return sum;
}

DEVICE void mend_totals(const weight_arguments *p, const weight_item *item, int columns,
                        char *shared) {
    const weight_staging *s = &p->shared;
    ROLLED (int column = (int)(threadIdx.x / WARP); column < columns; column += FEEDING_WARPS) {
        ROLLED (int row = 0; row < item->rows; row++) {
            word *total = (word *)(shared + s->totals) + row * s->total_row_step +
                          column * s->total_column_step;
            bool is_right =
                magnitude_of(*total) < F32_INF && !troubles_in(p, shared)->is_lost[column];
            if (is_right) continue;
            float sum = careful_total(p, item, item->top + row, item->left + column);
            if (threadIdx.x % WARP == 0) *total = as_word(sum);
        }
    }
}

/* A feeder has the same quad of several lines. It waits for the totals only once it has done all
 * that it can without them, since nothing hides this part of a launch. */
DEVICE void deliver_totals(const weight_arguments *p, const weight_item *item, char *shared) {
    const weight_staging *s = &p->shared;
    int columns = at_most(region_columns(p), p->weights.rows - item->left);
    /* In a line of the totals, which has the most rows of a region, or its columns. */
    int quads_log2 = p->by_columns ? 2 : 3 + p->across_log2;
    static_assert(QUAD << 2 == MOST_REGION_ROWS && QUAD << 3 == SHARE_COLUMNS, "as just said");
    int line = (int)threadIdx.x >> quads_log2;
    int place = ((int)threadIdx.x - (line << quads_log2)) * QUAD;
    int apart = FEEDERS >> quads_log2;
    int lines = p->by_columns ? columns : item->rows;
    if (place >= (p->by_columns ? item->rows : columns)) lines = 0;
    int pitch = p->by_columns ? s->total_column_step : s->total_row_step;
    int top = p->by_columns ? item->left : item->top;
    int left = (p->by_columns ? item->top : item->left) + place;
    const word *totals = (const word *)(shared + s->totals) + place;
    scalar_words scalars = scalars_of(&p->results);
    tile_view c = matrix_of(&p->results, item->matrix);
    bool are_plain = is_plain(&p->results, scalars) && has_whole_quads(&p->results, &c) &&
                     left + QUAD <= p->results.c.length;
    quad_places to = places_of(&c, (position){top + line, left}, apart, 1);

    meet_all_warps();
    if (troubles_in(p, shared)->are_any) {
        mend_totals(afresh(p, item->left), item, columns, shared);
        sync_crew(FEEDING_CREW, FEEDERS);
    }
    ROLLED (; line < lines; line += apart) {
        quad x = *(const quad *)(totals + line * pitch);
        if (IS_USUAL(are_plain)) {
            UNROLLED (e, QUAD) x.words[e] = plain_result(c.type, scalars, x.words[e]);
            store_in_type(1, c.type, to, &x);
            to.first += to.step;
        } else {
            position at = {top + line, (int)opaque_32(left)};
            deliver_quads(1, &afresh(p, line)->results, scalars, item->matrix, at, 1, &x);
        }
    }
}
