#include "types.h"

/* The low 16 bits count the numbers. */
#define SINGLE_FILLER 0x7f810000U
#define DOUBLE_FILLER UINT64_C(0x7ff0000000010000)

void fill_with_nans(int64_t type, enum nan_kind kind, void *memory, int64_t bytes) {
    if (is_single(type)) {
        const uint32_t nan = kind == QUIET ? SINGLE_FILLER | 1U << 22 : SINGLE_FILLER;
        for (int64_t i = 0; i < bytes / 4; i++) ((uint32_t *)memory)[i] = nan | (uint16_t)i;
    } else {
        const uint64_t nan = kind == QUIET ? DOUBLE_FILLER | UINT64_C(1) << 51 : DOUBLE_FILLER;
        for (int64_t i = 0; i < bytes / 8; i++) ((uint64_t *)memory)[i] = nan | (uint16_t)i;
    }
}

bool is_filler(int64_t type, const void *real) {
    if (is_single(type)) return *(const uint32_t *)real >> 16 == SINGLE_FILLER >> 16;
    return *(const uint64_t *)real >> 16 == DOUBLE_FILLER >> 16;
}
