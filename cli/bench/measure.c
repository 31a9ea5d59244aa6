#include "measure.h"

#include "message.h"
#include "process.h"

#include <math.h>
#include <stdio.h>

struct contender {
    const char *name;
    int slot;
    enum task task;
    struct timing *timing;
    const char *peer;
    int prepared_at; /* the value of starts[slot] then */
};

/* Tessera, then the peers or the baseline, then the limit. */
enum { MAX_CONTENDERS = 2 * MAX_PEERS + 2 };

/* How many workers each slot has had. */
static int starts[SLOT_COUNT];

static void start_worker_with(int slot, const struct request *request, struct reply *reply) {
    starts[slot]++;
    start_process(slot);
    ask_process(slot, request, reply);
    if (reply->outcome != OUTCOME_OK) end_process(slot);
}

void start_gpu_worker(int gpu_number, struct reply *reply) {
    start_worker_with(SLOT_GPU, &(struct request){.command = BECOME_GPU, .gpu_number = gpu_number},
                      reply);
}

static void start_worker(const struct options *options, int slot, struct reply *reply) {
    struct request request = {.command = slot == SLOT_YARDSTICK ? BECOME_YARDSTICK : BECOME_LIBRARY,
                              .threads = options->threads};
    if (slot >= SLOT_FIRST_LOOP) request.command = BECOME_LOOP;
    if (slot >= SLOT_FIRST_PEER)
        request.peer = options->peers[(slot - SLOT_FIRST_PEER) % MAX_PEERS];
    if (slot == SLOT_PYTHON)
        request = (struct request){.command = BECOME_PYTHON, .peer = options->python};
    if (slot == SLOT_GPU)
        start_gpu_worker(options->gpu_number, reply);
    else
        start_worker_with(slot, &request, reply);
}

void start_measuring(struct report *report) {
    const struct options *options = report->options;
    struct reply reply;
    if (options->python && !options->on_gpu) {
        start_worker(options, SLOT_PYTHON, &reply);
        if (reply.outcome != OUTCOME_OK)
            fail(EXIT_USAGE, "cannot use %s as a Python with ml_dtypes: %s", options->python,
                 reply.text);
        snprintf(report->python_libraries, PATH_MAX, "%s", reply.text);
    }
    for (int i = 0; i < options->peer_count; i++) {
        if (options->on_gpu)
            ask_process(SLOT_GPU,
                        &(struct request){.command = LOAD_CUBLAS, .peer = options->peers[i]},
                        &reply);
        else
            start_worker(options, SLOT_FIRST_PEER + i, &reply);
        if (reply.outcome != OUTCOME_OK)
            fail(EXIT_USAGE, "cannot load the peer %s: %s", options->peers[i], reply.text);
        snprintf(report->peer_paths[i], PATH_MAX, "%s", reply.text);
    }
}

static struct contender entry(const char *name, int slot, enum task task, struct timing *timing) {
    return (struct contender){.name = name, .slot = slot, .task = task, .timing = timing};
}

static int list_contenders(const struct options *options, struct result *result,
                           struct contender contenders[MAX_CONTENDERS]) {
    struct contender *next = contenders;
    bool on_gpu = options->on_gpu;
    int our_slot = on_gpu ? SLOT_GPU : SLOT_TESSERA;
    *next++ = entry("Tessera", our_slot, TASK_CALL, &result->tessera);
    switch (result->problem.rival) {
    case RIVAL_PEERS:
    case RIVAL_F32_PEERS:
    case RIVAL_NARROW_PEERS:
        for (int i = 0; i < options->peer_count; i++, next++) {
            *next = entry(options->peers[i], on_gpu ? SLOT_GPU : SLOT_FIRST_PEER + i, TASK_CALL,
                          &result->peers[i]);
            next->peer = options->peers[i];
            if (!is_batch_case(&result->problem)) continue;
            next++->timing = &result->batch_calls[i];
            *next = entry(options->peers[i], SLOT_FIRST_LOOP + i, TASK_LOOP, &result->loops[i]);
        }
        break;
    case RIVAL_COPY:
        *next++ = entry("Tessera's in-place call", our_slot, TASK_COPY_AND_CALL, &result->baseline);
        break;
    case RIVAL_STREAM:
        if (!on_gpu)
            *next++ = entry("the baseline", SLOT_YARDSTICK, TASK_STREAM, &result->baseline);
        break;
    case RIVAL_USUAL_MODE:
        *next++ = entry("Tessera's usual mode", our_slot, TASK_USUAL_MODE, &result->baseline);
        break;
    case RIVAL_MEMCPY:
        *next++ = entry("the baseline", on_gpu ? SLOT_GPU : SLOT_YARDSTICK, TASK_TILE_BASELINE,
                        &result->baseline);
        break;
    case RIVAL_SGEMM:
        *next++ = entry("Tessera's sgemm", our_slot, TASK_TILE_BASELINE, &result->baseline);
        break;
    case RIVAL_ML_DTYPES:
    case RIVAL_STAND_IN:
        result->baseline.outcome = OUTCOME_MISSING;
        if (options->python)
            *next++ = entry(options->python, SLOT_PYTHON, TASK_TILE_BASELINE, &result->baseline);
        break;
    default: break;
    }
    if (!on_gpu) *next++ = entry("the limit's loop", SLOT_YARDSTICK, TASK_LIMIT, &result->limit);
    return (int)(next - contenders);
}

static void record_outcome(const struct contender *contender, const struct problem *problem,
                           const struct reply *reply) {
    contender->timing->outcome = reply->outcome;
    bool loops = contender->task == TASK_LOOP;
    /* Batch calls are no part of the standard. */
    bool excused = is_batch_case(problem) && !loops && reply->outcome == OUTCOME_MISSING;
    if (reply->outcome != OUTCOME_OK && !excused)
        complain("%s: %s%s %s", name_case(problem).text, loops ? "a loop over " : "",
                 contender->name, reply->text);
    if (reply->outcome == OUTCOME_FAILED && contender->slot == SLOT_GPU) end_process(SLOT_GPU);
}

/* A worker that has died is replaced. */
static void prepare(const struct options *options, struct contender *contender,
                    const struct problem *problem) {
    struct request request = {
        .command = PREPARE, .peer = contender->peer, .task = contender->task, .problem = *problem};
    struct reply reply = {.outcome = OUTCOME_OK};
    if (!process_exists(contender->slot)) start_worker(options, contender->slot, &reply);
    if (reply.outcome == OUTCOME_OK) ask_process(contender->slot, &request, &reply);
    record_outcome(contender, problem, &reply);
    contender->prepared_at = starts[contender->slot];
    contender->timing->seconds = INFINITY;
}

/* Contenders may share a worker, and the one that brings it down is the only one to fail. */
static bool has_lost_worker(const struct contender *contender) {
    return !process_exists(contender->slot) || contender->prepared_at != starts[contender->slot];
}

static void take_turn(const struct options *options, struct contender *contender,
                      const struct problem *problem) {
    struct timing *timing = contender->timing;
    if (timing->outcome == OUTCOME_OK && has_lost_worker(contender))
        prepare(options, contender, problem);
    if (timing->outcome != OUTCOME_OK) return;
    struct request request = {.command = TIME,
                              .peer = contender->peer,
                              .task = contender->task,
                              .problem = *problem,
                              .seconds = options->seconds};
    struct reply reply;
    ask_process(contender->slot, &request, &reply);
    record_outcome(contender, problem, &reply);
    if (reply.outcome == OUTCOME_OK) timing->seconds = fmin(timing->seconds, reply.seconds);
}

static void race(const struct options *options, struct contender *contenders, int count,
                 const struct problem *problem) {
    for (int i = 0; i < count; i++) prepare(options, &contenders[i], problem);
    for (int round = 0; round < options->rounds; round++)
        for (int i = 0; i < count; i++) {
            /* A sweep is about ratios, and makes do with one look at the limit. */
            bool rests = options->sweep && round > 0 && contenders[i].task == TASK_LIMIT;
            if (!rests) take_turn(options, &contenders[i], problem);
        }
    for (int i = 0; i < count; i++) {
        struct reply reply;
        ask_process(contenders[i].slot, &(struct request){.command = RELEASE}, &reply);
        if (reply.outcome != OUTCOME_OK) end_process(contenders[i].slot);
    }
}

static struct timing better_of(struct timing call, struct timing loop) {
    bool wins =
        call.outcome == OUTCOME_OK && (loop.outcome != OUTCOME_OK || call.seconds < loop.seconds);
    return wins ? call : loop;
}

void measure(const struct options *options, struct result *result) {
    struct contender contenders[MAX_CONTENDERS];
    race(options, contenders, list_contenders(options, result, contenders), &result->problem);
    for (int i = 0; i < options->peer_count && is_batch_case(&result->problem); i++)
        result->peers[i] = better_of(result->batch_calls[i], result->loops[i]);
}

double measure_gpu_task(const struct options *options, enum task task,
                        const struct problem *problem) {
    struct timing timing;
    struct contender contender = entry("the limit's copy", SLOT_GPU, task, &timing);
    if (task == TASK_GEMM) contender.name = contender.peer = options->peers[0];
    race(options, &contender, 1, problem);
    return seconds_of(&timing);
}
