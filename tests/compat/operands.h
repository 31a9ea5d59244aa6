/* One set of arguments that suits every routine, and in which no two sizes are equal. */
#pragma once

#include <tessera/cublas_compat.h>

enum { REGION_WORDS = 1024, REGIONS = 7, SCALAR_WORDS = 16, SCALARS = 12 };

struct contents {
    uint32_t regions[REGIONS][REGION_WORDS];
    _Alignas(16) uint32_t scalars[SCALARS][SCALAR_WORDS]; /* the result is the first */
};

struct operands {
    cublasHandle_t handle;
    tsr_handle h;
    int side, uplo, trans, transa, transb, diag;
    int type, b_type, c_type, scalar_type, compute_type;
    int m, n, k, kl, ku, lda, ldb, ldc, incx, incy, incz, count, group_count;
    int stride_a, stride_b, stride_c, stride_x, stride_y, stride_tau, stride_ipiv;
    void *a, *b, *c, *x, *y, *z, *ap;
    void *a_list, *b_list, *c_list, *x_list, *y_list;
    void *tau, *tau_list, *ipiv, *info, *no_info; /* other names for x, z, ap and null */
    void *result, *alpha, *beta, *sb, *s, *param, *d1, *d2, *x1, *y1;
    void *rotation_a, *rotation_b, *rotation_c;
    const void *transa_array, *transb_array, *m_array, *n_array, *k_array;
    const void *lda_array, *ldb_array, *ldc_array, *group_size_array;
    struct contents *memory, *host;
};

/* Each native routine of the BLAS, followed by the functions of cuBLAS that stand for it. */
extern const struct routine {
    const char *name;
    int (*call)(const struct operands *p);
} routines[];

/* The scalars are where the handle's pointer mode says. */
struct operands new_operands(tsr_handle h);
void free_operands(const struct operands *p);
/* Whether the arrays of a grouped call hold int64_t, or int. */
void set_width(struct operands *p, int is_wide);
/* Chooses types that the native routine of this name takes, in its own numbers or in cuBLAS's. */
void set_types(struct operands *p, const char *native, int for_cublas);

const struct contents *first_contents(void);
/* Makes the call on those, and returns its status. */
int run(const struct operands *p, int (*call)(const struct operands *p), struct contents *after);
