/* Level 1 on f16 and bf16. A chunk at a time is widened into the L1 cache, for the f32 kernels.
 * Each chunk has its own sum, and these are added in double, in an order that depends only on n. */
#include "cpu/tile/move.h"
#include "cpu/vector/tasks.h"
#include "runtime/float_modes.h"
#include "tile/doubles.h"

INLINE bool is_update(narrow_kind kind) { return kind != NARROW_DOT && kind != NARROW_NORM; }

/* ---- One chunk, of n elements from element i on ---- */

/* A contiguous vector is one run. In a strided one, each element is a run of its own. */
INLINE void convert(run_places to, run_places from, int64_t n, bool is_contiguous) {
    runs r = {.length = is_contiguous ? n : 1,
              .inner = is_contiguous ? 1 : n,
              .outer = 1,
              .to = to,
              .from = from};
    active_tile_kernels()->convert_runs(&r);
}

INLINE run_places places_in(void *data, tsr_type type, int64_t inc) {
    return (run_places){.data = data, .inner = inc, .type = type};
}

static void widen(float *values, tsr_type type, uint16_t *codes, int64_t inc, int64_t n) {
    convert(places_in(values, TSR_F32, 1), places_in(codes, type, inc), n, inc == 1);
}

static void narrow(uint16_t *codes, int64_t inc, tsr_type type, float *values, int64_t n) {
    convert(places_in(codes, type, inc), places_in(values, TSR_F32, 1), n, inc == 1);
}

static void update_chunk(const narrow_vectors *v, int64_t i, int64_t n, float *x, float *y) {
    static const update_kind kinds[] = {
        [NARROW_SCALE] = SCALE, [NARROW_AXPY] = AXPY, [NARROW_ROTATE] = ROTATE};
    float factors[2];
    memcpy(factors, v->factors.bits, sizeof factors);
    update_kernel *kernel = active_vector_kernels()->update[CONTIGUOUS][kinds[v->kind]];
    kernel(n, (out_vector){x, 1}, (out_vector){y, 1}, factors);

    /* x is stored last, as in the reference BLAS. That decides the result where x is y. */
    float_modes callers = enter_standard_modes();
    narrow(v->y + i * v->incy, v->incy, v->type, y, n);
    if (v->kind == NARROW_ROTATE) narrow(v->x + i * v->incx, v->incx, v->type, x, n);
    restore_modes(callers);
}

static double sum_chunk(narrow_kind kind, squares_kind squares, int64_t n, const float *x,
                        const float *y) {
    const vector_kernels *kernels = active_vector_kernels();
    if (kind == NARROW_DOT)
        return kernels->sum[CONTIGUOUS][PRODUCTS](n, (in_vector){x, 1}, (in_vector){y, 1});
    return total_of_squares(kernels->squares[CONTIGUOUS][squares](n, (in_vector){x, 1}));
}

/* ---- One pass over the vectors ---- */

typedef struct {
    const narrow_vectors *vectors;
    squares_kind squares; /* for a norm */
    vector_cut cut;
    double *sums; /* one for each task */
} narrow_pass;

static void run_task(UNUSED execution *e, const void *shared, int task) {
    const narrow_pass *pass = shared;
    const narrow_vectors *v = pass->vectors;
    _Alignas(CACHE_LINE_BYTES) float buffers[2][WIDENED_CHUNK];
    float *x = buffers[0];
    float *y = has_two_vectors(v->kind) ? buffers[1] : x;
    int64_t chunk = v->in_order ? 1 : WIDENED_CHUNK;
    range elements = elements_of_task(pass->cut, task);
    double sum = 0;
    for (int64_t i = elements.begin; i < elements.end; i += chunk) {
        int64_t n = min(chunk, elements.end - i);
        widen(x, v->type, v->x + i * v->incx, v->incx, n);
        if (y != x) widen(y, v->type, v->y + i * v->incy, v->incy, n);
        if (is_update(v->kind))
            update_chunk(v, i, n, x, y);
        else
            sum += sum_chunk(v->kind, pass->squares, n, x, y);
    }
    pass->sums[task] = sum;
}

/* Returns the sum, or 0 for an update. Only a norm heeds `squares`. */
static double run_pass(execution *e, const void *given, squares_kind squares) {
    const narrow_vectors *v = given;
    if (v->n == 0) return 0;
    int vectors = has_two_vectors(v->kind) ? 2 : 1;
    double sums[MOST_VECTOR_TASKS];
    narrow_pass pass = {
        .vectors = v, .squares = squares, .cut = cut_vectors(v->n, vectors), .sums = sums};
    if (v->in_order) pass.cut.task_length = v->n;

    /* Each vector is widened and then used, and an update narrows it again. */
    int steps = vectors * (is_update(v->kind) ? 3 : 2);
    vector_form form = v->incx == 1 && v->incy == 1 ? CONTIGUOUS : STRIDED;
    int tasks = tasks_in(pass.cut);
    tsri_run(e, &(job){.run = run_task,
                       .shared = &pass,
                       .tasks = tasks,
                       .nanoseconds = steps * time_of_pass(v->n, form),
                       .sweep = is_worth_sweeping(v->n, vectors)});
    double sum = 0;
    for (int task = 0; task < tasks; task++) sum += sums[task];
    return sum;
}

/* The sum is rounded once, to the type of the result. */
static void store_result(const narrow_vectors *v, double sum) {
    float result = as_floats(f32_bound_for(v->result_type, sum));
    tsri_move_block(&(tile_move){.rows = 1,
                                 .columns = 1,
                                 .to = buffer_view(v->result, v->result_type, 1),
                                 .from = buffer_view(&result, TSR_F32, 1)});
}

tsr_status tsri_cpu_run_vectors(execution *e, const narrow_vectors *v) {
    assert(v->type == TSR_F16 || v->type == TSR_BF16);
    double sum =
        v->kind == NARROW_NORM ? norm_from(run_pass, e, v) : run_pass(e, v, CAPPED_SQUARES);
    if (!is_update(v->kind)) store_result(v, sum);
    return TSR_SUCCESS;
}
