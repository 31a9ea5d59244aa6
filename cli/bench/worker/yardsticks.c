/* The workloads whose times depend on the machine alone. On the CPU they use the crew. */
#include "bench/gpu/device.h"
#include "crew.h"
#include "loops.h"
#include "matrices.h"
#include "stopwatch.h"
#include "workload.h"

#include <string.h>

enum { SOURCE, DESTINATION };

static const struct loops *widest_loops(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) return &loops_64;
    if (__builtin_cpu_supports("avx") && __builtin_cpu_supports("fma")) return &loops_32;
#endif
    return &loops_16;
}

/* Pages that were never written would all be the same page of zeros. */
static struct array written_input(size_t bytes) {
    struct array array = new_input(bytes, bytes);
    memset(array.host, 1, bytes);
    return array;
}

/* ---- The limit: the longer of reading a case's operands and doing its arithmetic ---- */

/* A repetition of the multiplying loop. */
enum { STEPS_PER_REPETITION = 1000 };
/* The rest of a turn is for multiplying. */
#define READING_PART_OF_TURN 0.75

/* The best so far. */
struct rates {
    double seconds_per_byte, seconds_per_float_flop;
};

static void start_rates(struct trial *trial, const struct problem *problem) {
    (void)problem;
    struct rates *rates = allocate(sizeof *rates);
    *rates = (struct rates){INFINITY, INFINITY};
    trial->details = rates;
}

static void create_buffer(struct operands *operands) {
    double grain = (double)READ_GRAIN * crew_size();
    double bytes = ceil(operands->problem.cost.bytes_read / grain) * grain;
    operands->arrays[SOURCE] = written_input((size_t)bytes);
}

/* Within a batch the members do not wait for each other: the limit has no overhead in it. */
struct timed_batch {
    crew_job *job;
    const struct array *buffer;
    long repetitions;
};

static void read_share(const void *context, int member, int members) {
    const struct timed_batch *batch = context;
    size_t bytes = batch->buffer->bytes / (size_t)members;
    widest_loops()->read(batch->buffer->host + (size_t)member * bytes, bytes, batch->repetitions);
}

static void multiply_share(const void *context, int member, int members) {
    (void)member;
    (void)members;
    const struct timed_batch *batch = context;
    widest_loops()->multiply(batch->repetitions * STEPS_PER_REPETITION);
}

static void run_batch(void *context, long repetitions) {
    struct timed_batch *batch = context;
    batch->repetitions = repetitions;
    run_on_crew(batch->job, batch);
}

static double measure_limit(const struct trial *trial, double seconds) {
    const struct problem *problem = &trial->operands->problem;
    const struct array *buffer = &trial->operands->arrays[SOURCE];
    struct rates *rates = trial->details;

    struct timed_batch batch = {.job = read_share, .buffer = buffer};
    double reading = best_time(run_batch, &batch, seconds * READING_PART_OF_TURN);
    rates->seconds_per_byte = fmin(rates->seconds_per_byte, reading / (double)buffer->bytes);

    batch.job = multiply_share;
    double multiplying = best_time(run_batch, &batch, seconds * (1 - READING_PART_OF_TURN));
    double done = (double)STEPS_PER_REPETITION * widest_loops()->flops_per_step * crew_size();
    rates->seconds_per_float_flop = fmin(rates->seconds_per_float_flop, multiplying / done);

    /* A vector holds half as many doubles as floats. */
    double float_flops = problem->cost.flops * (ref_is_single(problem->type) ? 1 : 2);
    return fmax(problem->cost.bytes_read * rates->seconds_per_byte,
                float_flops * rates->seconds_per_float_flop);
}

const struct workload machine_limit = {
    .choose = start_rates, .create = create_buffer, .take_turn = measure_limit};

/* ---- A loop that reads the diagonals and x of a _dia form, and writes its y ---- */

/* One thread streams fewer bytes than this in the time that it takes to involve the others. */
enum { FEWEST_BYTES_TO_SHARE = 64 << 10 };

static void stream_share(const void *context, int member, int members) {
    const struct streams *streams = context;
    size_t share = (streams->pitch / (size_t)members / READ_GRAIN + 1) * READ_GRAIN;
    size_t begin = (size_t)member * share;
    size_t end = begin + share < streams->pitch ? begin + share : streams->pitch;
    widest_loops()->stream(streams, begin, end);
}

/* The members meet after each repetition, as they must in any routine that returns a result. */
static int stream(const struct trial *trial, const struct addresses *at, long repetitions) {
    const struct problem *p = &trial->operands->problem;
    int k = (int)reach(&p->a);
    int unread_diagonals = p->diag == 'U' ? 1 : 0;
    int first_row = p->uplo == 'U' ? p->k - k : unread_diagonals;
    size_t pitch = trial->operands->arrays[ARRAY_OUTPUT].bytes;
    const struct streams streams = {.x = at->of[ARRAY_INPUT],
                                    .rows = (char *)at->of[ARRAY_A] + (size_t)first_row * pitch,
                                    .y = at->of[ARRAY_OUTPUT],
                                    .pitch = pitch,
                                    .row_count = k + 1 - unread_diagonals};
    bool shared = pitch * (size_t)(streams.row_count + 2) >= FEWEST_BYTES_TO_SHARE;
    for (long i = 0; i < repetitions; i++) {
        if (shared)
            run_on_crew(stream_share, &streams);
        else
            stream_share(&streams, 0, 1);
    }
    return 0;
}

const struct workload streaming_loop = {.create = create_matrices, .call = stream};

/* ---- A copy that reads and writes as many bytes in all as the case does ---- */

enum { BY_CALLER, BY_CREW, WAYS_TO_COPY };

struct copy {
    char *to;
    const char *from;
    size_t bytes;
};

static void choose_copy(struct trial *trial, const struct problem *problem) {
    (void)problem;
    if (!has_device()) trial->way_count = WAYS_TO_COPY;
}

static void create_copy(struct operands *operands) {
    const struct cost *cost = &operands->problem.cost;
    size_t bytes = (size_t)ceil((cost->bytes_read + cost->bytes_written) / 2);
    operands->arrays[DESTINATION] = new_output(bytes);
    operands->arrays[SOURCE] = written_input(bytes);
}

static void copy_share(const void *context, int member, int members) {
    const struct copy *copy = context;
    size_t share = copy->bytes / (size_t)members / CACHE_LINE * CACHE_LINE;
    size_t begin = (size_t)member * share;
    memcpy(copy->to + begin, copy->from + begin,
           member + 1 < members ? share : copy->bytes - begin);
}

static int repeat_copy(const struct trial *trial, const struct addresses *at, long repetitions) {
    const struct copy copy = {.to = at->of[DESTINATION],
                              .from = at->of[SOURCE],
                              .bytes = trial->operands->arrays[SOURCE].bytes};
    for (long i = 0; i < repetitions; i++) {
        if (trial->way == BY_CREW)
            run_on_crew(copy_share, &copy);
        else
            copy_memory(copy.to, copy.from, copy.bytes);
    }
    return 0;
}

const struct workload plain_copy = {
    .choose = choose_copy, .create = create_copy, .call = repeat_copy};
