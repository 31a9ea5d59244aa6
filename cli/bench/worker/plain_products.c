/* The rival of a product of tiles: a library's gemm or gemv, on plain arrays. */
#include "bench/gpu/device.h"
#include "tiles.h"

#include <cblas.h>
#include <dlfcn.h>

/* The number of a way is a sum of these. gemv is for one row, whose order does not matter. */
enum { B_BY_COLUMNS = 1, A_AND_C_BY_COLUMNS = 2, BY_GEMV = 4 };
enum { WAYS_BY_GEMM = 4, WAYS_BY_GEMV = 2 };

/* With more rows than this, the cost of packing B no longer depends much on the way. */
enum { MOST_SKINNY_ROWS = 64 };

enum { CBLAS_FIX_OFFSET = 173 };
typedef void fortran_gemm(const char *, const char *, const int *m, const int *n, const int *k,
                          const float *alpha, const void *a, const int *lda, const void *b,
                          const int *ldb, const float *beta, void *c, const int *ldc, size_t,
                          size_t);
typedef void fortran_gemv(const char *, const int *m, const int *n, const float *alpha,
                          const void *a, const int *lda, const void *x, const int *incx,
                          const float *beta, void *y, const int *incy, size_t);
typedef void half_gemm(int order, int, int, int m, int n, int k, float alpha, const void *a,
                       int lda, const void *b, int ldb, float beta, void *c, int ldc);
typedef void integer_gemm(int order, int, int, int offset_kind, int m, int n, int k, float alpha,
                          const void *a, int lda, char a_offset, const void *b, int ldb,
                          char b_offset, float beta, void *c, int ldc, const int *c_offset);

/* The routine is the gemm, and the details are the address of sgemv. */
static void choose_product(struct trial *trial, const struct problem *problem) {
    static const char *const symbols[] = {[TSR_F32] = "sgemm_",
                                          [TSR_F16] = "cblas_gemm_f16f16f32",
                                          [TSR_BF16] = "cblas_gemm_bf16bf16f32",
                                          [TSR_I8] = "cblas_gemm_s8u8s32"};
    if (has_device()) {
        choose_symbol(trial, label_of("cublasGemmEx"));
        return;
    }
    tsr_type type = plain_problem(problem).tiles[TILE_A].format->type;
    entrance *gemv = allocate(sizeof *gemv);
    trial->details = gemv;
    if (trial->library->module) {
        choose_symbol(trial, label_of("%s", symbols[type]));
        *gemv = (entrance)dlsym(trial->library->module, "sgemv_");
    } else {
        trial->routine = find_routine("sgemm")->fortran;
        *gemv = find_routine("sgemv")->fortran;
    }
    if (problem->m <= MOST_SKINNY_ROWS) trial->way_count = WAYS_BY_GEMM;
    if (problem->m == 1 && type == TSR_F32 && *gemv) trial->way_count += WAYS_BY_GEMV;
}

/* Takes the same array in column-major order. */
static void order_by_columns(tsr_tile *tile) {
    tile->layout = TSR_DN;
    tile->pitch = tile->rows;
}

/* A GPU gets k contiguous in both factors, which the tensor cores take in every type. */
static void arrange_tiles(const struct trial *trial, const struct addresses *at,
                          tsr_tile tiles[TILE_COUNT]) {
    locate_tiles(&trial->operands->problem, at, tiles);
    if (trial->way & B_BY_COLUMNS || has_device()) order_by_columns(&tiles[TILE_B]);
    if (trial->way & A_AND_C_BY_COLUMNS) {
        order_by_columns(&tiles[TILE_A]);
        order_by_columns(&tiles[TILE_OUT]);
    }
}

/* C = op(X) op(Y), as a column-major library takes it. */
struct product {
    int m, n, k, ldx, ldy;
    bool flips_x, flips_y;
    const void *x, *y;
    void *c;
    tsr_type type, c_type; /* The first is that of X and Y. */
};

/* A row-major C is the transpose of A B, so B then comes first. */
static struct product in_column_major(const tsr_tile tiles[TILE_COUNT]) {
    const tsr_tile *c = &tiles[TILE_OUT];
    bool swapped = c->layout == TSR_ND;
    const tsr_tile *x = &tiles[swapped ? TILE_B : TILE_A];
    const tsr_tile *y = &tiles[swapped ? TILE_A : TILE_B];
    return (struct product){.m = (int)(swapped ? c->cols : c->rows),
                            .n = (int)(swapped ? c->rows : c->cols),
                            .k = (int)tiles[TILE_A].cols,
                            .ldx = (int)x->pitch,
                            .ldy = (int)y->pitch,
                            .flips_x = x->layout != c->layout,
                            .flips_y = y->layout != c->layout,
                            .x = x->data,
                            .y = y->data,
                            .c = c->data,
                            .type = x->type,
                            .c_type = c->type};
}

static const float one = 1;
static const float zero = 0;

static void multiply_on_host(const struct trial *trial, const struct product *p) {
    const char *trans_x = p->flips_x ? "T" : "N";
    const char *trans_y = p->flips_y ? "T" : "N";
    int op_x = p->flips_x ? CblasTrans : CblasNoTrans;
    int op_y = p->flips_y ? CblasTrans : CblasNoTrans;
    if (trial->way & BY_GEMV) {
        fortran_gemv *gemv = (fortran_gemv *)*(const entrance *)trial->details;
        const int step = 1;
        gemv(trans_x, &p->ldx, p->flips_x ? &p->m : &p->k, &one, p->x, &p->ldx, p->y, &step, &zero,
             p->c, &step, 1);
    } else if (p->type == TSR_F32) {
        ((fortran_gemm *)trial->routine)(trans_x, trans_y, &p->m, &p->n, &p->k, &one, p->x, &p->ldx,
                                         p->y, &p->ldy, &zero, p->c, &p->m, 1, 1);
    } else if (p->type == TSR_I8) {
        const int no_offset = 0;
        ((integer_gemm *)trial->routine)(CblasColMajor, op_x, op_y, CBLAS_FIX_OFFSET, p->m, p->n,
                                         p->k, 1, p->x, p->ldx, 0, p->y, p->ldy, 0, 0, p->c, p->m,
                                         &no_offset);
    } else {
        ((half_gemm *)trial->routine)(CblasColMajor, op_x, op_y, p->m, p->n, p->k, 1, p->x, p->ldx,
                                      p->y, p->ldy, 0, p->c, p->m);
    }
}

/* The scalars have the type of the sums, and a zero has the same bits in both. */
static int multiply_on_device(const struct trial *trial, const struct product *p) {
    static const int types[] = {[TSR_F32] = DATA_F32,
                                [TSR_F16] = DATA_F16,
                                [TSR_BF16] = DATA_BF16,
                                [TSR_I8] = DATA_I8,
                                [TSR_I32] = DATA_I32};
    static const int integer_one = 1;
    bool integers = p->c_type == TSR_I32;
    return ((cublas_gemm_ex *)trial->routine)(
        trial->library->handle, p->flips_x ? TSR_TRANS : TSR_NO_TRANS,
        p->flips_y ? TSR_TRANS : TSR_NO_TRANS, p->m, p->n, p->k,
        integers ? (const void *)&integer_one : &one, p->x, types[p->type], p->ldx, p->y,
        types[p->type], p->ldy, &zero, p->c, types[p->c_type], p->m,
        integers ? COMPUTE_I32 : COMPUTE_F32, DEFAULT_ALGORITHM);
}

static int multiply(const struct trial *trial, const struct addresses *at, long repetitions) {
    tsr_tile tiles[TILE_COUNT];
    arrange_tiles(trial, at, tiles);
    const struct product product = in_column_major(tiles);
    int status = 0;
    for (long i = 0; i < repetitions; i++) {
        if (has_device())
            status = multiply_on_device(trial, &product);
        else
            multiply_on_host(trial, &product);
    }
    return status;
}

static void check_product(const struct trial *trial) {
    const struct addresses at = host_addresses(trial->operands);
    tsr_tile tiles[TILE_COUNT];
    arrange_tiles(trial, &at, tiles);
    check_tiles(&trial->operands->problem, tiles);
}

const struct workload plain_product = {.choose = choose_product,
                                       .create = create_plain_tiles,
                                       .call = multiply,
                                       .check = check_product};
