#include "operands.h"

#include "harness/must.h"
#include "harness/random.h"

#include <string.h>

enum { LISTS = 5, MEMBERS = 3 };

static void must(tsr_status status) {
    if (status) give_up(tsr_last_error());
}

/* Each word is a float from 1 to 2, and any two are such a double. Its halves are finite too. */
const struct contents *first_contents(void) {
    static struct contents first;
    if (first.regions[0][0]) return &first;
    for (size_t i = 0; i < sizeof first / 4; i++)
        memcpy((char *)&first + 4 * i, &(uint32_t){0x3ff00000 | (hash_pair(1, i) & 0xf3fff)}, 4);
    return &first;
}

struct operands new_operands(tsr_handle h) {
    // clang-format off
    struct operands p = {
        .h = h, .uplo = TSR_UPPER, .transa = TSR_TRANS,
        .m = 5, .n = 4, .k = 3, .kl = 1, .ku = 2, .lda = 7, .ldb = 8, .ldc = 9,
        .incx = 6, .incy = 10, .incz = 11, .count = 2, .group_count = 2,
        .stride_a = 60, .stride_b = 70, .stride_c = 80, .stride_x = 90, .stride_y = 100,
        .stride_tau = 12, .stride_ipiv = 13};
    // clang-format on
    must(tsr_malloc(h, (void **)&p.memory, sizeof *p.memory));
    p.host = must_allocate(1, sizeof *p.host);
    void **regions[REGIONS] = {&p.a, &p.b, &p.c, &p.x, &p.y, &p.z, &p.ap};
    for (int i = 0; i < REGIONS; i++) *regions[i] = p.memory->regions[i];

    void **lists[LISTS] = {&p.a_list, &p.b_list, &p.c_list, &p.x_list, &p.y_list};
    for (int i = 0; i < LISTS; i++) {
        void *members[MEMBERS];
        for (int j = 0; j < MEMBERS; j++) members[j] = p.memory->regions[i] + j * REGION_WORDS / 4;
        must(tsr_malloc(h, lists[i], sizeof members));
        must(tsr_upload(h, *lists[i], members, sizeof members));
    }

    p.tau = p.x;
    p.tau_list = p.x_list;
    p.ipiv = p.z;
    p.info = p.ap;

    void **scalars[SCALARS] = {&p.result, &p.alpha, &p.beta, &p.sb, &p.s,          &p.param,
                               &p.d1,     &p.d2,    &p.x1,   &p.y1, &p.rotation_a, &p.rotation_b};
    struct contents *home = tsr_get_pointer_mode(h) == TSR_POINTER_MODE_HOST ? p.host : p.memory;
    for (int i = 0; i < SCALARS; i++) *scalars[i] = home->scalars[i];
    p.rotation_c = p.sb;
    set_width(&p, 1);
    return p;
}

void free_operands(const struct operands *p) {
    void *all[] = {p->memory, p->a_list, p->b_list, p->c_list, p->x_list, p->y_list};
    for (int i = 0; i <= LISTS; i++) must(tsr_free(p->h, all[i]));
    free(p->host);
}

void set_width(struct operands *p, int is_wide) {
    enum { ARRAYS = 7 };
    static const int transa[] = {1, 0}, transb[] = {0, 1};
    static const int narrow[ARRAYS][2] = {{5, 2}, {4, 3}, {3, 4}, {7, 6}, {8, 7}, {9, 8}, {1, 2}};
    static int64_t wide[ARRAYS][2];
    const void **arrays[ARRAYS] = {&p->m_array,   &p->n_array,   &p->k_array,         &p->lda_array,
                                   &p->ldb_array, &p->ldc_array, &p->group_size_array};
    for (int i = 0; i < ARRAYS; i++) {
        wide[i][0] = narrow[i][0], wide[i][1] = narrow[i][1];
        *arrays[i] = is_wide ? (const void *)wide[i] : narrow[i];
    }
    p->transa_array = transa;
    p->transb_array = transb;
}

void set_types(struct operands *p, const char *native, int for_cublas) {
    const int multiplies = strstr(native, "gemm") != NULL;
    p->type = for_cublas ? CUDA_R_16F : TSR_F16;
    p->b_type = for_cublas ? CUDA_R_16BF : TSR_BF16;
    p->c_type = p->scalar_type = for_cublas ? CUDA_R_32F : TSR_F32;
    p->compute_type = for_cublas && multiplies ? CUBLAS_COMPUTE_32F : p->c_type;
    if (!strstr(native, "dotc")) return;
    p->type = p->scalar_type = p->compute_type = for_cublas ? CUDA_C_64F : TSR_C64;
}

int run(const struct operands *p, int (*call)(const struct operands *p), struct contents *after) {
    *p->host = *first_contents();
    must(tsr_upload(p->h, p->memory, p->host, sizeof *after));
    const int status = call(p);
    must(tsr_download(p->h, after, p->memory, sizeof *after));
    if (tsr_get_pointer_mode(p->h) == TSR_POINTER_MODE_HOST)
        memcpy(after->scalars, p->host->scalars, sizeof after->scalars);
    return status;
}
