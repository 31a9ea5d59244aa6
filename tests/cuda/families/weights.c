/* Products of a few rows with a tile of weights. */
#include "cuda/family_checks.h"
#include "cuda/tile_fixture.h"
#include "harness/must.h"

#include <math.h>
#include <string.h>

enum { LEAST_SHARED_MEMORY = 2 }; /* the stand-in's third device */

static const char either_kernel[] = "multiply_weights";

static struct tile_case product_of(int m, int n, int k, tsr_type rows, tsr_type weights,
                                   tsr_layout layout) {
    return (struct tile_case){either_kernel,          TILE_MATMUL,        m, n, k,
                              .b = {weights, layout}, .a = {rows, TSR_ND}};
}

/* Runs the work, and frees it. Returns whether it was done by the kernels for weights. */
static bool run_and_check(struct tile_work *work) {
    const int before = stand_in_calls(work->c.kernel);
    assert_ok(call_tiles(work));
    assert_tiles_right(work);
    tile_work_free(work);
    return stand_in_calls(work->c.kernel) > before;
}

static bool is_taken(tsr_handle h, struct tile_case c) {
    struct tile_work work;
    tile_work_init(&work, h, c);
    return run_and_check(&work);
}

/* Each decoder meets lines that run either way, and every number of bands. */
TEST(every_loop_steps_through_more_items_than_the_grid_holds) {
    static const tsr_type types[] = {TSR_E2M1, TSR_E4M3, TSR_I8, TSR_HIF8, TSR_BF16, TSR_F16};
    static const tsr_layout layouts[] = {TSR_ND, TSR_DN, TSR_NZ, TSR_ZN};
    static const struct {
        int count;
        tsr_type type;
    } rows[] = {{7, TSR_BF16}, {13, TSR_I8}, {6, TSR_F32}, {16, TSR_F16}, {15, TSR_F32}};
    tsr_handle h = new_handle_of_one_block(LIKE_AN_H100);
    for (int turn = 0; turn < 2 * COUNT(types) * COUNT(rows); turn++) {
        tsr_type type = types[turn / 2 % COUNT(types)];
        const int r = turn / 2 / (int)COUNT(types);
        if (r % 2 && type == TSR_E2M1) type = TSR_E1M2;
        if (r % 2 && type == TSR_E4M3) type = TSR_E5M2;
        struct tile_case c = product_of(rows[r].count, 67, 133, rows[r].type, type,
                                        layouts[turn % 2 + r / 2 % 2 * 2]);
        c.scaled = type != TSR_BF16 && type != TSR_F16 && turn % 3 == 0;
        c.padding = turn % 7 ? 32 - (c.b.layout == TSR_ND ? 3 : 5) : 0;
        stand_in_machine()->order = turn % ORDERS;
        assert_true(is_taken(h, c));
    }
    assert_kernels_have_run("tile_weights_light");
    assert_kernels_have_run("tile_weights_heavy");
    assert_ok(tsr_destroy(h));
}

/* On few multiprocessors the regions are as wide as the weights and the shared memory allow. There
 * are more slices than stages, and all but the last are whole. */
TEST(regions_of_every_width_go_round_their_stages) {
    static const tsr_type types[] = {TSR_E2M1, TSR_HIF8, TSR_BF16};
    for (int device = ONE_MULTIPROCESSOR; device <= LEAST_SHARED_MEMORY; device++) {
        tsr_handle h = new_handle(device);
        for (int turn = 0; turn < 4 * COUNT(types); turn++) {
            const int kind = turn % (int)COUNT(types);
            const int n = 32 << turn / COUNT(types);
            const int k = (7 << 15 >> kind) / n + 32;
            const int m = device == LEAST_SHARED_MEMORY && n == 256 ? 16 : 1 + turn % 2;
            struct tile_case c =
                product_of(m, n, k, TSR_F32, types[kind], (tsr_layout)((turn + device) % 4));
            c.a.layout = turn % 4 == 1 ? TSR_NZ : TSR_ND;
            c.scaled = types[kind] != TSR_BF16;
            assert_true(is_taken(h, c));
        }
        assert_ok(tsr_destroy(h));
    }
}

TEST(only_a_few_rows_with_enough_narrow_weights_are_taken) {
    tsr_handle h = new_handle(LIKE_AN_H100);
    assert_true(is_taken(h, product_of(16, 32, 128, TSR_BF16, TSR_I8, TSR_NZ)));
    assert_false(is_taken(h, product_of(17, 32, 128, TSR_BF16, TSR_I8, TSR_NZ)));
    assert_true(is_taken(h, product_of(16, 16, 128, TSR_E2M1, TSR_I8, TSR_NZ)));
    assert_false(is_taken(h, product_of(1, 15, 128, TSR_BF16, TSR_I8, TSR_NZ)));
    assert_false(is_taken(h, product_of(1, 32, 127, TSR_BF16, TSR_I8, TSR_NZ)));
    assert_false(is_taken(h, product_of(1, 32, 128, TSR_BF16, TSR_F32, TSR_NZ)));
    assert_false(is_taken(h, product_of(1, 32, 128, TSR_BF16, TSR_E8M0, TSR_NZ)));
    assert_false(is_taken(h, product_of(1, 32, 128, TSR_BF16, TSR_I8, TSR_ZZ2)));
    assert_ok(tsr_set_batch_invariant(h, 1));
    assert_false(is_taken(h, product_of(1, 32, 128, TSR_BF16, TSR_I8, TSR_NZ)));
    assert_ok(tsr_destroy(h));
}

/* With few columns, A is the weights. Long terms are split, and C may have two rows in a byte. */
TEST(results_reach_c_from_either_side_and_through_splits) {
    static const tsr_type types[] = {TSR_F32, TSR_BF16, TSR_E2M1};
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (int turn = 0; turn < 4 * COUNT(types); turn++) {
        const int k = turn % 5 ? 130 : 9000;
        struct tile_case c = turn & 1 ? product_of(38, 6, k, TSR_E4M3, TSR_F32, TSR_ND)
                                      : product_of(6, 38, k, TSR_F32, TSR_E4M3, TSR_NZ);
        c.c.type = types[turn / 4];
        c.c.layout = turn & 2 ? TSR_DN : TSR_ND;
        stand_in_forget_calls();
        assert_true(is_taken(h, c));
        assert_int_equal(stand_in_calls("finish_product"), k == 9000);
    }
    assert_ok(tsr_destroy(h));
}

/* The last region has fewer rows than the others. */
TEST(several_regions_of_rows_read_the_same_weights) {
    tsr_handle h = new_handle(LEAST_SHARED_MEMORY);
    struct tile_case c = product_of(17, 256, 4096, TSR_BF16, TSR_E2M1, TSR_NZ);
    assert_true(is_taken(h, c));
    c.m = 35;
    c.c.layout = TSR_DN;
    assert_true(is_taken(h, c));
    assert_ok(tsr_destroy(h));
}

/* The weights' columns, and the rows, each lie more than 2^32 bytes from first to last. */
TEST(offsets_are_64_bit) {
    tsr_handle h = new_handle(LIKE_AN_H100);
    bool has_room = true;
    for (int odd = 0; odd < 2 && has_room; odd++) {
        struct tile_work work;
        tile_work_init(&work, h, product_of(2, 41, 1100, TSR_BF16, TSR_E2M1, TSR_DN));
        struct tile_work spread = work;
        for (int i = TILE_A; i <= TILE_B; i++) {
            tsr_tile *tile = &spread.on_device[i];
            tile->pitch = (i == TILE_A ? INT64_C(3) << 30 : INT64_C(1) << 28) + odd;
            tile->data = NULL;
            has_room &= tsr_malloc(h, &tile->data, tsr_tile_bytes(tile)) == TSR_SUCCESS;
            if (has_room)
                assert_ok(tsr_tile_copy(h, tile, &work.on_device[i], TSR_OVERFLOW_TO_INF));
        }
        if (has_room) {
            assert_ok(call_tiles(&spread));
            assert_tiles_right(&work);
            assert_int_equal(stand_in_calls(either_kernel), odd + 1);
        }
        for (int i = TILE_A; i <= TILE_B; i++) assert_ok(tsr_free(h, spread.on_device[i].data));
        tile_work_free(&work);
    }
    assert_ok(tsr_destroy(h));
    if (has_room) return;
    print_message("this system does not allow sparse mappings of 23 GiB\n");
    skip();
}

/* The members are the column-major matrices that lie side by side in one tile. With an odd number
 * of terms, neither their weights nor their rows are aligned alike. */
TEST(a_batch_is_one_launch) {
    enum { MEMBERS = 3, M = 35, N = 2 };
    const float one = 1, zero = 0;
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (int k = 8192; k <= 8193; k++) {
        struct tile_case c = product_of(MEMBERS * N, MEMBERS * M, k, TSR_F16, TSR_E4M3, TSR_DN);
        struct tile_work w;
        tile_work_init(&w, h, c);
        stand_in_forget_calls();
        for (int on_cpu = 0; on_cpu < 2; on_cpu++) {
            const tsr_tile *t = on_cpu ? w.after : w.on_device;
            if (on_cpu)
                assert_ok(tsr_tile_copy(NULL, &t[TILE_C], &w.before[TILE_C], TSR_OVERFLOW_TO_INF));
            assert_ok(tsr_gemm_strided_batched_ex(
                on_cpu ? NULL : h, TSR_TRANS, TSR_NO_TRANS, M, N, k, &one, t[TILE_B].data, TSR_E4M3,
                k, (int64_t)M * k, t[TILE_A].data, TSR_F16, k, (int64_t)N * k, &zero,
                t[TILE_C].data, TSR_F32, M, (int64_t)M * N, MEMBERS, TSR_F32));
        }
        assert_tiles_right(&w);
        assert_int_equal(stand_in_calls(either_kernel), 1);
        tile_work_free(&w);
    }
    assert_ok(tsr_destroy(h));
}

/* ---- Chosen numbers ---- */

/* Of an operand as it is before the call. */
static void fill_part(struct tile_work *w, int operand, int row, int column, int rows, int columns,
                      double value) {
    tsr_tile *tile = &w->before[operand];
    tsr_tile part = {NULL, tile->type, TSR_ND, rows, columns, columns};
    part.data = must_allocate((int64_t)tsr_tile_bytes(&part), 1);
    assert_ok(tsr_tile_fill(NULL, &part, value, TSR_FILL_VALID));
    assert_ok(tsr_tile_insert(NULL, tile, row, column, &part, TSR_OVERFLOW_TO_INF));
    free(part.data);
}

static void fill_all(struct tile_work *w, int operand, double value) {
    assert_ok(tsr_tile_fill(NULL, &w->before[operand], value, TSR_FILL_VALID));
}

/* Returns C, which must be f32 in ND, after a call on the operands as they now are. */
static float *results_of(struct tile_work *w) {
    float *c = must_allocate((int64_t)w->c.m * w->c.n, sizeof *c);
    const tsr_tile plain = {c, TSR_F32, TSR_ND, w->c.m, w->c.n, w->c.n};
    tile_work_reset(w);
    stand_in_forget_calls();
    assert_ok(call_tiles(w));
    assert_int_equal(stand_in_calls(either_kernel), 1);
    tsr_tile *found = &w->after[TILE_C];
    assert_ok(tsr_download(w->h, found->data, w->on_device[TILE_C].data, tsr_tile_bytes(found)));
    assert_ok(tsr_tile_copy(NULL, &plain, found, TSR_OVERFLOW_TO_INF));
    return c;
}

/* Also frees the work. A NaN may have any bits. */
static void assert_as_on_the_cpu(struct tile_work *w) {
    float *found = results_of(w);
    struct tile_work on_cpu = *w;
    on_cpu.h = NULL;
    memcpy(on_cpu.on_device, w->before, sizeof w->before);
    assert_ok(call_tiles(&on_cpu));
    const float *wanted = w->before[TILE_C].data;
    for (int at = 0; at < w->c.m * w->c.n; at++) {
        if (found[at] != wanted[at] && !(isnan(found[at]) && isnan(wanted[at])))
            fail_msg("result %d is %a, must be %a", at, found[at], wanted[at]);
    }
    free(found);
    tile_work_free(w);
}

enum { ROWS = 3, COLUMNS = 40, TERMS = 160 };

static void begin_chosen(struct tile_work *w, tsr_handle h, tsr_type type, tsr_layout layout,
                         bool scaled) {
    struct tile_case c = product_of(ROWS, COLUMNS, TERMS, TSR_F32, type, layout);
    c.scaled = scaled;
    tile_work_init(w, h, c);
    fill_all(w, TILE_C, 0);
}

/* Each row has one element that is not 0, so each result is one product, which f32 holds. */
TEST(every_bit_of_an_f32_counts_at_both_ends_of_its_range) {
    static const double elements[ROWS] = {0xffffffp-149, 0x7fffffp-149, 0xffffffp+102};
    static const tsr_type types[] = {TSR_E2M1, TSR_I8, TSR_BF16, TSR_F16};
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (int t = 0; t < COUNT(types); t++) {
        struct tile_work w;
        begin_chosen(&w, h, types[t], TSR_NZ, false);
        fill_all(&w, TILE_A, 0);
        fill_all(&w, TILE_B, -2);
        for (int row = 0; row < ROWS; row++)
            fill_part(&w, TILE_A, row, 50 * row, 1, 1, elements[row]);
        assert_as_on_the_cpu(&w);
    }
    assert_ok(tsr_destroy(h));
}

/* The pieces of a small whole number are mostly 0, which must not make NaN of an Inf. */
TEST(inf_and_nan_reach_their_own_results_and_no_others) {
    static const tsr_type types[] = {TSR_E4M3, TSR_E5M2, TSR_HIF8, TSR_BF16, TSR_F16};
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (int turn = 0; turn < 2 * COUNT(types); turn++) {
        struct tile_work w;
        begin_chosen(&w, h, types[turn / 2], turn % 2 ? TSR_NZ : TSR_DN, false);
        fill_part(&w, TILE_A, 0, 7, 1, 1, 2);
        fill_part(&w, TILE_A, 2, 150, 1, 1, -INFINITY);
        fill_part(&w, TILE_B, 7, 5, 1, 1, INFINITY);
        fill_part(&w, TILE_B, 90, 38, 1, 1, NAN);
        assert_as_on_the_cpu(&w);
    }
    assert_ok(tsr_destroy(h));
}

/* Column j has the scale 2^exponents[j] throughout. The first has only zeros, and the second only
 * one weight that is not. The others lie on both sides of the scales that go the quick way. */
TEST(scales_keep_their_whole_range) {
    static const int exponents[] = {-127, -127, -96, -95, 17, 18, 110};
    static const tsr_type types[] = {TSR_E2M1, TSR_E5M2, TSR_I8};
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (int turn = 0; turn < 2 * COUNT(types); turn++) {
        struct tile_work w;
        begin_chosen(&w, h, types[turn / 2], turn % 2 ? TSR_NZ : TSR_DN, true);
        for (int j = 0; j < COUNT(exponents); j++)
            fill_part(&w, TILE_SCALES, j, 0, 1, TERMS / 32, ldexp(1, exponents[j]));
        fill_part(&w, TILE_SCALES, COLUMNS - 1, 4, 1, 1, NAN);
        fill_part(&w, TILE_B, 0, 0, TERMS, 2, 0);
        fill_part(&w, TILE_B, 127, 1, 1, 1, 1);
        fill_part(&w, TILE_A, 0, 127, ROWS, 1, 3);
        assert_as_on_the_cpu(&w);
    }
    assert_ok(tsr_destroy(h));
}

/* Each layout groups the scales into words in its own way, and those of NZ change their strip. */
TEST(scales_may_have_any_layout) {
    tsr_handle h = new_handle(ONE_MULTIPROCESSOR);
    for (int turn = 0; turn < 2 * TSR_ZZ2; turn++) {
        struct tile_case c = product_of(1, 126, 1300, TSR_BF16, TSR_E2M1, TSR_NZ);
        c.scaled = true;
        struct tile_work w;
        tile_work_init(&w, h, c);
        struct tile_work moved = w;
        tsr_tile *scales = &moved.on_device[TILE_SCALES];
        scales->layout = (tsr_layout)(turn / 2);
        scales->pitch = 128 + turn % 2;
        scales->data = new_memory(h, tsr_tile_bytes(scales));
        assert_ok(tsr_tile_copy(h, scales, &w.on_device[TILE_SCALES], TSR_OVERFLOW_TO_INF));
        assert_ok(call_tiles(&moved));
        assert_tiles_right(&w);
        assert_int_equal(stand_in_calls(either_kernel), turn + 1);
        assert_ok(tsr_free(h, scales->data));
        tile_work_free(&w);
    }
    assert_ok(tsr_destroy(h));
}

/* One warp has over 2^24 of an odd sum, which f32 could not hold. */
TEST(sums_of_i8_stay_exact) {
    tsr_handle h = new_handle(ONE_MULTIPROCESSOR);
    struct tile_case c = product_of(9, 256, 1301, TSR_I8, TSR_I8, TSR_NZ);
    c.c.type = TSR_I32;
    struct tile_work w;
    tile_work_init(&w, h, c);
    fill_all(&w, TILE_A, 127);
    fill_all(&w, TILE_B, -127);
    fill_all(&w, TILE_C, 0);
    tile_work_reset(&w);
    assert_ok(tsr_tile_fill(NULL, &w.after[TILE_C], -127.0 * 127 * c.k, TSR_FILL_VALID));
    for (int i = TILE_A; i <= TILE_B; i++)
        assert_ok(tsr_tile_copy(NULL, &w.after[i], &w.before[i], TSR_OVERFLOW_TO_INF));
    assert_true(run_and_check(&w));
    assert_ok(tsr_destroy(h));
}

/* An odd pitch has the weights shifted and the rows gathered. The rows' elements are such that
 * every sum is rounded. */
TEST(the_bits_do_not_depend_on_alignment) {
    static const tsr_type types[] = {TSR_E2M1, TSR_E4M3, TSR_F16};
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (int turn = 0; turn < 2 * COUNT(types); turn++) {
        float *results[2];
        struct tile_case c = product_of(ROWS, 64, 1120, turn % 2 ? TSR_F32 : TSR_BF16,
                                        types[turn / 2], turn % 2 ? TSR_ND : TSR_DN);
        for (c.padding = 0; c.padding < 2; c.padding++) {
            struct tile_work w;
            tile_work_init(&w, h, c);
            for (int term = 0; term < c.k; term++)
                fill_part(&w, TILE_A, 0, term, ROWS, 1, ldexp(1 + sin(term), term % 23));
            results[c.padding] = results_of(&w);
            tile_work_free(&w);
        }
        assert_memory_equal(results[0], results[1], sizeof(float) * c.m * c.n);
        free(results[0]);
        free(results[1]);
    }
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(every_loop_steps_through_more_items_than_the_grid_holds),
        CUDA_TEST(regions_of_every_width_go_round_their_stages),
        CUDA_TEST(only_a_few_rows_with_enough_narrow_weights_are_taken),
        CUDA_TEST(results_reach_c_from_either_side_and_through_splits),
        CUDA_TEST(several_regions_of_rows_read_the_same_weights),
        CUDA_TEST(offsets_are_64_bit),
        CUDA_TEST(a_batch_is_one_launch),
        CUDA_TEST(every_bit_of_an_f32_counts_at_both_ends_of_its_range),
        CUDA_TEST(inf_and_nan_reach_their_own_results_and_no_others),
        CUDA_TEST(scales_keep_their_whole_range),
        CUDA_TEST(scales_may_have_any_layout),
        CUDA_TEST(sums_of_i8_stay_exact),
        CUDA_TEST(the_bits_do_not_depend_on_alignment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
