/* Each of cuBLAS's routines leaves the same bytes as the native one, in both pointer modes. */
#include "operands.h"

#include <stdio.h>
#include <string.h>

static int failures_of(struct operands *p, const struct routine *native, int *passes) {
    static struct contents wanted, got;
    set_types(p, native->name, 0);
    set_width(p, 1);
    if (run(p, native->call, &wanted)) return printf("FAILED: %s\n", tsr_last_error()) != 0;
    if (!memcmp(&wanted, first_contents(), sizeof wanted))
        return printf("FAILED: %s did nothing\n", native->name) != 0;
    set_types(p, native->name, 1);
    const uint32_t high_half = wanted.scalars[0][1];
    int failures = 0;
    for (const struct routine *r = native + 1; r->name && r->name[0] == 'c'; r++) {
        /* One macro defines a name with and without _v2, so each mode takes one of them. */
        const int on_device = tsr_get_pointer_mode(p->h) == TSR_POINTER_MODE_DEVICE;
        if (on_device ? strstr(r->name, "_v2") != NULL : strstr(r[-1].name, "_v2") != NULL)
            continue;
        const int is_wide = strstr(r->name, "_64") != NULL, gives_int = r->name[6] == 'I';
        wanted.scalars[0][1] = gives_int && !is_wide ? first_contents()->scalars[0][1] : high_half;
        set_width(p, is_wide);
        if (run(p, r->call, &got) || memcmp(&got, &wanted, sizeof got) != 0)
            failures += printf("FAILED: %s differs from %s\n", r->name, native->name) != 0;
        else
            ++*passes;
    }
    return failures;
}

int main(void) {
    cublasHandle_t handle = NULL;
    if (cublasCreate(&handle)) return puts(tsr_last_error()), 1;
    int failures = 0, passes = 0;
    for (int mode = 0; mode < 2; mode++) {
        cublasSetPointerMode(handle, mode);
        struct operands p = new_operands(TSR_CUBLAS_NATIVE(handle));
        p.handle = handle;
        if (mode) p.side = p.diag = 1, p.uplo = p.transa = 0, p.transb = TSR_CONJ_TRANS;
        for (const struct routine *r = routines; r->name; r++) {
            if (r->name[0] != 't' || !r[1].name || r[1].name[0] != 'c') continue;
            p.trans = !mode ? TSR_NO_TRANS : strstr(r->name, "syr") ? TSR_TRANS : TSR_CONJ_TRANS;
            failures += failures_of(&p, r, &passes);
        }
        free_operands(&p);
    }
    printf("%d passed, %d failed\n", passes, failures);
    return cublasDestroy(handle) || failures || passes == 0;
}
