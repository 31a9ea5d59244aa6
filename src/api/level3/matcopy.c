/* OpenBLAS's copies: omatcopy is B = alpha op(A), and imatcopy does that in place. A is m by n. */
#include "api/signature.h"
#include "cpu/elements/in_place.h"

static const scalar zero = 0;

/* In Fortran, omatcopy and imatcopy take the order as a letter. */
static const flag ORDER = {"C or R", "CR", .count = 2,
                           .place_of_letter = {LETTER('C', 1), LETTER('R', 2)}};
enum { ORDER_BY_ROWS = 1 };

/* A row-major matrix is the transpose of a column-major one, and so is the result. */
INLINE bool check_source(arguments *p) {
    if (by_rows(p->call) || p->order == ORDER_BY_ROWS) TRADE(p, m, n);
    return (!p->at.order || CHECK_FLAG(p, ORDER, order)) && check_flags(p) && check_sizes(p) &&
           CHECK_LEADING(p, lda, "m", p->m);
}

INLINE tsr_status matcopy(arguments *p) {
    if (!check_source(p)) return TSR_INVALID_ARGUMENT;
    matrix a = general_view(p->a, p->lda, p->trans);
    int64_t rows = a.transposed ? p->n : p->m;
    int64_t columns = a.transposed ? p->m : p->n;
    if (!CHECK_LEADING(p, ldb, a.transposed ? "n" : "m", rows)) return TSR_INVALID_ARGUMENT;
    if (rows == 0 || columns == 0) return TSR_SUCCESS;
    scalar *result = (scalar *)(p->at.b ? p->b : p->a);
    matrix_sum copy = {rows,
                       columns,
                       a,
                       .c = result,
                       .ldc = p->ldb,
                       .alpha = p->alpha,
                       .beta = &zero,
                       .routine = p->call.name};
    if (result != p->a) return RUN(p->call, add_matrices, &copy);
    copy_in_place(EXECUTION_OF(NULL), &copy);
    return TSR_SUCCESS;
}

// clang-format off
#define SOURCE(_, use) INT(_, m) INT(_, n) FACTOR(_, alpha) MATRIX(_, use, a)
#define OMATCOPY(_) TRANS(_, trans) SOURCE(_, IN) MATRIX(_, OUT, b)
#define IMATCOPY(_) TRANS(_, trans) SOURCE(_, OUT) INT(_, ldb)
#define ORDERED_OMATCOPY(_) FLAG(_, order, int, ORDER) OMATCOPY(_)
#define ORDERED_IMATCOPY(_) FLAG(_, order, int, ORDER) IMATCOPY(_)
// clang-format on

CBLAS_ENTRANCE(omatcopy, OMATCOPY, matcopy, .structure = GENERAL)
CBLAS_ENTRANCE(imatcopy, IMATCOPY, matcopy, .structure = GENERAL)
FORTRAN_ENTRANCE(omatcopy, ORDERED_OMATCOPY, matcopy, .structure = GENERAL)
FORTRAN_ENTRANCE(imatcopy, ORDERED_IMATCOPY, matcopy, .structure = GENERAL)
