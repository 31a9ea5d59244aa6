#include "cublas.h"

#include "bench/calls.h"
#include "bench/options.h"
#include "bench/peer.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static bool open_cublas(struct cublas *cublas, char text[PATH_MAX]) {
    cublas->library = open_library(cublas->name, RTLD_LOCAL, text);
    if (!cublas->library) return false;
    snprintf(cublas->path, sizeof cublas->path, "%s", text);
    cublas_create *create = (cublas_create *)dlsym(cublas->library, "cublasCreate_v2");
    cublas->status_string = (cublas_status_string *)dlsym(cublas->library, "cublasGetStatusString");
    if (!create || !cublas->status_string) {
        snprintf(text, PATH_MAX, "it is not cuBLAS 12 or later");
        return false;
    }
    int status = create(&cublas->handle);
    if (status) snprintf(text, PATH_MAX, "cublasCreate: %s", cublas->status_string(status));
    return status == 0;
}

const struct cublas *load_cublas(const char *name, char text[PATH_MAX]) {
    static struct cublas loaded[MAX_PEERS];
    static int count;
    for (int i = 0; i < count; i++)
        if (strcmp(loaded[i].name, name) == 0) return &loaded[i];
    loaded[count].name = name;
    return open_cublas(&loaded[count], text) ? &loaded[count++] : NULL;
}

struct label cublas_symbol(char type, const char *routine) {
    struct label symbol;
    snprintf(symbol.text, sizeof symbol.text, "cublas%c%s_v2", toupper((unsigned char)type),
             routine);
    return symbol;
}

int call_cublas_symv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((cublas_symv *)routine)(o->handle, enumerator('u', p->uplo), p->n, &o->alpha, o->a,
                                    p->n, o->input, 1, &o->beta, o->output, 1);
}

int call_cublas_sbmv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((cublas_sbmv *)routine)(o->handle, enumerator('u', p->uplo), p->n, p->k, &o->alpha,
                                    o->a, p->k + 1, o->input, 1, &o->beta, o->output, 1);
}

int call_cublas_trmv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((cublas_trmv *)routine)(o->handle, enumerator('u', p->uplo), enumerator('t', p->trans),
                                    enumerator('d', p->diag), p->n, o->a, p->n, o->output, 1);
}

int call_cublas_tbmv(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((cublas_tbmv *)routine)(o->handle, enumerator('u', p->uplo), enumerator('t', p->trans),
                                    enumerator('d', p->diag), p->n, p->k, o->a, p->k + 1, o->output,
                                    1);
}

int call_cublas_symm(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((cublas_symm *)routine)(o->handle, enumerator('s', p->side), enumerator('u', p->uplo),
                                    p->m, p->n, &o->alpha, o->a, (int)p->a.ld, o->input, p->m,
                                    &o->beta, o->output, p->m);
}

int call_cublas_gemm(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((cublas_gemm *)routine)(
        o->handle, enumerator('t', p->letters[0]), enumerator('t', p->letters[1]), p->m, p->n, p->k,
        &o->alpha, o->a, (int)p->a.ld, o->input, (int)p->input.ld, &o->beta, o->output, p->m);
}

int call_cublas_syrk(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((cublas_syrk *)routine)(o->handle, enumerator('u', p->uplo), enumerator('t', p->trans),
                                    p->n, p->k, &o->alpha, o->a, (int)p->a.ld, &o->beta, o->output,
                                    p->n);
}

int call_cublas_trsm(entrance routine, const struct operands *o) {
    const struct problem *p = &o->problem;
    return ((cublas_trsm *)routine)(o->handle, enumerator('s', p->side), enumerator('u', p->uplo),
                                    enumerator('t', p->trans), enumerator('d', p->diag), p->m, p->n,
                                    &o->alpha, o->a, (int)p->a.ld, o->output, p->m);
}
