/* OpenBLAS's copies: omatcopy is B = alpha op(A), and imatcopy does that in place. A is m by n.
 * They have no native entrance, so they always run on the CPU. */
#include "api/signature.h"
#include "cpu/elements/in_place.h"

typedef struct {
    call call;

    bool has_b;

    unsigned order, trans;
    int64_t m, n, lda, ldb;
    const scalar *alpha, *a;
    scalar *b;
    struct {
        int order, trans, m, n, lda, ldb, alpha, a, b;
    } at;
} matcopy_arguments;

/* In Fortran, these routines take the order of storage too, as a letter. */
enum { ORDER_BY_COLUMNS, ORDER_BY_ROWS };
static const flag_values values_of_storage_order = {
    .count = 2,
    .native_names = "C or R",
    .letters = "CR",
    .place_of_letter = {LETTER('C', ORDER_BY_COLUMNS), LETTER('R', ORDER_BY_ROWS)},
};

INLINE tsr_status matcopy(matcopy_arguments *p) {
    static const scalar zero = 0;
    call c = p->call;
    /* A row-major matrix is the transpose of a column-major one, and so is the result. */
    if (by_rows(c) || p->order == ORDER_BY_ROWS) TRADE(p, m, n);
    matrix a = general_view(p->a, p->lda, p->trans);
    int64_t rows = a.transposed ? p->n : p->m;
    int64_t columns = a.transposed ? p->m : p->n;
    if (!(check_order(c) && CHECK_FLAG(p, storage_order, order) && CHECK_FLAG(p, tsr_op, trans) &&
          CHECK_SIZE(p, m) && CHECK_SIZE(p, n) && CHECK_LEADING(p, lda, "m", p->m) &&
          CHECK_LEADING(p, ldb, a.transposed ? "n" : "m", rows)))
        return TSR_INVALID_ARGUMENT;
    if (rows == 0 || columns == 0) return TSR_SUCCESS;

    scalar *result = p->has_b ? p->b : (scalar *)p->a;
    matrix_sum copy = {.m = rows,
                       .n = columns,
                       .a = a,
                       .c = result,
                       .ldc = p->ldb,
                       .alpha = p->alpha,
                       .beta = &zero,
                       .routine = c.name};
    if (result != p->a) return RUN(c, add_matrices, &copy);
    copy_in_place(EXECUTION_OF(NULL), &copy);
    return TSR_SUCCESS;
}

#define FAMILY_ARGUMENTS matcopy_arguments

// clang-format off
#define OMATCOPY(_) TRANS(_, trans) INT(_, m) INT(_, n) FACTOR(_, alpha) IN(_, a) INT(_, lda) \
                    OUT(_, b) INT(_, ldb)
#define IMATCOPY(_) TRANS(_, trans) INT(_, m) INT(_, n) FACTOR(_, alpha) OUT(_, a) INT(_, lda) \
                    INT(_, ldb)
#define ORDER(_, x) _(FLAG, storage_order, x)
#define ORDERED_OMATCOPY(_) ORDER(_, order) OMATCOPY(_)
#define ORDERED_IMATCOPY(_) ORDER(_, order) IMATCOPY(_)
// clang-format on

CBLAS_ENTRANCE(omatcopy, OMATCOPY, matcopy, .has_b = true)
CBLAS_ENTRANCE(imatcopy, IMATCOPY, matcopy, .has_b = false)
FORTRAN_ENTRANCE(omatcopy, ORDERED_OMATCOPY, matcopy, .has_b = true)
FORTRAN_ENTRANCE(imatcopy, ORDERED_IMATCOPY, matcopy, .has_b = false)
