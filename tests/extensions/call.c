#include "call.h"

const char *const extension_names[EXTENSIONS] = {"geam", "dgmm", "tpttr", "trttp"};

#define IN_TYPE(name, ...)                                                                         \
    (c->type == TYPE_S   ? tsr_s##name(h, __VA_ARGS__)                                             \
     : c->type == TYPE_D ? tsr_d##name(h, __VA_ARGS__)                                             \
     : c->type == TYPE_C ? tsr_c##name(h, __VA_ARGS__)                                             \
                         : tsr_z##name(h, __VA_ARGS__))
#define STRIDED(which) c->operand[which], c->stride[which]

tsr_status call_extension(tsr_handle h, const struct extension_call *c) {
    switch (c->routine) {
    case GEAM:
        return IN_TYPE(geam, c->trans[FIRST], c->trans[SECOND], c->m, c->n, c->factor[FIRST],
                       STRIDED(FIRST), c->factor[SECOND], STRIDED(SECOND), STRIDED(OUTPUT));
    case DGMM:
        return IN_TYPE(dgmm, c->side, c->m, c->n, STRIDED(FIRST), STRIDED(SECOND), STRIDED(OUTPUT));
    case TPTTR: return IN_TYPE(tpttr, c->uplo, c->n, c->operand[FIRST], STRIDED(OUTPUT));
    default: return IN_TYPE(trttp, c->uplo, c->n, STRIDED(FIRST), c->operand[OUTPUT]);
    }
}
