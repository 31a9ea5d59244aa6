/* In batch-invariant mode a product of narrow types has the CPU's bits. So they are the same on
 * every GPU, and a row's do not depend on the other rows or on the batch. */
#include "fixture.h"

#include <math.h>
#include <string.h>

/* The terms make two chains and a short one. */
enum { M = 40, N = 36, K = 530, MEMBERS = 3, DEVICES = 3 };

static struct memory {
    uint16_t a[M][K], b[N][K];
    float c[MEMBERS][N][M];
    float scales[N], bias[N];
} given, wanted, found, *on_device;

static const float alpha = -0.7F;
static const float beta = 1.3F;

/* The numbers have many bits and many sizes, so that every order of the sums rounds differently. */
static void draw(tsr_type type, void *to, int64_t count, uint64_t *random) {
    static float numbers[M * K];
    for (int64_t i = 0; i < count; i++)
        numbers[i] = ldexpf((float)random_between(random, -2047, 2047),
                            (int)random_between(random, -16, -8));
    const tsr_tile from = {numbers, TSR_F32, TSR_ND, 1, count, count};
    const tsr_tile narrow = {to, type, TSR_ND, 1, count, count};
    assert_ok(tsr_tile_copy(NULL, &narrow, &from, TSR_OVERFLOW_SATURATE));
}

static void draw_all(tsr_type a, tsr_type b) {
    uint64_t random = 1;
    draw(a, given.a, (int64_t)M * K, &random);
    draw(b, given.b, (int64_t)N * K, &random);
    draw(TSR_F32, given.c, (int64_t)MEMBERS * N * M, &random);
    draw(TSR_F32, given.scales, N, &random);
    draw(TSR_F32, given.bias, N, &random);
}

static tsr_handle invariant_handle(int device) {
    tsr_handle h = new_handle(device);
    assert_ok(tsr_set_batch_invariant(h, true));
    on_device = new_memory(h, sizeof *on_device);
    return h;
}

static void free_handle(tsr_handle h) {
    assert_ok(tsr_free(h, on_device));
    assert_ok(tsr_destroy(h));
}

struct gemm_call {
    tsr_type a, b;
    int m, members;
};

static void multiply(tsr_handle h, struct memory *in, struct gemm_call c) {
    assert_ok(tsr_gemm_strided_batched_ex(h, TSR_TRANS, TSR_NO_TRANS, c.m, N, K, &alpha, in->a, c.a,
                                          K, 0, in->b, c.b, K, 0, &beta, in->c, TSR_F32, M,
                                          (int64_t)N * M, c.members, TSR_F32));
}

/* Whether these rows and members have the bits of the whole product on the CPU. */
static bool has_wanted_bits(tsr_handle h, struct gemm_call c) {
    assert_ok(tsr_upload(h, on_device, &given, sizeof given));
    multiply(h, on_device, c);
    assert_ok(tsr_download(h, &found, on_device, sizeof found));
    for (int member = 0; member < c.members; member++)
        for (int j = 0; j < N; j++)
            if (memcmp(found.c[member][j], wanted.c[member][j], c.m * sizeof(float)) != 0)
                return false;
    return true;
}

/* Device 0 always splits the terms, and the others do not. Outside the mode the bits differ, which
 * shows that these numbers can tell. */
TEST(a_row_has_the_same_bits_in_any_call_on_any_device) {
    static const tsr_type types[DEVICES][2] = {
        {TSR_BF16, TSR_BF16}, {TSR_F16, TSR_F16}, {TSR_E4M3, TSR_F16}};
    static const int shapes[][2] = {{1, 1}, {5, MEMBERS}, {17, 1}, {M, 2}};
    for (int device = 0; device < DEVICES; device++) {
        struct gemm_call c = {types[device][0], types[device][1], M, MEMBERS};
        draw_all(c.a, c.b);
        wanted = given;
        multiply(NULL, &wanted, c);
        tsr_handle h = invariant_handle(device);
        stand_in_forget_calls();
        for (int shape = 0; shape < COUNT(shapes); shape++) {
            c.m = shapes[shape][0];
            c.members = shapes[shape][1];
            assert_true(has_wanted_bits(h, c));
        }
        assert_int_equal(stand_in_calls("mma"), 0);
        assert_int_equal(stand_in_calls("finish_product") == COUNT(shapes), device == 0);
        assert_ok(tsr_set_batch_invariant(h, false));
        assert_false(has_wanted_bits(h, c));
        free_handle(h);
    }
}

static void multiply_tiles(tsr_handle h, struct memory *in, int choices) {
    const tsr_tile a = {in->a, TSR_BF16, TSR_ND, M, K, K};
    const tsr_tile b = {in->b, TSR_BF16, TSR_DN, K, N, K};
    const tsr_tile c = {in->c, TSR_F32, TSR_DN, M, N, M};
    tsr_matmul_options options = TSR_MATMUL_DEFAULTS;
    options.alpha = alpha;
    options.beta = choices & 1 ? beta : 0;
    options.column_scales = choices & 2 ? in->scales : NULL;
    options.bias = in->bias;
    options.activation = choices == 0 ? TSR_RELU : TSR_NO_ACTIVATION;
    assert_ok(tsr_tile_matmul(h, &c, &a, &b, &options));
}

TEST(the_options_of_a_product_of_tiles_keep_those_bits) {
    draw_all(TSR_BF16, TSR_BF16);
    for (int device = 0; device < 2; device++) {
        tsr_handle h = invariant_handle(device);
        for (int choices = 0; choices < 4; choices++) {
            wanted = given;
            multiply_tiles(NULL, &wanted, choices);
            assert_ok(tsr_upload(h, on_device, &given, sizeof given));
            multiply_tiles(h, on_device, choices);
            assert_ok(tsr_download(h, &found, on_device, sizeof found));
            assert_memory_equal(found.c, wanted.c, sizeof found.c);
        }
        free_handle(h);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(a_row_has_the_same_bits_in_any_call_on_any_device),
        CUDA_TEST(the_options_of_a_product_of_tiles_keep_those_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
