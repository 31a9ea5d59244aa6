/* Prints "NAME TYPE BACK_END" for each native routine that does its work there: it succeeds, stores
 * something and, on CUDA, launches a kernel. TYPE is "-" for a routine whose name gives it. */
#include "../cuda/driver/stand_in.h"
#include "operands.h"

#include <stdio.h>
#include <string.h>

static tsr_tile tile_at(void *data, int type, int cols) {
    return (tsr_tile){data, type, TSR_ND, 4, cols, 4};
}
#define TILE(member, type)                                                                         \
    (tsr_tile[]) { tile_at(p->member, type, 4) }
#define SCALES                                                                                     \
    (tsr_tile[]) { tile_at(p->x, TSR_E8M0, 1) }

static int insert(const struct operands *p) {
    return tsr_tile_insert(p->h, TILE(c, p->type), 0, 0, TILE(a, p->type), TSR_OVERFLOW_TO_INF);
}
static int extract(const struct operands *p) {
    return tsr_tile_extract(p->h, TILE(c, p->type), TILE(a, p->type), 0, 0, TSR_OVERFLOW_TO_INF);
}
static int copy(const struct operands *p) {
    return tsr_tile_copy(p->h, TILE(c, p->type), TILE(a, TSR_F32), TSR_OVERFLOW_TO_INF);
}
static int fill(const struct operands *p) {
    return tsr_tile_fill(p->h, TILE(c, p->type), 1, TSR_FILL_VALID);
}
static int quantize(const struct operands *p) {
    return tsr_tile_quantize(p->h, TILE(c, p->type), SCALES, TILE(a, TSR_F32), 0, 0);
}
static int dequantize(const struct operands *p) {
    return tsr_tile_dequantize(p->h, TILE(c, TSR_F32), TILE(a, p->type), SCALES, 0, 0);
}
static int matmul(const struct operands *p) {
    return tsr_tile_matmul(p->h, TILE(c, TSR_F32), TILE(a, p->type), TILE(b, p->type), NULL);
}

static const struct routine tile_routines[] = {
    {"tsr_tile_insert", insert},     {"tsr_tile_extract", extract},
    {"tsr_tile_copy", copy},         {"tsr_tile_fill", fill},
    {"tsr_tile_quantize", quantize}, {"tsr_tile_dequantize", dequantize},
    {"tsr_tile_matmul", matmul},     {0}};

static bool works(const struct operands *p, const struct routine *r) {
    static struct contents after;
    stand_in_forget_calls();
    return run(p, r->call, &after) == TSR_SUCCESS &&
           memcmp(&after, first_contents(), sizeof after) != 0 &&
           (stand_in_calls("cuLaunchKernel") > 0) == (p->h != NULL);
}

static void try_types(struct operands *p, const struct routine *r, const char *back_end) {
    static const char *const names[] = {"f32",  "f16",  "bf16", "i32",  "i8",  "e4m3", "e5m2",
                                        "hif8", "e8m0", "e2m1", "e1m2", "f64", "c32",  "c64"};
    const bool has_real_scalars = strstr(r->name, "nrm2") || strstr(r->name, "rot");
    for (int type = TSR_F32; type <= TSR_C64; type++) {
        p->type = p->b_type = type;
        p->c_type = p->scalar_type = p->compute_type = type < TSR_F64 ? TSR_F32 : type;
        if (has_real_scalars && type >= TSR_C32)
            p->scalar_type = type == TSR_C32 ? TSR_F32 : TSR_F64;
        if (works(p, r)) printf("%s %s %s\n", r->name, names[type], back_end);
    }
}

static void survey(tsr_handle h, const char *back_end) {
    struct operands p = new_operands(h);
    for (const struct routine *r = routines; r->name; r++) {
        if (strncmp(r->name, "tsr_", 4) != 0) continue;
        if (strstr(r->name, "_ex"))
            try_types(&p, r, back_end);
        else if (works(&p, r))
            printf("%s - %s\n", r->name, back_end);
    }
    for (const struct routine *r = tile_routines; r->name; r++) try_types(&p, r, back_end);
    free_operands(&p);
}

int main(void) {
    tsr_handle gpu = NULL;
    if (tsr_create_cuda(&gpu, 0)) return fputs(tsr_last_error(), stderr), 1;
    survey(NULL, "CPU");
    survey(gpu, "CUDA");
    return tsr_destroy(gpu);
}
