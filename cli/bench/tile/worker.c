#include "worker.h"

#include "bench/stopwatch.h"
#include "bench/team.h"
#include "python.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A rival may do its work in several ways, and the fastest counts. A product's way is a sum of: */
enum { B_BY_COLUMNS = 1, A_AND_C_BY_COLUMNS = 2, BY_GEMV = 4, MAX_WAYS = BY_GEMV + 2 };
/* With more rows than this, the cost of packing B no longer depends much on the way. */
enum { MOST_SKINNY_ROWS = 64 };
/* After two turns, a way that takes this many times as long as the best is left out. */
#define HOPELESS 2

enum { CBLAS_COLUMN_MAJOR = 102, CBLAS_NO_TRANS = 111, CBLAS_TRANS = 112, CBLAS_FIX_OFFSET = 173 };
typedef void fortran_gemm(const char *, const char *, const int *m, const int *n, const int *k,
                          const float *alpha, const void *a, const int *lda, const void *b,
                          const int *ldb, const float *beta, void *c, const int *ldc, size_t,
                          size_t);
typedef void fortran_gemv(const char *, const int *m, const int *n, const float *alpha,
                          const void *a, const int *lda, const void *x, const int *incx,
                          const float *beta, void *y, const int *incy, size_t);
typedef void half_gemm(int order, int, int, int m, int n, int k, float alpha, const void *a,
                       int lda, const void *b, int ldb, float beta, void *c, int ldc);
typedef void integer_gemm(int order, int, int, int offset_kind, int m, int n, int k, float alpha,
                          const void *a, int lda, char a_offset, const void *b, int ldb,
                          char b_offset, float beta, void *c, int ldc, const int *c_offset);

/* Tessera and its own sgemm share a worker. */
static struct contestant {
    struct tile_operands operands;
    repeater *repeat; /* null for Python */
    entrance gemm, gemv;
    int way, way_count, turns;
    double best[MAX_WAYS];
} ours, rival;

static void repeat_call(void *context, long repetitions) {
    const struct tile_operands *o = &((struct contestant *)context)->operands;
    for (long i = 0; i < repetitions; i++) call_on_tiles(NULL, &o->problem, o->tiles);
}

static void copy_share(const void *context, int member, int members) {
    const struct tile_operands *o = context;
    size_t bytes = o->bytes[TILE_A], share = bytes / (size_t)members / 64 * 64;
    size_t begin = (size_t)member * share;
    memcpy((char *)o->tiles[TILE_OUT].data + begin, (const char *)o->tiles[TILE_A].data + begin,
           member + 1 < members ? share : bytes - begin);
}

/* On the whole team, or on one thread. */
static void repeat_memcpy(void *context, long repetitions) {
    const struct contestant *c = context;
    for (long i = 0; i < repetitions; i++) {
        if (c->way == 0)
            run_on_team(copy_share, &c->operands);
        else
            copy_share(&c->operands, 0, 1);
    }
}

/* To a column-major BLAS, a row-major C is the transpose of A B, so B comes first. */
static void multiply(const struct contestant *c) {
    const tsr_tile *tiles = c->operands.tiles, *out = &tiles[TILE_OUT];
    bool swapped = out->layout == TSR_ND;
    const tsr_tile *x = &tiles[swapped ? TILE_B : TILE_A], *y = &tiles[swapped ? TILE_A : TILE_B];
    const struct problem *p = &c->operands.problem;
    const int m = swapped ? p->n : p->m, n = swapped ? p->m : p->n, k = p->k, step = 1, offset = 0;
    const int ldx = (int)x->pitch, ldy = (int)y->pitch;
    const float one = 1, zero = 0;
    bool flips_x = x->layout != out->layout, flips_y = y->layout != out->layout;
    int op_x = flips_x ? CBLAS_TRANS : CBLAS_NO_TRANS,
        op_y = flips_y ? CBLAS_TRANS : CBLAS_NO_TRANS;
    if (c->way & BY_GEMV)
        ((fortran_gemv *)c->gemv)(flips_x ? "T" : "N", &ldx, flips_x ? &m : &k, &one, x->data, &ldx,
                                  y->data, &step, &zero, out->data, &step, 1);
    else if (x->type == TSR_F32)
        ((fortran_gemm *)c->gemm)(flips_x ? "T" : "N", flips_y ? "T" : "N", &m, &n, &k, &one,
                                  x->data, &ldx, y->data, &ldy, &zero, out->data, &m, 1, 1);
    else if (x->type == TSR_I8)
        ((integer_gemm *)c->gemm)(CBLAS_COLUMN_MAJOR, op_x, op_y, CBLAS_FIX_OFFSET, m, n, k, 1,
                                  x->data, ldx, 0, y->data, ldy, 0, 0, out->data, m, &offset);
    else
        ((half_gemm *)c->gemm)(CBLAS_COLUMN_MAJOR, op_x, op_y, m, n, k, 1, x->data, ldx, y->data,
                               ldy, 0, out->data, m);
}

static void repeat_product(void *context, long repetitions) {
    for (long i = 0; i < repetitions; i++) multiply(context);
}

static void choose_way(struct contestant *c, int way) {
    c->way = way;
    for (int i = 0; i < SCALES && c->gemm; i++)
        reorder_rivals_tile(&c->operands.tiles[i],
                            way & (i == TILE_B ? B_BY_COLUMNS : A_AND_C_BY_COLUMNS));
}

static void find_product(struct contestant *c, const struct problem *p, void *peer,
                         struct reply *reply) {
    static const char *const symbols[] = {[TSR_F32] = "sgemm_",
                                          [TSR_F16] = "cblas_gemm_f16f16f32",
                                          [TSR_BF16] = "cblas_gemm_bf16bf16f32",
                                          [TSR_I8] = "cblas_gemm_s8u8s32"};
    tsr_type type = p->tiles[TILE_A].format->type;
    c->gemm = peer ? (entrance)dlsym(peer, symbols[type]) : find_routine("sgemm")->fortran;
    c->gemv = peer ? (entrance)dlsym(peer, "sgemv_") : find_routine("sgemv")->fortran;
    c->repeat = repeat_product;
    if (p->m <= MOST_SKINNY_ROWS)
        c->way_count = p->m == 1 && type == TSR_F32 && c->gemv ? MAX_WAYS : BY_GEMV;
    if (c->gemm) return;
    reply->outcome = OUTCOME_MISSING;
    snprintf(reply->text, sizeof reply->text, "has no %s", symbols[type]);
}

static struct contestant *contestant_of(const struct request *request) {
    return request->peer || request->task == TASK_TILE_BASELINE ? &rival : &ours;
}

static void call_and_check(struct contestant *c, struct reply *reply) {
    const struct tile_operands *o = &c->operands;
    poison_tile_output(o);
    if (!c->repeat) {
        convert_in_python(o);
    } else if (c == &rival) {
        c->repeat(c, 1);
    } else if (call_on_tiles(NULL, &o->problem, o->tiles) != TSR_SUCCESS) {
        reply->outcome = OUTCOME_FAILED;
        snprintf(reply->text, sizeof reply->text, "failed: %s", tsr_last_error());
        return;
    }
    check_tile_output(o, reply);
}

void prepare_tiles(const struct request *request, void *peer, struct reply *reply) {
    struct contestant *c = contestant_of(request);
    struct problem problem = c == &ours ? request->problem : rival_problem(&request->problem);
    *c = (struct contestant){.way_count = 1};
    if (c == &ours)
        c->repeat = repeat_call;
    else if (problem.rival == RIVAL_MEMCPY)
        c->repeat = repeat_memcpy, c->way_count = 2;
    else if (problem.k)
        find_product(c, &problem, peer, reply);
    if (reply->outcome == OUTCOME_OK && !create_tile_operands(&c->operands, &problem))
        report_failure(reply, "ran out of memory");
    for (int way = 0; way < c->way_count && reply->outcome == OUTCOME_OK; way++) {
        choose_way(c, way);
        c->best[way] = INFINITY;
        call_and_check(c, reply);
    }
}

static double best_of_ways(const struct contestant *c) {
    double best = INFINITY;
    for (int way = 0; way < c->way_count; way++) best = fmin(best, c->best[way]);
    return best;
}

double time_tiles(const struct request *request) {
    struct contestant *c = contestant_of(request);
    if (!c->repeat) return best_batch(time_python_batch, NULL, request->seconds);
    double cutoff = ++c->turns > 2 ? HOPELESS * best_of_ways(c) : INFINITY;
    for (int way = 0; way < c->way_count; way++) {
        if (c->best[way] > cutoff) continue;
        choose_way(c, way);
        c->best[way] = fmin(c->best[way], best_time(c->repeat, c, request->seconds));
    }
    return best_of_ways(c);
}

void release_tiles(void) {
    destroy_tile_operands(&ours.operands);
    destroy_tile_operands(&rival.operands);
}
