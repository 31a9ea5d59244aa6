#include "calls.h"

#include "../calls.h"
#include "../team.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST_ELEMENT = sizeof(double _Complex) };

/* What the signatures are made of. */
#define PRODUCT_OF(Int) int, int, Int, Int, Int
#define LISTED_OPERAND void **, int64_t
#define STRIDED_OPERAND(Int) void *, Int, Int
#define ARRAY const void *
#define GROUPS(Int)                                                                                \
    ARRAY, ARRAY, ARRAY, ARRAY, ARRAY, ARRAY, void **, ARRAY, void **, ARRAY, ARRAY, void **,      \
        ARRAY, Int, ARRAY
#define STRIDES(Int, Factor)                                                                       \
    PRODUCT_OF(Int), Factor, STRIDED_OPERAND(Int), STRIDED_OPERAND(Int), Factor,                   \
        STRIDED_OPERAND(Int), Int

typedef int native_listed(void *, PRODUCT_OF(int64_t), ARRAY, LISTED_OPERAND, LISTED_OPERAND, ARRAY,
                          LISTED_OPERAND, int64_t);
typedef int native_strided(void *, STRIDES(int64_t, ARRAY));
typedef int native_grouped(void *, GROUPS(int64_t));
typedef void cblas_grouped(int, GROUPS(int));
typedef void cblas_strided_float(int, STRIDES(int, float));
typedef void cblas_strided_double(int, STRIDES(int, double));
typedef void cblas_strided_complex(int, STRIDES(int, ARRAY));
typedef void fortran_single(ARRAY, ARRAY, ARRAY, ARRAY, ARRAY, ARRAY, ARRAY, ARRAY, ARRAY, ARRAY,
                            ARRAY, void *, ARRAY, size_t, size_t);

static int flag_of(const struct batch_call *call, int which) {
    int offset = call->form >= BATCH_CBLAS ? CblasNoTrans : 0;
    return offset + enumerator('t', call->members->problem.letters[which]);
}

static void describe_group(const struct batch_call *call, size_t group, int size) {
    const struct problem *p = &call->members->problem;
    const int64_t values[] = {
        flag_of(call, TRANSA), flag_of(call, TRANSB), p->m, p->n, p->k, p->a.ld,
        p->input.ld,           p->output.ld,          size};
    for (int which = TRANSA; which <= SIZE; which++) {
        if (which >= M && call->form == BATCH_GROUPED)
            ((int64_t *)call->groups[which])[group] = values[which];
        else
            ((int *)call->groups[which])[group] = (int)values[which];
    }
    size_t bytes = element_bytes(p);
    memcpy(call->groups[ALPHA] + group * bytes, &call->members->distinct.alpha, bytes);
    memcpy(call->groups[BETA] + group * bytes, &call->members->distinct.beta, bytes);
}

bool bind_batch(struct batch_call *call, entrance routine, enum batch_form form,
                const struct members *members, int group_size) {
    int count = members->problem.members, groups = (count - 1) / group_size + 1;
    *call = (struct batch_call){
        .routine = routine, .form = form, .members = members, .group_count = groups};
    for (int which = 0; which < GROUP_ARRAYS; which++) {
        call->groups[which] = malloc((size_t)groups * WIDEST_ELEMENT);
        if (!call->groups[which]) return false;
    }
    for (int group = 0; group < groups; group++)
        describe_group(call, (size_t)group,
                       group < groups - 1 ? group_size : count - group * group_size);
    return true;
}

void release_batch(struct batch_call *call) {
    for (int which = 0; which < GROUP_ARRAYS; which++) free(call->groups[which]);
    *call = (struct batch_call){0};
}

static void call_singly(const void *context, int thread, int threads) {
    const struct batch_call *call = context;
    const struct members *s = call->members;
    char *const *g = call->groups;
    int64_t count = s->problem.members, end = count * (thread + 1) / threads;
    for (int64_t i = count * thread / threads; i < end; i++)
        ((fortran_single *)call->routine)(
            &s->problem.letters[TRANSA], &s->problem.letters[TRANSB], g[M], g[N], g[K], g[ALPHA],
            s->a.list[i], g[LDA], s->b.list[i], g[LDB], g[BETA], s->c.list[i], g[LDC], 1, 1);
}

#define PRODUCT_ARGUMENTS flag_of(call, TRANSA), flag_of(call, TRANSB), p->m, p->n, p->k
#define STRIDED_ARGUMENTS(Int, alpha, beta)                                                        \
    PRODUCT_ARGUMENTS, alpha, s->a.first, (Int)p->a.ld, (Int)s->a.stride, s->b.first,              \
        (Int)p->input.ld, (Int)s->b.stride, beta, s->c.first, (Int)p->output.ld, (Int)s->c.stride, \
        p->members
#define GROUPED_ARGUMENTS                                                                          \
    g[TRANSA], g[TRANSB], g[M], g[N], g[K], g[ALPHA], s->a.list, g[LDA], s->b.list, g[LDB],        \
        g[BETA], s->c.list, g[LDC], call->group_count, g[SIZE]

void make_batch_call(const struct batch_call *call) {
    const struct members *s = call->members;
    const struct problem *p = &s->problem;
    char *const *g = call->groups;
    entrance f = call->routine;
    switch (call->form) {
    case BATCH_LISTED:
        ((native_listed *)f)(NULL, PRODUCT_ARGUMENTS, g[ALPHA], s->a.list, p->a.ld, s->b.list,
                             p->input.ld, g[BETA], s->c.list, p->output.ld, p->members);
        break;
    case BATCH_STRIDED:
        ((native_strided *)f)(NULL, STRIDED_ARGUMENTS(int64_t, g[ALPHA], g[BETA]));
        break;
    case BATCH_GROUPED: ((native_grouped *)f)(NULL, GROUPED_ARGUMENTS); break;
    case BATCH_CBLAS: ((cblas_grouped *)f)(CblasColMajor, GROUPED_ARGUMENTS); break;
    case BATCH_CBLAS_STRIDED:
        if (p->parts == 2)
            ((cblas_strided_complex *)f)(CblasColMajor, STRIDED_ARGUMENTS(int, g[ALPHA], g[BETA]));
        else if (p->is_double)
            ((cblas_strided_double *)f)(CblasColMajor, STRIDED_ARGUMENTS(int, p->alpha, p->beta));
        else
            ((cblas_strided_float *)f)(CblasColMajor,
                                       STRIDED_ARGUMENTS(int, (float)p->alpha, (float)p->beta));
        break;
    default: run_on_team(call_singly, call);
    }
}
