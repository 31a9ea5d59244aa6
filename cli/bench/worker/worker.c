#include "worker.h"

#include "bench/gpu/device.h"
#include "crew.h"
#include "stopwatch.h"
#include "workload.h"

#include <assert.h>
#include <dlfcn.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* After so many turns, a way that takes so many times as long as the best is left out. */
enum { TURNS_FOR_EVERY_WAY = 2, HOPELESS_FACTOR = 2 };

static struct trial trials[MAX_CONTENDERS];

/* The request that is being served. */
static struct {
    enum command command;
    struct reply *reply;
    jmp_buf end;
} current;

void give_up(enum outcome outcome, const char *format, ...) {
    struct reply *reply = current.reply;
    reply->outcome = outcome;
    /* Once the worker has started, the text follows the name of a library. */
    bool needs_verb = outcome == OUTCOME_FAILED && current.command != START;
    size_t length = (size_t)sprintf(reply->text, "%s", needs_verb ? "failed: " : "");
    va_list values;
    va_start(values, format);
    vsnprintf(reply->text + length, sizeof reply->text - length, format, values);
    va_end(values);
    longjmp(current.end, 1);
}

void choose_symbol(struct trial *trial, struct label symbol) {
    trial->symbol = symbol;
    trial->routine = (entrance)dlsym(trial->library->module, symbol.text);
    if (!trial->routine) give_up(OUTCOME_MISSING, "has no %s", symbol.text);
}

/* The alarm ends the process. */
static void set_deadline(const struct trial *trial, double turn_seconds) {
    if (trial->patience == 0) return;
    signal(SIGALRM, SIG_DFL);
    alarm((unsigned)fmin(trial->patience + 2 * turn_seconds, INT_MAX));
}

static void call_on_next_copy(const struct trial *trial, long repetitions) {
    const struct addresses at = next_copy(trial->operands);
    int status = trial->workload->call(trial, &at, repetitions);
    if (status != 0) give_up_on_status(trial->library, trial->symbol.text, status);
}

static struct operands *operands_for(const struct workload *workload,
                                     const struct problem *problem) {
    for (int i = 0; i < MAX_CONTENDERS; i++)
        if (trials[i].operands && trials[i].workload->create == workload->create)
            return trials[i].operands;
    struct operands *operands = allocate(sizeof *operands);
    *operands = (struct operands){.problem = *problem};
    workload->create(operands);
    make_copies(operands);
    return operands;
}

static void call_and_check(const struct trial *trial) {
    set_up_outputs(trial->operands);
    set_deadline(trial, 0);
    call_on_next_copy(trial, 1);
    alarm(0);
    if (!trial->workload->check) return;
    fetch_outputs(trial->operands);
    trial->workload->check(trial);
}

static void prepare(struct trial *trial, const struct request *request) {
    const struct workload *workload = request->workload;
    *trial = (struct trial){.workload = workload,
                            .library = open_library(request->peer),
                            .is_baseline = request->is_baseline,
                            .way_count = 1};
    if (workload->choose) workload->choose(trial, &request->problem);
    assert(trial->way_count <= MAX_WAYS);
    trial->operands = operands_for(workload, &request->problem);
    for (trial->way = 0; trial->way < trial->way_count; trial->way++) {
        trial->best[trial->way] = INFINITY;
        if (workload->call) call_and_check(trial);
    }
}

static void repeat_on_host(void *trial, long repetitions) { call_on_next_copy(trial, repetitions); }

/* Fresh outputs keep x = op(A) x from drifting far. The untimed calls push them out of L2 again,
 * and keep the device busy, so that the clock does not count the wait for the first launch. */
static double time_batch_on_device(void *context, long repetitions) {
    const struct trial *trial = context;
    restore_outputs(trial->operands);
    for (long i = 0; i < repetitions && i < (long)trial->operands->copies; i++)
        call_on_next_copy(trial, 1);
    start_device_clock();
    for (long i = 0; i < repetitions; i++) call_on_next_copy(trial, 1);
    return stop_device_clock();
}

static double time_way(struct trial *trial, double seconds) {
    if (trial->workload->take_turn) return trial->workload->take_turn(trial, seconds);
    if (has_device()) return best_batch(time_batch_on_device, trial, seconds);
    restore_outputs(trial->operands);
    return best_time(repeat_on_host, trial, seconds);
}

static double best_of_ways(const struct trial *trial) {
    double best = INFINITY;
    for (int way = 0; way < trial->way_count; way++) best = fmin(best, trial->best[way]);
    return best;
}

static double take_turn(struct trial *trial, double seconds) {
    assert(trial->operands);
    bool tries_every_way = trial->turns++ < TURNS_FOR_EVERY_WAY;
    double cutoff = tries_every_way ? INFINITY : HOPELESS_FACTOR * best_of_ways(trial);
    for (trial->way = 0; trial->way < trial->way_count; trial->way++) {
        double *best = &trial->best[trial->way];
        if (*best > cutoff) continue;
        set_deadline(trial, seconds);
        *best = fmin(*best, time_way(trial, seconds));
        alarm(0);
    }
    return best_of_ways(trial);
}

static void start(const struct role *role, struct reply *reply) {
    if (role->python) {
        snprintf(reply->text, sizeof reply->text, "%s", start_python(role->python).text);
    } else if (role->on_gpu) {
        keep_freed_memory();
        open_device(role->gpu_number);
        snprintf(reply->text, sizeof reply->text, "%s", device.name.text);
        reply->gpu_memory = (double)device.memory_bytes;
    } else {
        configure_libraries(role->library_threads);
        if (!start_crew(role->crew_size)) give_up(OUTCOME_FAILED, "could not start its threads");
    }
}

void serve(const struct request *request, struct reply *reply) {
    *reply = (struct reply){.outcome = OUTCOME_OK};
    current.command = request->command;
    current.reply = reply;
    if (setjmp(current.end)) return;
    switch (request->command) {
    case START: start(&request->role, reply); break;
    case LOAD:
        snprintf(reply->text, sizeof reply->text, "%s", open_library(request->peer)->path);
        break;
    case PREPARE: prepare(&trials[request->contender], request); break;
    case TIME: reply->seconds = take_turn(&trials[request->contender], request->seconds); break;
    case RELEASE:
        release_memory();
        memset(trials, 0, sizeof trials);
        break;
    }
}
