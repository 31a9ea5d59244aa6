/* Compiled with WeirdNEC or with CBLAS_API64. Either way, a size must arrive with all its bits. */
#include <cblas.h>
#include <stdio.h>

#ifdef WeirdNEC
_Static_assert(sizeof(CBLAS_INT) == 8, "WeirdNEC widens CBLAS_INT");
#endif

int main(void) {
    const double x[] = {3, 4};
    /* This is negative, but would be 2 in 32 bits. */
    const int64_t wide = 2 - (INT64_C(1) << 32);
    const double dots[] = {API_SUFFIX(cblas_ddot)(2, x, 1, x, 1),
                           API_SUFFIX(cblas_ddot)(wide, x, 1, x, 1), cblas_ddot64_(2, x, 1, x, 1),
                           cblas_ddot64_(wide, x, 1, x, 1)};
    printf("%" CBLAS_IFMT " dot products: %g %g %g %g\n", (CBLAS_INT)4, dots[0], dots[1], dots[2],
           dots[3]);
    return !(dots[0] == 25 && dots[1] == 0 && dots[2] == 25 && dots[3] == 0);
}
