/* OpenBLAS's and MKL's extensions, against their definitions. The numbers are small integers, so
 * every result is exact. */
#include "harness/random.h"
#include "harness/values.h"
#include "process.h"
#include "scarcity.h"

#include <cblas.h>
#include <complex.h>
#include <stdlib.h>
#include <string.h>

typedef void fortran_matcopy(const char *order, const char *trans, const int *m, const int *n,
                             const void *alpha, const void *a, const int *lda, ...);
/* The last arguments are pointers, which go in the same places as in a fixed list. */
fortran_matcopy somatcopy_, domatcopy_, comatcopy_, zomatcopy_;
fortran_matcopy simatcopy_, dimatcopy_, cimatcopy_, zimatcopy_;
void sbgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
             const float *alpha, const uint16_t *a, const int *lda, const uint16_t *b,
             const int *ldb, const float *beta, float *c, const int *ldc);
void zgemm_batch_64_(const char *transa, const char *transb, const int64_t *m, const int64_t *n,
                     const int64_t *k, const void *alpha, const void **a, const int64_t *lda,
                     const void **b, const int64_t *ldb, const void *beta, void **c,
                     const int64_t *ldc, const int64_t *group_count, const int64_t *group_size);
void dgemm_batch_strided_(const char *transa, const char *transb, const int *m, const int *n,
                          const int *k, const double *alpha, const double *a, const int *lda,
                          const int *stride_a, const double *b, const int *ldb, const int *stride_b,
                          const double *beta, double *c, const int *ldc, const int *stride_c,
                          const int *count);

/* ---- omatcopy and imatcopy ---- */

static struct copy {
    enum type type;
    bool by_rows, fortran, in_place;
    int trans; /* counted from CblasNoTrans */
    int m, n, lda, ldb;
    double alpha[2]; /* as the type stores it */
    char *a, *b;
    int denials;
} copy;

#define CBLAS_COPY(t, scalar)                                                                      \
    (copy.in_place ? cblas_##t##imatcopy(order, trans, m, n, scalar, a, copy.lda, copy.ldb)        \
                   : cblas_##t##omatcopy(order, trans, m, n, scalar, a, copy.lda, b, copy.ldb))

static void call_copy(void) {
    static fortran_matcopy *const fortran[2][TYPES] = {
        {somatcopy_, domatcopy_, comatcopy_, zomatcopy_},
        {simatcopy_, dimatcopy_, cimatcopy_, zimatcopy_}};
    const CBLAS_LAYOUT order = copy.by_rows ? CblasRowMajor : CblasColMajor;
    const CBLAS_TRANSPOSE trans = CblasNoTrans + copy.trans;
    const int m = copy.m, n = copy.n;
    void *a = copy.a, *b = copy.b;
    const double real_alpha = value_load(copy.type, copy.alpha).re;
    scarcity.denied = copy.denials;
    if (copy.fortran)
        fortran[copy.in_place][copy.type](copy.by_rows ? "r" : "C", &"NtCR"[copy.trans], &m, &n,
                                          copy.alpha, a, &copy.lda,
                                          copy.in_place ? (void *)&copy.ldb : b, &copy.ldb);
    else if (copy.type == TYPE_S)
        CBLAS_COPY(s, (float)real_alpha);
    else if (copy.type == TYPE_D)
        CBLAS_COPY(d, real_alpha);
    else if (copy.type == TYPE_C)
        CBLAS_COPY(c, copy.alpha);
    else
        CBLAS_COPY(z, copy.alpha);
    scarcity.denied = DENY_NOTHING;
}

static bool copy_transposes(void) { return copy.trans == 1 || copy.trans == 2; }

static int64_t place_of(int64_t i, int64_t j, int64_t ld) {
    return copy.by_rows ? i * ld + j : i + j * ld;
}

/* What each element of the buffer holds at first. No two that are near are alike. */
static struct value original(int64_t place) {
    return (struct value){(double)(place % 4093), is_complex(copy.type) ? (double)(place % 13) : 0};
}

static void draw_copy(uint64_t *random) {
    static const struct value alphas[] = {{1, 0}, {1, 0}, {0, 0}, {-2, 0}, {2, 3}};
    static const int pads[] = {0, 0, 0, 1, 5};
    const int most = random_between(random, 0, 19) ? 20 : 300;
    copy.type = random_between(random, 0, TYPES - 1);
    copy.by_rows = random_between(random, 0, 1);
    copy.fortran = random_between(random, 0, 1);
    copy.in_place = random_between(random, 0, 2);
    copy.trans = (int)random_between(random, 0, 3);
    copy.m = (int)random_between(random, 0, most);
    copy.n = random_between(random, 0, 2) ? (int)random_between(random, 0, most) : copy.m;
    copy.lda = (int)larger(copy.by_rows ? copy.n : copy.m, 1) + PICK(random, pads);
    copy.ldb =
        (int)larger(copy.by_rows != copy_transposes() ? copy.n : copy.m, 1) + PICK(random, pads);
    value_store(copy.type, PICK(random, alphas), false, copy.alpha);
}

static void check_copy(void) {
    const int64_t bytes = element_bytes(copy.type);
    const int64_t size = (larger(copy.m, copy.n) + 1) * larger(copy.lda, copy.ldb);
    copy.a = malloc(size * bytes);
    copy.b = copy.in_place ? copy.a : malloc(size * bytes);
    bool *seen = calloc(size, sizeof *seen);
    REQUIRE(copy.a && copy.b && seen);
    for (int64_t place = 0; place < size; place++) {
        value_store(copy.type, original(place), false, copy.a + place * bytes);
        value_store(copy.type, original(place), false, copy.b + place * bytes);
    }
    run_on_small_stack(call_copy);

    const struct value alpha = value_load(copy.type, copy.alpha);
    for (int64_t i = 0; i < copy.m; i++) {
        for (int64_t j = 0; j < copy.n; j++) {
            const int64_t from = place_of(i, j, copy.lda);
            const int64_t to =
                copy_transposes() ? place_of(j, i, copy.ldb) : place_of(i, j, copy.ldb);
            const struct value a = copy.trans >= 2 ? conjugate(original(from)) : original(from);
            const struct value got = value_load(copy.type, copy.b + to * bytes);
            REQUIRE(got.re == alpha.re * a.re - alpha.im * a.im);
            REQUIRE(got.im == alpha.re * a.im + alpha.im * a.re);
            seen[to] = true;
        }
    }
    for (int64_t place = 0; place < size; place++)
        REQUIRE(seen[place] ||
                value_load(copy.type, copy.b + place * bytes).re == original(place).re);
    if (!copy.in_place) free(copy.b);
    free(copy.a);
    free(seen);
}

static void check_copies(const void *denials) {
    uint64_t random = 5;
    copy.denials = *(const int *)denials;
    for (int turn = 0; turn < 4000; turn++) {
        draw_copy(&random);
        check_copy();
    }
    REQUIRE((scarcity.refusals > 0) == (copy.denials != DENY_NOTHING));
}

TEST(copies_write_their_result_and_nothing_else) {
    run_silent_child(check_copies, &(int){DENY_NOTHING});
}
TEST(copies_work_without_memory) { run_silent_child(check_copies, &(int){DENY_MAPPINGS}); }

/* ---- The rest ---- */

TEST(gemm3m_is_gemm) {
    const float complex one = 1, zero = 0, a[] = {1 + 2 * I, 3}, b[] = {I, 2};
    float complex c = 0;
    cblas_cgemm3m(CblasRowMajor, CblasConjNoTrans, CblasNoTrans, 1, 1, 2, &one, a, 2, b, 1, &zero,
                  &c, 1);
    assert_true(c == 8 + I);
}

TEST(complex_dot_products_can_be_returned) {
    const double complex x[] = {1 + 2 * I}, y[] = {3 + I};
    assert_true(cblas_zdotu(1, x, 1, y, 1) == 1 + 7 * I);
    assert_true(cblas_zdotc64_(1, x, 1, y, 1) == 5 - 5 * I);
    assert_true(cblas_cdotc(1, (float complex[]){I}, 1, (float complex[]){2}, 1) == -2 * I);
}

TEST(sbgemm_multiplies_bf16) {
    enum { ONE = 0x3f80, TWO = 0x4000, THREE = 0x4040, FOUR = 0x4080 };
    const uint16_t a[] = {ONE, TWO, THREE, FOUR}, b[] = {ONE, THREE};
    float c[] = {1, 1};
    cblas_sbgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 2, 1, 2, 2, a, 2, b, 1, 1, c, 1);
    assert_true(c[0] == 15 && c[1] == 31);
    const int one = 1, two = 2;
    sbgemm_("N", "T", &two, &one, &two, &(float){1}, a, &two, b, &one, &(float){0}, c, &two);
    assert_true(c[0] == 10 && c[1] == 14);
}

TEST(batches_have_fortran_names) {
    const double complex a[] = {1 + I, 2}, b[] = {3, I}, alpha[] = {1, 2}, beta[] = {0, 0};
    double complex c[3];
    const int64_t ones[] = {1, 1}, k[] = {1, 2};
    zgemm_batch_64_("Rt", "NN", ones, ones, k, alpha, (const void *[]){a, a + 1, a}, k,
                    (const void *[]){b, b + 1, b}, k, beta, (void *[]){c, c + 1, c + 2}, ones,
                    &(int64_t){2}, (int64_t[]){2, 1});
    assert_true(c[0] == 3 - 3 * I && c[1] == 2 * I && c[2] == 6 + 10 * I);
    const int one = 1, two = 2;
    double d[2];
    dgemm_batch_strided_("N", "N", &one, &one, &one, &(double){1}, (double[]){2, 3}, &one, &one,
                         (double[]){5, 7}, &one, &one, &(double){0}, d, &one, &one, &two);
    assert_true(d[0] == 10 && d[1] == 21);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_write_their_result_and_nothing_else),
        cmocka_unit_test(copies_work_without_memory),
        cmocka_unit_test(gemm3m_is_gemm),
        cmocka_unit_test(complex_dot_products_can_be_returned),
        cmocka_unit_test(sbgemm_multiplies_bf16),
        cmocka_unit_test(batches_have_fortran_names),
    };
    clear_settings();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
