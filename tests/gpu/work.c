#include "work.h"

#include "verdicts.h"

#include <string.h>

/* The order is past a solve's first panel, and gives trmv several cells to add up. */
enum { ORDER = 260, ELEMENTS = ORDER * ORDER, FEW = 4 };

struct large_contents {
    float a[ELEMENTS], x[ORDER * FEW], y[ORDER * FEW];
};

static const float alpha = 1.5F, beta = 0.5F;

static int large_symv(const struct operands *p) {
    return tsr_ssymv(p->h, TSR_LOWER, ORDER, &alpha, p->a, ORDER, p->x, 1, &beta, p->y, 1);
}

static int large_trmv(const struct operands *p) {
    return tsr_strmv(p->h, TSR_UPPER, TSR_NO_TRANS, TSR_NON_UNIT, ORDER, p->a, ORDER, p->x, 1);
}

static int large_trsv(const struct operands *p) {
    return tsr_strsv(p->h, TSR_LOWER, TSR_NO_TRANS, TSR_NON_UNIT, ORDER, p->a, ORDER, p->x, 1);
}

static int large_gemm(const struct operands *p) {
    return tsr_sgemm(p->h, TSR_TRANS, TSR_NO_TRANS, FEW, FEW, ORDER, &alpha, p->a, ORDER, p->x,
                     ORDER, &beta, p->y, FEW);
}

static int large_trsm(const struct operands *p) {
    return tsr_strsm(p->h, TSR_LEFT, TSR_LOWER, TSR_NO_TRANS, TSR_NON_UNIT, ORDER, FEW, &alpha,
                     p->a, ORDER, p->x, ORDER);
}

/* A result on the host would make the call wait. */
static int large_dot(const struct operands *p) {
    MUST_TESSERA(tsr_set_pointer_mode(p->h, TSR_POINTER_MODE_DEVICE));
    const tsr_status status = tsr_sdot(p->h, ELEMENTS, p->a, 1, p->a, 1, p->y);
    MUST_TESSERA(tsr_set_pointer_mode(p->h, TSR_POINTER_MODE_HOST));
    return status;
}

static int large_tile_copy(const struct operands *p) {
    const tsr_tile from = {p->x, TSR_F32, TSR_ND, FEW, ORDER, ORDER};
    const tsr_tile to = {p->y, TSR_BF16, TSR_DN, FEW, ORDER, FEW};
    return tsr_tile_copy(p->h, &to, &from, TSR_OVERFLOW_TO_INF);
}

static int large_tile_matmul(const struct operands *p) {
    const tsr_tile a = {p->x, TSR_F16, TSR_ND, 2 * FEW, ORDER, ORDER};
    const tsr_tile b = {p->a, TSR_F16, TSR_DN, ORDER, 2 * FEW, ORDER};
    const tsr_tile c = {p->y, TSR_F32, TSR_ND, 2 * FEW, 2 * FEW, 2 * FEW};
    return tsr_tile_matmul(p->h, &c, &a, &b, NULL);
}

static const struct routine large_routines[] = {{"large_trmv", large_trmv},
                                                {"large_symv", large_symv},
                                                {"large_trsv", large_trsv},
                                                {"large_gemm", large_gemm},
                                                {"large_trsm", large_trsm},
                                                {"large_dot", large_dot},
                                                {"large_tile_copy", large_tile_copy},
                                                {"large_tile_matmul", large_tile_matmul},
                                                {0}};

tsr_status call_on_stream(const struct work *work, cudaStream_t stream) {
    MUST_TESSERA(tsr_set_stream(work->operands.h, stream));
    const tsr_status status = work->routine->call(&work->operands);
    MUST_TESSERA(tsr_set_stream(work->operands.h, NULL));
    return status;
}

void queue_upload(const struct work *work, cudaStream_t stream) {
    MUST_CUDA(
        cudaMemcpyAsync(work->memory, work->before, work->bytes, cudaMemcpyHostToDevice, stream));
}

void queue_download(const struct work *work, cudaStream_t stream) {
    MUST_CUDA(
        cudaMemcpyAsync(work->got, work->memory, work->bytes, cudaMemcpyDeviceToHost, stream));
}

bool device_holds(const struct work *work, const void *bytes, cudaStream_t stream) {
    queue_download(work, stream);
    MUST_CUDA(cudaStreamSynchronize(stream));
    return memcmp(work->got, bytes, work->bytes) == 0;
}

/* The first contents repeat as often as it takes. */
static void add_host_copies(struct work *work) {
    MUST_CUDA(cudaMallocHost(&work->before, work->bytes));
    MUST_CUDA(cudaMallocHost(&work->wanted, work->bytes));
    MUST_CUDA(cudaMallocHost(&work->got, work->bytes));
    const char *first = (const char *)first_contents();
    for (size_t i = 0; i < work->bytes; i++)
        ((char *)work->before)[i] = first[i % sizeof(struct contents)];
}

static void free_host_copies(const struct work *work) {
    MUST_CUDA(cudaFreeHost(work->before));
    MUST_CUDA(cudaFreeHost(work->wanted));
    MUST_CUDA(cudaFreeHost(work->got));
}

/* Fills `wanted`, and returns what went wrong or null. */
static const char *run_on_default_stream(const struct work *work) {
    queue_upload(work, cudaStreamLegacy);
    const tsr_status status = call_on_stream(work, NULL);
    const bool is_unchanged = device_holds(work, work->before, cudaStreamLegacy);
    memcpy(work->wanted, work->got, work->bytes);
    if (status != TSR_SUCCESS) return tsr_last_error();
    return is_unchanged ? "it wrote nothing on the default stream" : NULL;
}

static struct work new_large_work(tsr_handle handle) {
    struct work work = {.bytes = sizeof(struct large_contents)};
    MUST_CUDA(cudaMalloc(&work.memory, work.bytes));
    struct large_contents *contents = work.memory;
    work.operands =
        (struct operands){.h = handle, .a = contents->a, .x = contents->x, .y = contents->y};
    add_host_copies(&work);
    return work;
}

struct work new_workspace_work(tsr_handle handle) {
    struct work work = new_large_work(handle);
    work.routine = &large_routines[0];
    record(work.routine->name, run_on_default_stream(&work));
    return work;
}

void free_work(const struct work *work) {
    MUST_CUDA(cudaFree(work->memory));
    free_host_copies(work);
}

static bool starts_with(const char *name, const char *prefix) {
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static void judge_routine(struct work *work, const struct routine *routine, work_judge *judge) {
    work->routine = routine;
    const char *problem = run_on_default_stream(work);
    record(routine->name, problem ? problem : judge(work));
}

/* With the scalars on the device, not even a routine that returns a number may wait. */
static void judge_small_calls(tsr_handle handle, const char *prefix, work_judge *judge) {
    MUST_TESSERA(tsr_set_pointer_mode(handle, TSR_POINTER_MODE_DEVICE));
    struct work work = {.operands = new_operands(handle), .bytes = sizeof(struct contents)};
    work.memory = work.operands.memory;
    add_host_copies(&work);
    for (const struct routine *routine = routines; routine->name; routine++) {
        if (!starts_with(routine->name, "tsr_") || !starts_with(routine->name, prefix)) continue;
        set_types(&work.operands, routine->name, false);
        judge_routine(&work, routine, judge);
    }
    free_operands(&work.operands);
    free_host_copies(&work);
    MUST_TESSERA(tsr_set_pointer_mode(handle, TSR_POINTER_MODE_HOST));
}

void judge_each_work(tsr_handle handle, const char *prefix, work_judge *judge) {
    judge_small_calls(handle, prefix, judge);
    struct work work = new_large_work(handle);
    for (const struct routine *routine = large_routines; routine->name; routine++)
        if (starts_with(routine->name, prefix)) judge_routine(&work, routine, judge);
    free_work(&work);
}
