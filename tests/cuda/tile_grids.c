/* Shapes and numbers that a sample of the tile suites cannot be trusted to meet. */
#include "tile_fixture.h"

#include <math.h>
#include <string.h>

enum { LIKE_AN_H100, ONE_MULTIPROCESSOR, LEAST_SHARED_MEMORY }; /* the stand-in's devices */

static void check(tsr_handle h, struct tile_case c) {
    struct tile_work work;
    tile_work_init(&work, h, c);
    const int before = stand_in_calls(c.kernel);
    assert_ok(call_tiles(&work));
    if (stand_in_calls(c.kernel) == before) fail_msg("%s has not run", c.kernel);
    assert_tiles_right(&work);
    tile_work_free(&work);
}

/* With a single block, every kernel steps through all of its items. Each product has both whole
 * slices and edges, and its factors lie either way. */
TEST(every_kernel_steps_through_more_items_than_the_grid_holds) {
    static const struct tile_case cases[] = {
        {"move_runs", TILE_COPY, 70, 70, .c = {TSR_HIF8, TSR_ND}},
        {"move_units", TILE_COPY, 144, 144, .c = {TSR_I8, TSR_ND}, .b = {TSR_I8, TSR_ND}},
        {"move_staged", TILE_QUANTIZE, 70, 70, .c = {TSR_E4M3, TSR_ND}},
        {"move_bytes", TILE_COPY, 33, 33, .c = {TSR_E1M2, TSR_ND}},
        {"multiply_in_f32_narrow", TILE_MATMUL, 17, 140, 20, .b = {TSR_F16, TSR_ND}},
        {"multiply_in_f32_wide", TILE_MATMUL, 128, 140, 20, .b = {TSR_E5M2, TSR_ND},
         .scaled = true},
        {"widen_factors", TILE_MATMUL, 17, 140, 70, .b = {TSR_E2M1, TSR_ND},
         .a = {TSR_BF16, TSR_ND}, .scaled = true},
        {"multiply_by_warps_small", TILE_MATMUL, 17, 140, 140, .b = {TSR_I8, TSR_ND},
         .a = {TSR_I8, TSR_ND}},
        {"multiply_by_warps_large", TILE_MATMUL, 200, 210, 40, .b = {TSR_HIF8, TSR_ND},
         .a = {TSR_F16, TSR_ND}},
        {"finish_product", TILE_MATMUL, 33, 33, 5, .c = {TSR_E2M1, TSR_ND}},
    };
    stand_in_machine()->devices[ONE_MULTIPROCESSOR].most_blocks = 1;
    tsr_handle h = new_handle(ONE_MULTIPROCESSOR);
    for (int turn = 0; turn < 4 * COUNT(cases); turn++) {
        struct tile_case c = cases[turn / 4];
        c.a.layout = turn & 1 ? TSR_ZN : TSR_NZ;
        c.b.layout = turn & 2 ? TSR_ZN : TSR_NZ;
        c.c.layout = turn & 2 ? TSR_DN : TSR_ND;
        stand_in_machine()->order = turn % ORDERS;
        check(h, c);
    }
    assert_kernels_have_run("tile_moves");
    assert_kernels_have_run("tile_products");
    assert_kernels_have_run("tile_splits");
    assert_kernels_have_run("tile_warps");
    assert_kernels_have_run("tile_widening");
    assert_ok(tsr_destroy(h));
}

/* The sizes are whole strips, so the factors go to the kernel as they are, but for i8 that has to
 * be turned. Each size has an edge, and the types of C and the shapes take turns. */
static void check_every_form(tsr_handle h, const char *kernel, const int (*sizes)[2], int count) {
    static const tsr_layout layouts[] = {TSR_ND, TSR_DN, TSR_NZ, TSR_ZN};
    static const tsr_type factors[] = {TSR_F16, TSR_BF16, TSR_I8};
    static const tsr_type results[] = {TSR_F32, TSR_F16, TSR_BF16, TSR_I32, TSR_E4M3};
    for (int turn = 0; turn < 16 * COUNT(factors); turn++) {
        const tsr_type type = factors[turn / 16];
        const int *size = sizes[(turn + turn / 4 + turn / 16) % count];
        const tsr_layout a = layouts[turn % 4];
        const tsr_layout b = layouts[turn / 4 % 4];
        const bool has_terms_side_by_side = turn % 2 == 0 && turn / 4 % 2 == 1;
        stand_in_machine()->order = turn % ORDERS;
        stand_in_forget_calls();
        check(h,
              (struct tile_case){kernel, TILE_MATMUL, size[0], size[1], type == TSR_I8 ? 160 : 80,
                                 .c = {results[turn % COUNT(results)], layouts[turn % 3 ? 0 : 2]},
                                 .b = {type, b}, .a = {type, a}, .overwrites = turn % 7 < 4});
        assert_int_equal(stand_in_calls("widen_factors"),
                         type == TSR_I8 && !has_terms_side_by_side);
    }
    assert_ok(tsr_destroy(h));
}

/* These shapes get each width of region, in pairs that lie either way. One pair takes all the
 * items. */
TEST(wgmma_takes_every_form) {
    static const int sizes[][2] = {{160, 32},  {32, 96},  {160, 96},  {32, 224},
                                   {160, 160}, {32, 352}, {160, 224}, {32, 480}};
    stand_in_machine()->devices[LIKE_AN_H100].most_blocks = 2;
    check_every_form(new_handle(LIKE_AN_H100), "multiply_by_groups", sizes, COUNT(sizes));
}

/* The large kernel has three stages on the first device, and two on the second. */
TEST(mma_sync_takes_every_form) {
    static const int large[][2] = {{96, 160}};
    static const int small[][2] = {{32, 160}, {96, 32}};
    stand_in_machine()->devices[LEAST_SHARED_MEMORY].multiprocessors = 1;
    for (int device = ONE_MULTIPROCESSOR; device <= LEAST_SHARED_MEMORY; device++)
        check_every_form(new_handle(device), "multiply_by_warps_large", large, COUNT(large));
    check_every_form(new_handle(LEAST_SHARED_MEMORY), "multiply_by_warps_small", small,
                     COUNT(small));
}

/* The second has more rows than a band, and the third has odd pitches. */
TEST(the_ring_of_stages_goes_round_from_one_region_to_the_next) {
    static const int sizes[][3] = {{260, 300, 328}, {2100, 72, 8}, {261, 67, 587}};
    stand_in_machine()->devices[LIKE_AN_H100].most_blocks = 2;
    for (int device = 0; device < MOST_DEVICES; device++) {
        tsr_handle h = new_handle(device);
        for (int turn = 0; turn < COUNT(sizes); turn++) {
            const int *size = sizes[turn];
            stand_in_machine()->order = (device + turn) % ORDERS;
            check(h, (struct tile_case){
                         device == LIKE_AN_H100 ? "multiply_by_groups" : "multiply_by_warps",
                         TILE_MATMUL, size[0], size[1], size[2], .b = {TSR_F16, TSR_DN},
                         .a = {TSR_F16, TSR_ND}, .overwrites = true});
        }
        assert_ok(tsr_destroy(h));
    }
}

/* The copy engine stores each type, in regions of each width, and must leave the padding alone. */
TEST(plain_results_leave_in_boxes) {
    static const tsr_type results[] = {TSR_F32, TSR_F16, TSR_BF16, TSR_I32};
    stand_in_machine()->devices[LIKE_AN_H100].most_blocks = 2;
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (int turn = 0; turn < 4 * COUNT(results); turn++) {
        const tsr_type c = results[turn / 4];
        const tsr_type factor = c == TSR_I32 ? TSR_I8 : TSR_BF16;
        stand_in_forget_calls();
        check(h, (struct tile_case){"multiply_by_groups", TILE_MATMUL, 133, 56 + turn % 4 * 64, 40,
                                    .c = {c, TSR_ND}, .b = {factor, TSR_DN}, .a = {factor, TSR_ND},
                                    .padding = 8, .overwrites = true});
        assert_true(stand_in_calls("store of a box") > 0);
    }
    assert_ok(tsr_destroy(h));
}

TEST(every_kernel_splits_its_terms) {
    static const struct tile_case cases[] = {
        {"multiply_in_f32_narrow", TILE_MATMUL, 17, 40, 1030, .b = {TSR_I8, TSR_NZ}},
        {"multiply_in_f32_wide", TILE_MATMUL, 33, 40, 530, .b = {TSR_I8, TSR_NZ}},
        {"multiply_by_warps", TILE_MATMUL, 33, 41, 1030, .c = {TSR_I32, TSR_ND},
         .b = {TSR_I8, TSR_NZ}, .a = {TSR_BF16, TSR_ND}},
        {"multiply_by_warps", TILE_MATMUL, 33, 40, 1630, .c = {TSR_I32, TSR_ND},
         .b = {TSR_I8, TSR_NZ}, .a = {TSR_I8, TSR_ND}},
        {"multiply_by_groups", TILE_MATMUL, 17, 70, 1030, .c = {TSR_BF16, TSR_ND},
         .b = {TSR_I8, TSR_NZ}, .a = {TSR_BF16, TSR_ND}},
    };
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (int i = 0; i < COUNT(cases); i++) {
        check(h, cases[i]);
        assert_int_equal(stand_in_calls("finish_product"), i + 1);
    }
    assert_ok(tsr_destroy(h));
}

static bool is_wide(tsr_type type) { return type == TSR_F32 || type == TSR_I32; }

TEST(the_tensor_cores_take_every_pair_that_they_can_hold) {
    tsr_handle h = new_handle(0);
    for (tsr_type a = TSR_F32; a <= TSR_E1M2; a++) {
        for (tsr_type b = a; b <= TSR_E1M2; b++) {
            const bool scaled = (a + b) % 3 == 0;
            const bool beyond_f16 = b == TSR_BF16 || b == TSR_E8M0 || scaled;
            stand_in_forget_calls();
            check(h, (struct tile_case){"multiply", TILE_MATMUL, 17, 17, 9, .b = {b, TSR_ND},
                                        .a = {a, TSR_ND}, .scaled = scaled});
            assert_int_equal(stand_in_calls("mma") == 0,
                             is_wide(a) || is_wide(b) || (a == TSR_F16 && beyond_f16));
        }
    }
    assert_ok(tsr_destroy(h));
}

static tsr_tile filled_tile(tsr_handle h, tsr_type type, int64_t rows, int64_t cols, double value) {
    tsr_tile tile = {NULL, type, TSR_ND, rows, cols, cols};
    tile.data = new_memory(h, tsr_tile_bytes(&tile));
    assert_ok(tsr_tile_fill(h, &tile, value, TSR_FILL_VALID));
    return tile;
}

/* 3 times 2^-9 times 2^-127 is below bf16's least number, and only one thread meets it. */
TEST(a_scaled_number_that_bf16_cannot_hold_is_not_lost) {
    enum { SIZE = 70 };
    for (int turn = 0; turn < 4; turn++) {
        tsr_handle h = new_handle(turn / 2 ? ONE_MULTIPROCESSOR : LIKE_AN_H100);
        const int64_t m = turn % 2 ? SIZE : 9;
        const tsr_tile tiles[] = {
            filled_tile(h, TSR_F32, m, SIZE, NAN), filled_tile(h, TSR_BF16, m, SIZE, 0x1p127),
            filled_tile(h, TSR_E4M3, SIZE, SIZE, 0), filled_tile(h, TSR_E8M0, SIZE, 3, 0x1p-127),
            filled_tile(h, TSR_E4M3, 1, 1, 0x3p-9)};
        tsr_matmul_options options = TSR_MATMUL_DEFAULTS;
        options.b_scales = &tiles[3];
        assert_ok(tsr_tile_insert(h, &tiles[2], 13, 21, &tiles[4], TSR_OVERFLOW_TO_INF));
        assert_ok(tsr_tile_matmul(h, &tiles[0], &tiles[1], &tiles[2], &options));
        float c[SIZE * SIZE];
        assert_ok(tsr_download(h, c, tiles[0].data, m * SIZE * sizeof *c));
        for (int at = 0; at < m * SIZE; at++) assert_true(c[at] == (at % SIZE == 21 ? 0x3p-9F : 0));
        for (int i = 0; i < COUNT(tiles); i++) assert_ok(tsr_free(h, tiles[i].data));
        assert_ok(tsr_destroy(h));
    }
}

/* Each term is 1. Code 0 of e8m0 is not zero, and 2^-127 is far below f16's least number. */
TEST(e8m0_keeps_its_range_and_pads_no_sum) {
    enum { SIZE = 41 };
    tsr_handle h = new_handle(0);
    for (int turn = 0; turn < 6; turn++) {
        const bool scaled = turn % 2;
        const int64_t m = (int64_t[]){1, 9, SIZE}[turn / 2];
        const tsr_tile tiles[] = {
            filled_tile(h, TSR_F32, m, SIZE, NAN),
            filled_tile(h, scaled ? TSR_E8M0 : TSR_F16, m, SIZE, scaled ? 0x1p-127 : 1),
            filled_tile(h, TSR_E8M0, SIZE, SIZE, 0x1p-127), filled_tile(h, TSR_E8M0, m, 2, 0x1p127),
            filled_tile(h, TSR_E8M0, SIZE, 2, 0x1p127)};
        tsr_matmul_options options = TSR_MATMUL_DEFAULTS;
        options.alpha = scaled ? 1 : 0x1p127F;
        options.a_scales = scaled ? &tiles[3] : NULL;
        options.b_scales = scaled ? &tiles[4] : NULL;
        assert_ok(tsr_tile_matmul(h, &tiles[0], &tiles[1], &tiles[2], &options));
        float c[SIZE * SIZE];
        assert_ok(tsr_download(h, c, tiles[0].data, m * SIZE * sizeof *c));
        for (int at = 0; at < m * SIZE; at++) assert_true(c[at] == SIZE);
        for (int i = 0; i < COUNT(tiles); i++) assert_ok(tsr_free(h, tiles[i].data));
    }
    assert_ok(tsr_destroy(h));
}

/* Moves the operands to pitches that spread them over more than 2^32 bytes, and back. */
static bool check_spread_out(tsr_handle h, struct tile_case c) {
    struct tile_work work;
    tile_work_init(&work, h, c);
    struct tile_work spread = work;
    bool has_room = true;
    for (int i = 0; i < TILE_SCALES; i++) {
        tsr_tile *tile = &spread.on_device[i];
        tile->pitch = (INT64_C(5) << 30) / (tile->layout == TSR_ND ? tile->rows - 1 : 32) * 2;
        tile->pitch = tile->pitch / 32 * 32 + c.padding;
        tile->data = NULL;
        has_room &= tsr_malloc(h, &tile->data, tsr_tile_bytes(tile)) == TSR_SUCCESS;
        if (has_room) assert_ok(tsr_tile_copy(h, tile, &work.on_device[i], TSR_OVERFLOW_TO_INF));
    }
    if (has_room) {
        stand_in_forget_calls();
        assert_ok(call_tiles(&spread));
        assert_int_equal(stand_in_calls(c.kernel), 1);
        assert_ok(tsr_tile_copy(h, &work.on_device[TILE_C], &spread.on_device[TILE_C],
                                TSR_OVERFLOW_TO_INF));
        assert_tiles_right(&work);
    }
    for (int i = 0; i < TILE_SCALES; i++) assert_ok(tsr_free(h, spread.on_device[i].data));
    tile_work_free(&work);
    return has_room;
}

TEST(offsets_are_64_bit) {
    static const struct tile_case cases[] = {
        {"move_runs", TILE_COPY, 9, 70, .c = {TSR_E2M1, TSR_NZ}, .b = {TSR_F16, TSR_ND}},
        {"move_units", TILE_COPY, 9, 64, .c = {TSR_I8, TSR_NZ}, .b = {TSR_I8, TSR_ND}},
        {"move_staged", TILE_QUANTIZE, 40, 70, .c = {TSR_E4M3, TSR_ZN}},
        {"move_bytes", TILE_COPY, 9, 9, .c = {TSR_E2M1, TSR_ND}, .padding = 1},
        {"multiply_in_f32", TILE_MATMUL, 17, 140, 140, .b = {TSR_E2M1, TSR_NZ}},
        {"multiply_by_groups", TILE_MATMUL, 17, 144, 72, .b = {TSR_F16, TSR_ND},
         .a = {TSR_F16, TSR_ND}},
        {"multiply_by_warps", TILE_MATMUL, 17, 48, 72, .b = {TSR_F16, TSR_NZ},
         .a = {TSR_F16, TSR_ND}},
        {"widen_factors", TILE_MATMUL, 17, 48, 72, .b = {TSR_I8, TSR_ND}, .a = {TSR_I8, TSR_ND}},
        {"finish_product", TILE_MATMUL, 9, 9, 9, .c = {TSR_E2M1, TSR_ND}, .padding = 1},
    };
    tsr_handle h = new_handle(0);
    bool has_room = true;
    for (int i = 0; i < COUNT(cases) && has_room; i++) has_room = check_spread_out(h, cases[i]);
    assert_ok(tsr_destroy(h));
    if (has_room) return;
    print_message("this system does not allow sparse mappings of 150 GiB\n");
    skip();
}

int main(void) {
    allow_wgmma();
    const struct CMUnitTest tests[] = {
        CUDA_TEST(every_kernel_steps_through_more_items_than_the_grid_holds),
        CUDA_TEST(wgmma_takes_every_form),
        CUDA_TEST(mma_sync_takes_every_form),
        CUDA_TEST(the_ring_of_stages_goes_round_from_one_region_to_the_next),
        CUDA_TEST(plain_results_leave_in_boxes),
        CUDA_TEST(every_kernel_splits_its_terms),
        CUDA_TEST(the_tensor_cores_take_every_pair_that_they_can_hold),
        CUDA_TEST(a_scaled_number_that_bf16_cannot_hold_is_not_lost),
        CUDA_TEST(e8m0_keeps_its_range_and_pads_no_sum),
        CUDA_TEST(offsets_are_64_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
