#include "race.h"

#include "message.h"
#include "process.h"
#include "worker/workload.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>

struct contender {
    const char *name;
    const struct workload *workload;
    int slot;        /* of its worker on the CPU. A GPU has one worker for all. */
    int prepared_in; /* which of its slot's workers, by starts[] */
    bool is_baseline;
    const char *peer;
    struct timing *timing;
};

struct race {
    const struct options *options;
    const struct problem *problem;
    struct contender contenders[MAX_CONTENDERS];
    int count;
};

/* Python's name is that of its program. */
static const struct {
    const char *name;
    const struct workload *workload;
    int slot;
} baselines[RIVAL_COUNT] = {
    [RIVAL_COPY] = {"Tessera's in-place call", &matrix_call, SLOT_TESSERA},
    [RIVAL_STREAM] = {"the baseline", &streaming_loop, SLOT_YARDSTICK},
    [RIVAL_USUAL_MODE] = {"Tessera's usual mode", &matrix_call, SLOT_TESSERA},
    [RIVAL_MEMCPY] = {"the baseline", &plain_copy, SLOT_YARDSTICK},
    [RIVAL_ML_DTYPES] = {NULL, &python_conversion, SLOT_PYTHON},
    [RIVAL_STAND_IN] = {NULL, &python_conversion, SLOT_PYTHON},
    [RIVAL_SGEMM] = {"Tessera's sgemm", &plain_product, SLOT_TESSERA},
};

/* ---- Workers ---- */

/* How many workers each slot has had. */
static int starts[SLOT_COUNT];

/* A worker that has failed is ended, as give_up expects. */
static void ask(int slot, const struct request *request, struct reply *reply) {
    ask_process(slot, request, reply);
    if (reply->outcome == OUTCOME_FAILED) end_process(slot);
}

static void start_worker(int slot, struct role role, struct reply *reply) {
    starts[slot]++;
    start_process(slot);
    ask(slot, &(struct request){.command = START, .role = role}, reply);
}

void start_gpu_worker(int gpu_number, struct reply *reply) {
    start_worker(SLOT_GPU, (struct role){.on_gpu = true, .gpu_number = gpu_number}, reply);
}

/* The threads are the library's own, except for the yardsticks and the loops over a peer. */
static struct role role_of(const struct options *options, int slot) {
    if (slot == SLOT_GPU) return (struct role){.on_gpu = true, .gpu_number = options->gpu_number};
    if (slot == SLOT_PYTHON) return (struct role){.python = options->python};
    if (slot == SLOT_YARDSTICK || slot >= SLOT_FIRST_LOOP)
        return (struct role){.library_threads = 1, .crew_size = options->threads};
    return (struct role){.library_threads = options->threads, .crew_size = 1};
}

/* Starts the slot's worker first, if it has none or that has died. */
static void start_and_ask(const struct options *options, int slot, const struct request *request,
                          struct reply *reply) {
    if (!process_exists(slot)) {
        start_worker(slot, role_of(options, slot), reply);
        if (reply->outcome != OUTCOME_OK) return;
    }
    ask(slot, request, reply);
}

void load_peer(const struct options *options, int peer, const char *name, struct reply *reply) {
    start_and_ask(options, options->on_gpu ? SLOT_GPU : SLOT_FIRST_PEER + peer,
                  &(struct request){.command = LOAD, .peer = name}, reply);
}

void load_rivals(struct report *report) {
    const struct options *options = report->options;
    struct reply reply;
    if (options->python && !options->on_gpu) {
        start_worker(SLOT_PYTHON, role_of(options, SLOT_PYTHON), &reply);
        if (reply.outcome != OUTCOME_OK)
            fail(EXIT_USAGE, "cannot use %s as a Python with ml_dtypes: %s", options->python,
                 reply.text);
        snprintf(report->python_libraries, PATH_MAX, "%s", reply.text);
    }
    for (int i = 0; i < options->peer_count; i++) {
        load_peer(options, i, options->peers[i], &reply);
        if (reply.outcome != OUTCOME_OK)
            fail(EXIT_USAGE, "cannot load the peer %s: %s", options->peers[i], reply.text);
        snprintf(report->peer_paths[i], PATH_MAX, "%s", reply.text);
    }
}

/* ---- Who takes part ---- */

static void enter(struct race *race, struct contender contender, struct timing *timing) {
    assert(race->count < MAX_CONTENDERS);
    if (race->options->on_gpu) contender.slot = SLOT_GPU;
    contender.timing = timing;
    race->contenders[race->count++] = contender;
}

static const struct workload *workload_of(const struct problem *problem,
                                          const struct workload *for_tiles) {
    if (is_tile_case(problem)) return for_tiles;
    if (is_lapack_case(problem)) return &lapack_call;
    return is_batch_case(problem) ? &batch_call : &matrix_call;
}

static void enter_tessera(struct race *race, struct result *result) {
    const struct contender tessera = {.name = "Tessera",
                                      .slot = SLOT_TESSERA,
                                      .workload = workload_of(race->problem, &tile_call)};
    enter(race, tessera, &result->tessera);
}

static void enter_peer(struct race *race, struct result *result, int i) {
    const char *name = race->options->peers[i];
    struct contender peer = {.name = name, .slot = SLOT_FIRST_PEER + i, .peer = name};
    peer.workload = workload_of(race->problem, &plain_product);
    if (has_loops(race->problem)) {
        enter(race, peer, &result->batch_calls[i]);
        peer.slot = SLOT_FIRST_LOOP + i;
        peer.workload = &batch_loop;
        enter(race, peer, &result->loops[i]);
    } else {
        if (is_batch_case(race->problem)) peer.slot = SLOT_FIRST_LOOP + i;
        enter(race, peer, &result->peers[i]);
    }
}

static void enter_baseline(struct race *race, struct result *result) {
    enum rival rival = race->problem->rival;
    const struct contender baseline = {.name = is_python(rival) ? race->options->python
                                                                : baselines[rival].name,
                                       .workload = baselines[rival].workload,
                                       .slot = baselines[rival].slot,
                                       .is_baseline = true};
    if (!baseline.workload || (rival == RIVAL_STREAM && race->options->on_gpu)) return;
    if (baseline.name)
        enter(race, baseline, &result->baseline);
    else
        result->baseline.outcome = OUTCOME_MISSING;
}

/* ---- The race ---- */

static void record_outcome(const struct race *race, const struct contender *contender,
                           const struct reply *reply) {
    contender->timing->outcome = reply->outcome;
    /* Batch calls are no part of the standard. */
    bool excused = has_loops(race->problem) && contender->workload == &batch_call &&
                   reply->outcome == OUTCOME_MISSING;
    if (reply->outcome != OUTCOME_OK && !excused)
        complain("%s: %s%s %s", name_case(race->problem).text,
                 contender->slot >= SLOT_FIRST_LOOP ? "a loop over " : "", contender->name,
                 reply->text);
}

static void prepare(struct race *race, int number) {
    struct contender *contender = &race->contenders[number];
    const struct request request = {.command = PREPARE,
                                    .contender = number,
                                    .peer = contender->peer,
                                    .workload = contender->workload,
                                    .is_baseline = contender->is_baseline,
                                    .problem = *race->problem};
    struct reply reply;
    start_and_ask(race->options, contender->slot, &request, &reply);
    record_outcome(race, contender, &reply);
    contender->prepared_in = starts[contender->slot];
    contender->timing->seconds = INFINITY;
}

/* Contenders may share a worker, and the one that brings it down is the only one to fail. */
static bool has_lost_worker(const struct contender *contender) {
    return !process_exists(contender->slot) || contender->prepared_in != starts[contender->slot];
}

static void take_turn(struct race *race, int number) {
    const struct contender *contender = &race->contenders[number];
    struct timing *timing = contender->timing;
    if (timing->outcome == OUTCOME_OK && has_lost_worker(contender)) prepare(race, number);
    if (timing->outcome != OUTCOME_OK) return;
    const struct request request = {
        .command = TIME, .contender = number, .seconds = race->options->seconds};
    struct reply reply;
    ask(contender->slot, &request, &reply);
    record_outcome(race, contender, &reply);
    if (reply.outcome == OUTCOME_OK) timing->seconds = fmin(timing->seconds, reply.seconds);
}

static void run(struct race *race) {
    for (int i = 0; i < race->count; i++) prepare(race, i);
    for (int round = 0; round < race->options->rounds; round++) {
        for (int i = 0; i < race->count; i++) {
            /* A sweep is about ratios, and makes do with one look at the limit. */
            bool is_limit = race->contenders[i].workload == &machine_limit;
            if (!(race->options->sweep && is_limit && round > 0)) take_turn(race, i);
        }
    }
    for (int i = 0; i < race->count; i++) {
        struct reply reply;
        ask(race->contenders[i].slot, &(struct request){.command = RELEASE}, &reply);
    }
}

static struct timing better_of(struct timing call, struct timing loop) {
    bool wins =
        call.outcome == OUTCOME_OK && (loop.outcome != OUTCOME_OK || call.seconds < loop.seconds);
    return wins ? call : loop;
}

void measure(const struct options *options, struct result *result) {
    static const struct contender limit = {
        .name = "the limit's loop", .slot = SLOT_YARDSTICK, .workload = &machine_limit};
    struct race race = {.options = options, .problem = &result->problem};
    enter_tessera(&race, result);
    if (is_peers(result->problem.rival))
        for (int i = 0; i < options->peer_count; i++) enter_peer(&race, result, i);
    enter_baseline(&race, result);
    if (!options->on_gpu) enter(&race, limit, &result->limit);
    run(&race);
    if (has_loops(&result->problem))
        for (int i = 0; i < options->peer_count; i++)
            result->peers[i] = better_of(result->batch_calls[i], result->loops[i]);
}

double measure_on_gpu(const struct options *options, const char *peer,
                      const struct workload *workload, const struct problem *problem) {
    const struct contender contender = {
        .name = peer ? peer : "the limit's copy", .workload = workload, .peer = peer};
    struct race race = {.options = options, .problem = problem};
    struct timing timing;
    enter(&race, contender, &timing);
    run(&race);
    return seconds_of(&timing);
}
