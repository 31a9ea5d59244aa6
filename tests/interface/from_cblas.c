/* A program that knows only cblas.h and libblas.so.3, as C and as C++. It uses every spelling of
 * the types, and calls the routines that an older reference header cannot vouch for. */
#include <cblas.h>

#include <stdio.h>
#include <string.h>

static int failures;

static void expect(const char *what, const double *result, double a, double b, double c, double d) {
    if (result[0] == a && result[1] == b && result[2] == c && result[3] == d) return;
    printf("FAILED: %s gave %g %g %g %g\n", what, result[0], result[1], result[2], result[3]);
    failures++;
}

int main(void) {
    const enum CBLAS_ORDER old_rows = CblasRowMajor;
    const CBLAS_ORDER old_columns = CblasColMajor;
    const enum CBLAS_LAYOUT rows = old_rows;
    const CBLAS_LAYOUT columns = old_columns;
    const enum CBLAS_TRANSPOSE as_stored = CblasNoTrans;
    const enum CBLAS_UPLO lower = CblasLower;
    const enum CBLAS_DIAG unit = CblasUnit;
    const enum CBLAS_SIDE left = CblasLeft;
    const CBLAS_INT two = 2;
    const double a[] = {1, 2, 3, 4}, b[] = {5, 6, 7, 8}, i[] = {0, 1}, zero[] = {0, 0};
    double c[4] = {0, 0, 0, 0};

    cblas_dgemm_64(rows, as_stored, as_stored, two, two, two, 1, a, two, b, two, 0, c, two);
    expect("dgemm_64", c, 19, 22, 43, 50);
    cblas_dgemmtr(rows, lower, as_stored, as_stored, 2, 2, 2, a, 2, b, 2, 0, c, 2);
    expect("dgemmtr", c, 38, 22, 86, 100);
    cblas_dgemmt_64(columns, CblasUpper, CblasTrans, as_stored, 2, 1, 1, a, 1, b, 1, -1, c, 2);
    expect("dgemmt_64", c, -33, 22, -80, -88);
    cblas_daxpby(4, 2, a, 1, -1, c, 1);
    expect("daxpby", c, 35, -18, 86, 96);
    cblas_zaxpby_64(2, i, a, 1, zero, c, 1);
    expect("zaxpby_64", c, -2, 1, -4, 3);
    cblas_zgemmtr(columns, lower, CblasConjTrans, as_stored, 1, 2, i, a, 2, b, 2, zero, c, 1);
    expect("zgemmtr", c, 8, 70, -4, 3);
    memcpy(c, b, sizeof c);
    cblas_dtrmm(columns, left, lower, as_stored, unit, 2, 2, 1, a, 2, c, 2);
    expect("dtrmm", c, 5, 16, 7, 22);

    const CBLAS_INDEX largest = cblas_idamax(4, c, 1);
    if (largest != 3 || failures) return 1;
    printf("order %" CBLAS_IFMT ": right\n", two);
    return 0;
}
