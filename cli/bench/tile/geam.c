#include "geam.h"

#include "bench/check.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static bool has_doubles(const struct problem *p) { return strchr("dz", p->routine->type); }
static int parts_of(const struct problem *p) { return strchr("cz", p->routine->type) ? 2 : 1; }
static int64_t words_in(const struct problem *p) { return parts_of(p) << has_doubles(p); }

/* N, T or C, or 0 for a B that beta leaves out. */
static char letter_of(const struct problem *p, int tile) {
    return (tile == TILE_OUT ? "N" : p->letters + tile - TILE_A)[0];
}

static tsr_op op_of(const struct problem *p, int tile) {
    char letter = letter_of(p, tile);
    return letter == 'T' ? TSR_TRANS : letter == 'C' ? TSR_CONJ_TRANS : TSR_NO_TRANS;
}

static int64_t ld_of(const struct problem *p, int tile) {
    return op_of(p, tile) == TSR_NO_TRANS ? p->m : p->n;
}

static double complex factor_of(const struct problem *p, int tile) {
    return letter_of(p, tile) == '0' ? 0
                                     : (tile == TILE_A ? 0.75 : -1.5) + (parts_of(p) - 1) * 0.5 * I;
}

void shape_geam(const struct problem *p, tsr_tile tiles[TILE_COUNT]) {
    for (int i = 0; i < SCALES && letter_of(p, i) != '0'; i++) {
        int64_t words = ld_of(p, i) * words_in(p);
        tiles[i] =
            (tsr_tile){NULL, TSR_F32, TSR_ND, (int64_t)p->m + p->n - ld_of(p, i), words, words};
    }
}

struct problem copy_like_geam(const struct problem *p) {
    double rows = letter_of(p, TILE_B) == '0' ? p->n : 1.5 * p->n,
           words = (double)(p->m * words_in(p));
    double whole_rows = fmin(ceil(rows), INT32_MAX);
    return (struct problem){
        find_routine("copy"),
        "-",
        {p->tiles[TILE_OUT], p->tiles[TILE_OUT]},
        {(int)whole_rows, (int)fmin(ceil(words * rows / whole_rows), INT32_MAX)},
        .rival = RIVAL_MEMCPY};
}

int call_geam(entrance routine, void *handle, const struct problem *p,
              const tsr_tile tiles[TILE_COUNT]) {
    typedef int geam(void *, tsr_op, tsr_op, int64_t, int64_t, const void *, const void *, int64_t,
                     const void *, const void *, int64_t, void *, int64_t);
    const double complex doubles[] = {factor_of(p, TILE_A), factor_of(p, TILE_B)};
    const float complex floats[] = {(float complex)doubles[0], (float complex)doubles[1]};
    const void *alpha = has_doubles(p) ? (const void *)doubles : floats;
    const void *beta = has_doubles(p) ? (const void *)(doubles + 1) : floats + 1;
    return ((geam *)routine)(handle, op_of(p, TILE_A), op_of(p, TILE_B), p->m, p->n, alpha,
                             tiles[TILE_A].data, ld_of(p, TILE_A), beta, tiles[TILE_B].data,
                             ld_of(p, TILE_B), tiles[TILE_OUT].data, p->m);
}

static long double complex element_of(const struct tile_operands *o, int tile, int64_t i,
                                      int64_t j) {
    const struct problem *p = &o->problem;
    if (!o->tiles[tile].data) return 0;
    int64_t at = (op_of(p, tile) == TSR_NO_TRANS ? i + j * p->m : j + i * p->n) * parts_of(p);
    double parts[2] = {0, 0};
    for (int k = 0; k < parts_of(p); k++)
        parts[k] = has_doubles(p) ? ((const double *)o->tiles[tile].data)[at + k]
                                  : ((const float *)o->tiles[tile].data)[at + k];
    return parts[0] + (op_of(p, tile) == TSR_CONJ_TRANS ? -parts[1] : parts[1]) * I;
}

static bool is_right(const void *context, size_t place) {
    const struct tile_operands *o = context;
    const struct problem *p = &o->problem;
    int64_t i = (int64_t)place % p->m, j = (int64_t)place / p->m;
    long double complex a = factor_of(p, TILE_A) * element_of(o, TILE_A, i, j);
    long double complex b = factor_of(p, TILE_B) * element_of(o, TILE_B, i, j);
    long double bound = 5 * (has_doubles(p) ? DBL_EPSILON : FLT_EPSILON) * (cabsl(a) + cabsl(b));
    return cabsl(element_of(o, TILE_OUT, i, j) - (a + b)) <= bound;
}

void check_geam(const struct tile_operands *operands, struct reply *reply) {
    size_t m = (size_t)operands->problem.m, count = m * (size_t)operands->problem.n;
    size_t place = find_wrong_sample(m, count, 16, is_right, operands);
    if (place == count) return;
    reply->outcome = OUTCOME_WRONG;
    snprintf(reply->text, sizeof reply->text, "gave a wrong result: element (%zu, %zu)", place % m,
             place / m);
}
