// The header compiles as C++, its functions link, and std::complex has the layout they expect.
#include <tessera.h>

#include <cstdio>

static bool multiplies_tiles() {
    int8_t a[] = {1, 2}, b[] = {3, 4};
    float c = 0;
    const tsr_tile left = {a, TSR_I8, TSR_ND, 1, 2, 2}, right = {b, TSR_I8, TSR_DN, 2, 1, 2};
    const tsr_tile result = {&c, TSR_F32, TSR_ND, 1, 1, 1};
    const tsr_matmul_options options = TSR_MATMUL_DEFAULTS;
    return tsr_tile_matmul(nullptr, &result, &left, &right, &options) == TSR_SUCCESS && c == 11;
}

int main() {
    if (!multiplies_tiles()) {
        std::printf("FAILED: the product of tiles. %s\n", tsr_last_error());
        return 1;
    }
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
