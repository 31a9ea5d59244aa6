#include "yardsticks.h"

#include "loops.h"
#include "stopwatch.h"
#include "team.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A repetition of the multiplying loop. */
enum { STEPS_PER_REPETITION = 1000 };
/* One thread streams fewer bytes than this in the time that it takes to involve the others. */
enum { FEWEST_BYTES_TO_SHARE = 64 << 10 };

static const struct loops *widest_loops(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) return &loops_64;
    if (__builtin_cpu_supports("avx") && __builtin_cpu_supports("fma")) return &loops_32;
#endif
    return &loops_16;
}

bool create_limit(struct limit *limit, const struct problem *problem, int threads) {
    double bytes = bytes_read(problem), grain = (double)READ_GRAIN * threads;
    *limit = (struct limit){.buffer_bytes = (size_t)(ceil(bytes / grain) * grain),
                            .threads = threads,
                            .bytes = bytes,
                            .float_flops = flops(problem) * (problem->is_double ? 2 : 1),
                            .seconds_per_byte = INFINITY,
                            .seconds_per_float_flop = INFINITY};
    limit->buffer = allocate_aligned(limit->buffer_bytes);
    /* Pages that were never written would all be the same page of zeros. */
    if (limit->buffer) memset(limit->buffer, 1, limit->buffer_bytes);
    return limit->buffer;
}

void destroy_limit(struct limit *limit) {
    free(limit->buffer);
    limit->buffer = NULL;
}

/* Within a batch the members do not wait for each other: the limit has no overhead in it. */
struct batch {
    team_job *job;
    const struct limit *limit;
    long repetitions;
};

static void read_share(const void *context, int member, int members) {
    const struct batch *batch = context;
    size_t bytes = batch->limit->buffer_bytes / (size_t)members;
    widest_loops()->read(batch->limit->buffer + (size_t)member * bytes, bytes, batch->repetitions);
}

static void multiply_share(const void *context, int member, int members) {
    (void)member, (void)members;
    const struct batch *batch = context;
    widest_loops()->multiply(batch->repetitions * STEPS_PER_REPETITION);
}

static void repeat_batch(void *context, long repetitions) {
    struct batch *batch = context;
    batch->repetitions = repetitions;
    run_on_team(batch->job, batch);
}

double time_limit(struct limit *limit, double seconds) {
    double reading = best_time(repeat_batch, &(struct batch){read_share, limit, 0}, seconds * 0.75);
    limit->seconds_per_byte = fmin(limit->seconds_per_byte, reading / (double)limit->buffer_bytes);

    double multiplying =
        best_time(repeat_batch, &(struct batch){multiply_share, limit, 0}, seconds * 0.25);
    double done = (double)STEPS_PER_REPETITION * widest_loops()->flops_per_step * limit->threads;
    limit->seconds_per_float_flop = fmin(limit->seconds_per_float_flop, multiplying / done);

    return fmax(limit->bytes * limit->seconds_per_byte,
                limit->float_flops * limit->seconds_per_float_flop);
}

static void stream_share(const void *context, int member, int members) {
    const struct streams *streams = context;
    size_t share = (streams->pitch / (size_t)members / READ_GRAIN + 1) * READ_GRAIN;
    size_t begin = (size_t)member * share, end = begin + share;
    widest_loops()->stream(streams, begin, end < streams->pitch ? end : streams->pitch);
}

/* The members meet after each repetition, as they must in any routine that returns a result. */
static void repeat_stream(void *context, long repetitions) {
    const struct streams *streams = context;
    bool shared = streams->pitch * (size_t)(streams->row_count + 2) >= FEWEST_BYTES_TO_SHARE;
    for (long i = 0; i < repetitions; i++) {
        if (shared)
            run_on_team(stream_share, streams);
        else
            stream_share(streams, 0, 1);
    }
}

double time_stream(const struct operands *operands, double seconds) {
    const struct problem *problem = &operands->problem;
    int k = (int)reach(&problem->a), unit = problem->diag == 'U';
    int first_row = problem->uplo == 'U' ? problem->k - k : unit;
    size_t pitch = operands->output_bytes;
    struct streams streams = {.x = operands->input,
                              .rows = (const char *)operands->a + (size_t)first_row * pitch,
                              .y = operands->output,
                              .pitch = pitch,
                              .row_count = k + 1 - unit};
    return best_time(repeat_stream, &streams, seconds);
}
