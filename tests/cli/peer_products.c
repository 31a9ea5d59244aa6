/* The faulty peer's rivals to tile products: sgemm and two of MKL's, which are right, and sgemv,
 * which does nothing. Only column-major calls with alpha 1 and beta 0 are expected. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

enum { CBLAS_TRANS = 112 };

typedef float reader(const void *array, int i);
static float read_f32(const void *array, int i) { return ((const float *)array)[i]; }
static float read_s8(const void *array, int i) { return ((const int8_t *)array)[i]; }
static float read_u8(const void *array, int i) { return ((const uint8_t *)array)[i]; }

static float read_bf16(const void *array, int i) {
    uint32_t bits = (uint32_t)((const uint16_t *)array)[i] << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

struct factor {
    reader *read;
    const void *array;
    int ld;
    bool transposed;
};

static double element(struct factor x, int i, int j) {
    return x.read(x.array, x.transposed ? i * x.ld + j : j * x.ld + i);
}

static void multiply(int m, int n, int k, struct factor a, struct factor b, void *c, int ldc) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++) {
            double sum = 0;
            for (int p = 0; p < k; p++) sum += element(a, i, p) * element(b, p, j);
            if (a.read == read_s8)
                ((int32_t *)c)[j * ldc + i] = (int32_t)sum;
            else
                ((float *)c)[j * ldc + i] = (float)sum;
        }
}

void sgemv_(void) {}

void sgemm_(const char *op_a, const char *op_b, const int *m, const int *n, const int *k,
            const float *alpha, const float *a, const int *lda, const float *b, const int *ldb,
            const float *beta, float *c, const int *ldc, size_t l1, size_t l2) {
    multiply(*m, *n, *k, (struct factor){read_f32, a, *lda, *op_a == 'T'},
             (struct factor){read_f32, b, *ldb, *op_b == 'T'}, c, *ldc);
}

void cblas_gemm_bf16bf16f32(int order, int op_a, int op_b, int m, int n, int k, float alpha,
                            const void *a, int lda, const void *b, int ldb, float beta, void *c,
                            int ldc) {
    multiply(m, n, k, (struct factor){read_bf16, a, lda, op_a == CBLAS_TRANS},
             (struct factor){read_bf16, b, ldb, op_b == CBLAS_TRANS}, c, ldc);
}

void cblas_gemm_s8u8s32(int order, int op_a, int op_b, int offset_kind, int m, int n, int k,
                        float alpha, const void *a, int lda, char a_offset, const void *b, int ldb,
                        char b_offset, float beta, void *c, int ldc, const int *c_offset) {
    multiply(m, n, k, (struct factor){read_s8, a, lda, op_a == CBLAS_TRANS},
             (struct factor){read_u8, b, ldb, op_b == CBLAS_TRANS}, c, ldc);
}

/* NOLINTEND(misc-unused-parameters) */
