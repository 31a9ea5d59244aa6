/* rotg finds a plane rotation. rotmg does so without square roots. */
#include "api/level1/level1.h"

typedef struct {
    call call;

    scalar *a, *b, *s;
    real *c, *d1, *d2, *x1, *param;
    const real *y1;
} rotg_arguments;

#define FAMILY_ARGUMENTS rotg_arguments
#define HAS(p, name) has_pointer((p)->call, #name, (p)->name)

INLINE tsr_status rotg(const rotg_arguments *p) {
    LOG_CALL(p->call, "");
    if (!(HAS(p, a) && HAS(p, b) && HAS(p, c) && HAS(p, s))) return TSR_INVALID_ARGUMENT;
    rotation_setup setup = {.a = p->a, .b = p->b, .c = p->c, .s = p->s, .routine = p->call.name};
    return RUN(p->call, set_up_rotation, &setup);
}

#define REAL_OUT(_, x) _(POINTER, real *, x)
#define ROTG(_) OUT(_, a) OUT(_, b) REAL_OUT(_, c) OUT(_, s)

ROUTINE(PLAIN(rotg), ROTG, rotg)

#if !IS_COMPLEX
INLINE tsr_status rotmg(const rotg_arguments *p) {
    LOG_CALL(p->call, "");
    if (!(HAS(p, d1) && HAS(p, d2) && HAS(p, x1) && HAS(p, y1) && HAS(p, param)))
        return TSR_INVALID_ARGUMENT;
    transform_setup setup = {.d1 = p->d1,
                             .d2 = p->d2,
                             .x = p->x1,
                             .y = p->y1,
                             .parameters = p->param,
                             .routine = p->call.name};
    return RUN(p->call, set_up_transform, &setup);
}

#define ROTMG(_) OUT(_, d1) OUT(_, d2) OUT(_, x1) REAL(_, y1) OUT(_, param)

ROUTINE(PLAIN(rotmg), ROTMG, rotmg)
#endif
