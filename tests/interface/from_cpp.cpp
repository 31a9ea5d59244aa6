// The header compiles as C++, its functions link, and std::complex has the layout they expect.
#include <tessera.h>

#include <cstdio>

int main() {
    const tsr_cdouble one = 1, zero = 0, i(0, 1);
    const tsr_cdouble a[] = {2.0, i, 0.0, 3.0}; // the lower half of [2 -i; i 3]
    const tsr_cdouble x[] = {1.0, i};
    tsr_cdouble y[2];
    const tsr_status status = tsr_zhemv(nullptr, TSR_LOWER, 2, &one, a, 2, x, 1, &zero, y, 1);
    if (status == TSR_SUCCESS && y[0] == 3.0 && y[1] == 4.0 * i) return 0;
    std::printf("FAILED: %s, y = %g%+gi %g%+gi\n", tsr_status_string(status), y[0].real(),
                y[0].imag(), y[1].real(), y[1].imag());
    return 1;
}
