/* rotg finds a plane rotation. rotmg does so without square roots. */
#include "api/level1/level1.h"

typedef struct {
    call call;
    scalar *a, *b, *s;
    real *c, *d1, *d2, *x1, *param;
    const real *y1;
} operands;

#define HAS(p, name) has_pointer((p)->call, #name, (p)->name)

INLINE tsr_status rotg(const operands *p) {
    if (logs_calls(p->call.handle)) tsri_print_line("%s", p->call.name);
    if (!(HAS(p, a) && HAS(p, b) && HAS(p, c) && HAS(p, s))) return TSR_INVALID_ARGUMENT;
    return RUN(p->call, set_up_rotation, &(rotation_setup){p->a, p->b, p->c, p->s, p->call.name});
}

#define ROTG(_) OUT(_, a) OUT(_, b) POINTER(_, c, real *, c) OUT(_, s)
ROUTINE(PLAIN(rotg), ROTG, rotg, )

#if !IS_COMPLEX
INLINE tsr_status rotmg(const operands *p) {
    if (logs_calls(p->call.handle)) tsri_print_line("%s", p->call.name);
    if (!(HAS(p, d1) && HAS(p, d2) && HAS(p, x1) && HAS(p, y1) && HAS(p, param)))
        return TSR_INVALID_ARGUMENT;
    transform_setup setup = {p->d1, p->d2, p->x1, p->y1, p->param, p->call.name};
    return RUN(p->call, set_up_transform, &setup);
}

#define ROTMG(_) OUT(_, d1) OUT(_, d2) OUT(_, x1) REAL(_, y1) OUT(_, param)

ROUTINE(PLAIN(rotmg), ROTMG, rotmg, )
#endif
