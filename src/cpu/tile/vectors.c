/* Level 1 on f16 and bf16. Chunks are widened into the L1 cache for the f32 kernels. Each has its
 * own sum, and these are added in double, in an order that depends only on n. */
#include "cpu/tile/move.h"
#include "cpu/vector/vector.h"
#include "runtime/float_modes.h"
#include "tile/doubles.h"

enum { WIDENED = 2048 }; /* elements of a chunk */

typedef struct {
    const narrow_vectors *v;
    square_kind squares; /* for a norm */
    double *sums;
    int64_t task_length;
} vector_plan;

/* The elements of a strided vector are runs of one. */
static void convert(tsr_type type, void *codes, int64_t inc, float *values, int64_t n,
                    bool widens) {
    run_places narrow = {codes, .inner = inc, .type = type};
    run_places wide = {(char *)values, .inner = 1, .type = TSR_F32};
    active_tile_kernels()->convert_runs(&(runs){inc == 1 ? n : 1, inc == 1 ? 1 : n, 1,
                                                .to = widens ? wide : narrow,
                                                .from = widens ? narrow : wide});
}

/* Where x is y, the reference's last store decides, and that is to x. */
static void update_chunk(const narrow_vectors *v, int64_t i, int64_t n, float *x, float *y) {
    static const update_kind kinds[] = {
        [NARROW_SCALE] = SCALE, [NARROW_AXPY] = AXPY, [NARROW_ROTATE] = ROTATE};
    float factors[2];
    memcpy(factors, v->factors.bits, sizeof factors);
    active_vector_kernels()->update[CONTIGUOUS][kinds[v->kind]](n, (out_vector){x, 1},
                                                                (out_vector){y, 1}, factors);
    float_modes callers = enter_standard_modes();
    convert(v->type, v->y + i * v->incy, v->incy, y, n, false);
    if (v->kind == NARROW_ROTATE) convert(v->type, v->x + i * v->incx, v->incx, x, n, false);
    restore_modes(callers);
}

static double sum_chunk(const vector_plan *plan, int64_t n, in_vector x, in_vector y) {
    const vector_kernels *k = active_vector_kernels();
    if (plan->v->kind == NARROW_DOT) return k->sum[CONTIGUOUS][PRODUCTS](n, x, y);
    return total_of_squares(k->squares[CONTIGUOUS][plan->squares](n, x));
}

static void run_task(UNUSED execution *e, const void *context, int task) {
    const vector_plan *plan = context;
    const narrow_vectors *v = plan->v;
    _Alignas(64) float buffers[2][WIDENED];
    float *x = buffers[0];
    float *y = buffers[has_two_vectors(v->kind)];
    range elements = elements_of_task(v->n, plan->task_length, task);
    double sum = 0;
    for (int64_t i = elements.begin, n = 0; i < elements.end; i += n) {
        n = v->in_order ? 1 : min(WIDENED, elements.end - i);
        convert(v->type, v->x + i * v->incx, v->incx, x, n, true);
        if (y != x) convert(v->type, v->y + i * v->incy, v->incy, y, n, true);
        if (v->kind < NARROW_DOT)
            update_chunk(v, i, n, x, y);
        else
            sum += sum_chunk(plan, n, (in_vector){x, 1}, (in_vector){y, 1});
    }
    plan->sums[task] = sum;
}

/* Only a norm heeds `squares`. An update returns 0. */
static double run_tasks(execution *e, const void *vectors_given, square_kind squares) {
    const narrow_vectors *v = vectors_given;
    if (v->n == 0) return 0;
    int vectors = 1 + has_two_vectors(v->kind);
    double sums[MOST_VECTOR_TASKS];
    vector_plan plan = {v, squares, sums, v->in_order ? v->n : task_length(v->n, vectors)};
    job work = job_over(run_task, &plan, v->n, plan.task_length, vectors,
                        vectors * (v->kind < NARROW_DOT ? 3 : 2),
                        v->incx == 1 && v->incy == 1 ? CONTIGUOUS : STRIDED);
    tsri_run(e, &work);
    double sum = 0;
    for (int task = 0; task < work.tasks; task++) sum += sums[task];
    return sum;
}

tsr_status tsri_cpu_run_vectors(execution *e, const narrow_vectors *v) {
    double sum =
        v->kind == NARROW_NORM ? norm_from(run_tasks, e, v) : run_tasks(e, v, CAPPED_SQUARES);
    if (v->kind < NARROW_DOT) return TSR_SUCCESS;
    float result = as_floats(f32_bound_for(v->result_type, sum));
    tsri_move_block(&(tile_move){1, 1, buffer_view(v->result, v->result_type, 1),
                                 .from = buffer_view(&result, TSR_F32, 1)});
    return TSR_SUCCESS;
}
