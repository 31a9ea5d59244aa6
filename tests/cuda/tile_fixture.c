#include "tile_fixture.h"

#include "harness/must.h"

#include <string.h>

static tsr_status call_with(tsr_handle h, const struct tile_case *c, const tsr_tile *tiles) {
    const tsr_tile *to = &tiles[TILE_C], *from = &tiles[TILE_B], *scales = &tiles[TILE_SCALES];
    tsr_matmul_options options = TSR_MATMUL_DEFAULTS;
    options.beta = c->overwrites ? 0 : -1;
    options.b_scales = c->scaled ? scales : NULL;
    switch (c->job) {
    case TILE_COPY: return tsr_tile_copy(h, to, from, TSR_OVERFLOW_SATURATE);
    case TILE_FILL: return tsr_tile_fill(h, to, 3, TSR_FILL_VALID);
    case TILE_QUANTIZE:
        return tsr_tile_quantize(h, to, scales, from, TSR_ALONG_COLUMNS, TSR_SCALE_FLOOR);
    case TILE_DEQUANTIZE:
        return tsr_tile_dequantize(h, to, from, scales, TSR_ALONG_COLUMNS, TSR_OVERFLOW_SATURATE);
    default: return tsr_tile_matmul(h, to, &tiles[TILE_A], from, &options);
    }
}

tsr_status call_tiles(const struct tile_work *w) { return call_with(w->h, &w->c, w->on_device); }

const char *tile_routine(const struct tile_work *w) {
    static const char *const names[] = {"tsr_tile_copy", "tsr_tile_fill", "tsr_tile_quantize",
                                        "tsr_tile_dequantize", "tsr_tile_matmul"};
    return names[w->c.job];
}

static size_t size_of(const tsr_tile *tile) { return tsr_tile_bytes(tile) + !tsr_tile_bytes(tile); }

static tsr_tile draw_tile(tsr_tile tile, int64_t padding, uint64_t *random) {
    tile.pitch = tsr_tile_pitch(tile.layout, tile.rows, tile.cols, TSR_PITCH_TIGHT) + padding;
    tile.data = must_allocate((int64_t)size_of(&tile), 1);
    float *numbers = must_allocate(tile.rows * tile.cols + 1, sizeof *numbers);
    for (int64_t i = 0; i < tile.rows * tile.cols; i++)
        numbers[i] = (float)random_between(random, tile.type == TSR_E8M0 ? 1 : -3, 3);
    const tsr_tile plain = {numbers, TSR_F32, TSR_ND, tile.rows, tile.cols, tile.cols};
    assert_ok(tsr_tile_copy(NULL, &tile, &plain, TSR_OVERFLOW_SATURATE));
    free(numbers);
    return tile;
}

void tile_work_init(struct tile_work *w, tsr_handle h, struct tile_case c) {
    const int64_t k = c.job == TILE_MATMUL ? c.k : c.m;
    const tsr_tile shapes[TILE_OPERANDS] = {{NULL, c.c.type, c.c.layout, c.m, c.n, 0},
                                            {NULL, c.a.type, c.a.layout, c.m, c.k, 0},
                                            {NULL, c.b.type, c.b.layout, k, c.n, 0},
                                            {NULL, TSR_E8M0, TSR_ZZ2, c.n, (k + 31) / 32, 0}};
    uint64_t random = 1;
    *w = (struct tile_work){.h = h, .c = c};
    for (int i = 0; i < TILE_OPERANDS; i++) {
        const tsr_tile tile = draw_tile(shapes[i], i == TILE_SCALES ? 0 : c.padding, &random);
        w->before[i] = w->after[i] = w->on_device[i] = tile;
        w->after[i].data = must_allocate((int64_t)size_of(&tile), 1);
        memcpy(w->after[i].data, tile.data, size_of(&tile));
        w->on_device[i].data = new_memory(h, size_of(&tile));
    }
    assert_ok(call_with(NULL, &c, w->after));
    tile_work_reset(w);
}

void tile_work_reset(const struct tile_work *w) {
    for (int i = 0; i < TILE_OPERANDS; i++)
        assert_ok(
            tsr_upload(w->h, w->on_device[i].data, w->before[i].data, size_of(&w->before[i])));
}

void tile_work_free(struct tile_work *w) {
    for (int i = 0; i < TILE_OPERANDS; i++) {
        free(w->before[i].data);
        free(w->after[i].data);
        assert_ok(tsr_free(w->h, w->on_device[i].data));
    }
}

static void assert_device_holds(const struct tile_work *w, const tsr_tile *wanted) {
    for (int i = 0; i < TILE_OPERANDS; i++) {
        const size_t bytes = size_of(&wanted[i]);
        char *found = must_allocate((int64_t)bytes, 1);
        assert_ok(tsr_download(w->h, found, w->on_device[i].data, bytes));
        const bool same = memcmp(found, wanted[i].data, bytes) == 0;
        free(found);
        if (!same) fail_msg("%s by %s: operand %d is wrong", tile_routine(w), w->c.kernel, i);
    }
}

void assert_tiles_right(const struct tile_work *w) { assert_device_holds(w, w->after); }
void assert_tiles_unwritten(const struct tile_work *w) { assert_device_holds(w, w->before); }
