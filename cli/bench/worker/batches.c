/* The workloads of a batch of gemms. As in calls.c, one type's signature serves every type. */
#include "bench/gpu/device.h"
#include "calls.h"
#include "crew.h"
#include "workload.h"

#include <cblas.h>
#include <ctype.h>
#include <string.h>

/* A grouped call has groups of this size, but for the last. */
enum { GROUP_SIZE = 100 };

/* Where each member's matrices start. */
enum { LIST_A = MATRIX_ARRAYS, LIST_B, LIST_C };

/* The arguments of a call. Each array has an element for each group, and a call without groups
 * takes the first. Sizes are int64_t in a native call and int in any other. */
struct batch {
    enum batch_form form; /* NOT_BATCHED for a loop */
    int group_count;
    int *transa, *transb;
    void *m, *n, *k, *lda, *ldb, *ldc, *group_size, *alpha, *beta;
};

static void *for_each_group(const struct batch *batch, const void *value, size_t bytes) {
    char *array = allocate((size_t)batch->group_count * bytes);
    memcpy(array, value, bytes);
    repeat_start(array, bytes, (size_t)batch->group_count * bytes);
    return array;
}

static int *flags_for(const struct batch *batch, char letter) {
    bool is_cblas = batch->form == BATCH_CBLAS || batch->form == BATCH_CBLAS_STRIDED;
    int flag = enumerator('t', letter) + (is_cblas ? CblasNoTrans : 0);
    return for_each_group(batch, &flag, sizeof flag);
}

static void *sizes_for(const struct batch *batch, int64_t size, int64_t last_size) {
    int last = batch->group_count - 1;
    if (batch->form == BATCH_GROUPED) {
        int64_t *sizes = for_each_group(batch, &size, sizeof size);
        sizes[last] = last_size;
        return sizes;
    }
    int *sizes = for_each_group(batch, &(int){(int)size}, sizeof(int));
    sizes[last] = (int)last_size;
    return sizes;
}

static void *scalars_for(const struct batch *batch, enum ref_type type, struct ref_value value) {
    const union reals scalar = as_scalar(type, value);
    return for_each_group(batch, &scalar, bytes_of(type));
}

static struct batch *describe_batch(const struct problem *p, enum batch_form form) {
    int size = p->routine->operation->batch == BATCH_GROUPED ? GROUP_SIZE : p->members;
    struct batch *b = allocate(sizeof *b);
    b->form = form;
    b->group_count = (p->members - 1) / size + 1;
    b->group_size = sizes_for(b, size, p->members - (b->group_count - 1) * size);
    b->transa = flags_for(b, p->letters[0]);
    b->transb = flags_for(b, p->letters[1]);
    b->m = sizes_for(b, p->m, p->m);
    b->n = sizes_for(b, p->n, p->n);
    b->k = sizes_for(b, p->k, p->k);
    b->lda = sizes_for(b, p->a.ld, p->a.ld);
    b->ldb = sizes_for(b, p->input.ld, p->input.ld);
    b->ldc = sizes_for(b, p->output.ld, p->output.ld);
    b->alpha = scalars_for(b, p->type, p->alpha);
    b->beta = scalars_for(b, p->type, p->beta);
    return b;
}

/* A peer gets its nearest form. Some peers' batch calls meet at a spinning barrier for each member,
 * and can take many minutes; such a peer runs out of time, and is left with its loop. */
static void choose_batch_call(struct trial *trial, const struct problem *p) {
    enum batch_form form = p->routine->operation->batch;
    trial->routine = p->routine->native;
    bool strided = form == BATCH_STRIDED || form == BATCH_CBLAS_STRIDED;
    if (trial->library->module && has_device()) {
        form = strided ? BATCH_STRIDED : BATCH_LISTED;
        choose_symbol(trial, label_of("cublas%cgemm%sBatched", toupper(TYPE_LETTERS[p->type]),
                                      strided ? "Strided" : ""));
    } else if (trial->library->module) {
        form = strided ? BATCH_CBLAS_STRIDED : BATCH_CBLAS;
        choose_symbol(trial, label_of("cblas_%cgemm_batch%s", TYPE_LETTERS[p->type],
                                      strided ? "_strided" : ""));
        trial->patience = 2 + p->cost.flops * 1e-9 + p->cost.bytes_read * 1e-8;
    }
    trial->details = describe_batch(p, form);
}

static void choose_gemm(struct trial *trial, const struct problem *p) {
    choose_symbol(trial, label_of("%cgemm_", TYPE_LETTERS[p->type]));
    trial->details = describe_batch(p, NOT_BATCHED);
}

static size_t bytes_per_member(const struct operands *operands, int which) {
    return operands->arrays[which].bytes / (size_t)operands->problem.members;
}

static void create_members(struct operands *operands) {
    size_t members = (size_t)operands->problem.members;
    create_matrices(operands);
    operands->arrays[LIST_A] = new_list(&operands->arrays[ARRAY_A], members);
    operands->arrays[LIST_B] = new_list(&operands->arrays[ARRAY_INPUT], members);
    operands->arrays[LIST_C] = new_list(&operands->arrays[ARRAY_OUTPUT], members);
}

#define AS(name) ((__typeof__(name) *)trial->routine)

/* The arguments that follow the handle or the layout. The case's parser has seen to it that a
 * member's size fits in an int. */
#define STRIDED_MATRIX(which, matrix)                                                              \
    at->of[which], (int)(matrix).ld, (int)((matrix).ld * (matrix).columns)
#define STRIDED_ARGUMENTS(alpha, beta)                                                             \
    *b->transa, *b->transb, p->m, p->n, p->k, alpha, STRIDED_MATRIX(ARRAY_A, p->a),                \
        STRIDED_MATRIX(ARRAY_INPUT, p->input), beta, STRIDED_MATRIX(ARRAY_OUTPUT, p->output),      \
        p->members
#define GROUPED_ARGUMENTS                                                                          \
    (void *)b->transa, (void *)b->transb, b->m, b->n, b->k, b->alpha, at->of[LIST_A], b->lda,      \
        at->of[LIST_B], b->ldb, b->beta, at->of[LIST_C], b->ldc, b->group_count, b->group_size

struct loop {
    const struct trial *trial;
    const struct addresses *at;
};

static void loop_over_share(const void *context, int thread, int threads) {
    typedef void fortran_gemm(const char *, const char *, const int *, const int *, const int *,
                              const void *, const void *, const int *, const void *, const int *,
                              const void *, void *, const int *, size_t, size_t);
    const struct loop *loop = context;
    const struct problem *p = &loop->trial->operands->problem;
    const struct batch *b = loop->trial->details;
    fortran_gemm *gemm = (fortran_gemm *)loop->trial->routine;
    void *const *a_list = loop->at->of[LIST_A];
    void *const *b_list = loop->at->of[LIST_B];
    void *const *c_list = loop->at->of[LIST_C];
    int64_t end = (int64_t)p->members * (thread + 1) / threads;
    for (int64_t i = (int64_t)p->members * thread / threads; i < end; i++)
        gemm(&p->letters[0], &p->letters[1], b->m, b->n, b->k, b->alpha, a_list[i], b->lda,
             b_list[i], b->ldb, b->beta, c_list[i], b->ldc, 1, 1);
}

/* cuBLAS takes the arguments of the native calls. */
static tsr_status call_once(const struct trial *trial, const struct addresses *at) {
    const struct problem *p = &trial->operands->problem;
    const struct batch *b = trial->details;
    tsr_handle h = trial->library->handle;
    switch (b->form) {
    case BATCH_LISTED:
        return AS(tsr_sgemm_batched)(h, *b->transa, *b->transb, p->m, p->n, p->k, b->alpha,
                                     at->of[LIST_A], p->a.ld, at->of[LIST_B], p->input.ld, b->beta,
                                     at->of[LIST_C], p->output.ld, p->members);
    case BATCH_STRIDED:
        return AS(tsr_sgemm_strided_batched)(h, STRIDED_ARGUMENTS(b->alpha, b->beta));
    case BATCH_GROUPED: return AS(tsr_sgemm_grouped_batched)(h, GROUPED_ARGUMENTS);
    case BATCH_CBLAS: AS(cblas_sgemm_batch)(CblasColMajor, GROUPED_ARGUMENTS); break;
    case BATCH_CBLAS_STRIDED: /* which takes real scalars by value */
        if (p->type == REF_S) AS(cblas_sgemm_batch_strided)
        (CblasColMajor, STRIDED_ARGUMENTS((float)p->alpha.re, (float)p->beta.re));
        else if (p->type == REF_D) AS(cblas_dgemm_batch_strided)(
            CblasColMajor, STRIDED_ARGUMENTS(p->alpha.re, p->beta.re));
        else AS(cblas_cgemm_batch_strided)(CblasColMajor, STRIDED_ARGUMENTS(b->alpha, b->beta));
        break;
    case NOT_BATCHED: run_on_crew(loop_over_share, &(struct loop){trial, at}); break;
    }
    return TSR_SUCCESS;
}

static int call_batch(const struct trial *trial, const struct addresses *at, long repetitions) {
    tsr_status status = TSR_SUCCESS;
    for (long i = 0; i < repetitions; i++) status = call_once(trial, at);
    return (int)status;
}

/* An output that has the bits of one that has passed needs no second look. */
static void check_members(const struct trial *trial) {
    const struct operands *all = trial->operands;
    const char *outputs = all->arrays[ARRAY_OUTPUT].host;
    size_t output_bytes = bytes_per_member(all, ARRAY_OUTPUT);
    struct operands one = *all;
    for (size_t i = 0; i < (size_t)all->problem.members; i++) {
        size_t twin = i % DISTINCT_MEMBERS;
        if (twin < i &&
            memcmp(outputs + i * output_bytes, outputs + twin * output_bytes, output_bytes) == 0)
            continue;
        for (int which = 0; which < MATRIX_ARRAYS; which++) {
            size_t member = which == ARRAY_OUTPUT ? i : twin;
            one.arrays[which].host =
                all->arrays[which].host + member * bytes_per_member(all, which);
        }
        struct label fault;
        if (!check_matrices(&one, &fault))
            give_up(OUTCOME_WRONG, "%s, in member %zu", fault.text, i);
    }
}

const struct workload batch_call = {.choose = choose_batch_call,
                                    .create = create_members,
                                    .call = call_batch,
                                    .check = check_members};

const struct workload batch_loop = {
    .choose = choose_gemm, .create = create_members, .call = call_batch, .check = check_members};
