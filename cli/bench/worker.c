#include "worker.h"

#include "batch/worker.h"
#include "calls.h"
#include "check.h"
#include "peer.h"
#include "stopwatch.h"
#include "team.h"
#include "tile/python.h"
#include "tile/worker.h"
#include "yardsticks.h"

#include <stdio.h>
#include <tessera.h>

static struct {
    void *peer;
    int threads;
    entrance peer_routine;
    bool batch_invariant; /* as the environment has it */
    /* Shared by a call and its baseline, so that both meet the same pages and cache sets. */
    struct operands operands;
    struct limit limit;
} worker;

void report_failure(struct reply *reply, const char *text) {
    reply->outcome = OUTCOME_FAILED;
    snprintf(reply->text, sizeof reply->text, "%s", text);
}

static void become_library(const struct request *request, struct reply *reply) {
    worker.batch_invariant = tsr_get_batch_invariant(NULL);
    if (request->peer) {
        worker.peer = load_peer(request->peer, request->threads, reply->text);
        if (!worker.peer) reply->outcome = OUTCOME_FAILED;
    } else if (tsr_set_num_threads(NULL, request->threads) != TSR_SUCCESS ||
               tsr_set_log(NULL, 0) != TSR_SUCCESS) {
        report_failure(reply, tsr_last_error());
    }
}

static void become_yardstick(const struct request *request, struct reply *reply) {
    worker.threads = request->threads;
    if (!start_team(request->threads)) report_failure(reply, "could not start its threads");
}

static void become_loop(const struct request *request, struct reply *reply) {
    become_library(&(struct request){.peer = request->peer, .threads = 1}, reply);
    if (reply->outcome == OUTCOME_OK) become_yardstick(request, reply);
}

/* One repetition of a task. */
struct step {
    bool copies;
    struct call call;
};

static void repeat_step(void *context, long repetitions) {
    const struct step *step = context;
    for (long i = 0; i < repetitions; i++) {
        if (step->copies) load_output(&worker.operands);
        make_call(&step->call);
    }
}

static void begin_task(enum task task, struct step *step) {
    const struct routine *routine = worker.operands.problem.routine;
    enum formula formula = routine->operation->formula;
    bool compares_modes = routine->operation->rival == RIVAL_USUAL_MODE;
    tsr_set_batch_invariant(NULL, compares_modes ? task == TASK_CALL : worker.batch_invariant);

    /* rotg and rotmg would soon be rotating zeros. */
    step->copies =
        task == TASK_COPY_AND_CALL || formula == MAKE_ROTATION || formula == MAKE_MODIFIED;
    if (task == TASK_COPY_AND_CALL) routine = standard_form(routine);
    entrance fortran = worker.peer ? worker.peer_routine : routine->fortran;
    bool native = task == TASK_COPY_AND_CALL || !fortran;
    bind_call(&step->call, native ? routine->native : fortran, native ? NATIVE : FORTRAN,
              routine->operation, &worker.operands);
}

static void call_and_check(enum task task, struct reply *reply) {
    const struct operands *operands = &worker.operands;
    bool in_place = works_in_place(&operands->problem);
    if (in_place)
        load_output(operands);
    else
        poison_output(operands);
    struct step step;
    begin_task(task, &step);
    repeat_step(&step, 1);
    if (!check_output(operands, reply->text, sizeof reply->text)) reply->outcome = OUTCOME_WRONG;
    if (in_place && operands->problem.a.structure == TRIANGULAR) make_a_near_identity(operands);
}

static void prepare(enum task task, const struct problem *problem, struct reply *reply) {
    if (worker.peer) worker.peer_routine = find_in_peer(worker.peer, problem->routine);
    if (worker.peer && !worker.peer_routine) {
        reply->outcome = OUTCOME_MISSING;
        snprintf(reply->text, sizeof reply->text, "has no %s_", problem->routine->name);
        return;
    }
    bool allocated = task == TASK_LIMIT
                         ? create_limit(&worker.limit, problem, worker.threads)
                         : worker.operands.output || create_operands(&worker.operands, problem);
    if (!allocated)
        report_failure(reply, "ran out of memory");
    else if (task != TASK_LIMIT && task != TASK_STREAM)
        call_and_check(task, reply);
}

static double time_task(enum task task, double seconds) {
    if (task == TASK_LIMIT) return time_limit(&worker.limit, seconds);
    if (task == TASK_STREAM) return time_stream(&worker.operands, seconds);
    struct step step;
    begin_task(task, &step);
    load_output(&worker.operands);
    return best_time(repeat_step, &step, seconds);
}

void serve(const struct request *request, struct reply *reply) {
    *reply = (struct reply){.outcome = OUTCOME_OK};
    bool on_tiles = is_tile_case(&request->problem) && request->task != TASK_LIMIT;
    bool has_problem = request->command == PREPARE || request->command == TIME;
    bool on_batch = has_problem && is_batch_case(&request->problem) && request->task != TASK_LIMIT;
    if (on_tiles || on_batch) tsr_set_batch_invariant(NULL, worker.batch_invariant);
    switch (request->command) {
    case BECOME_LIBRARY: become_library(request, reply); break;
    case BECOME_LOOP: become_loop(request, reply); break;
    case BECOME_YARDSTICK: become_yardstick(request, reply); break;
    case BECOME_PYTHON: start_python(request->peer, reply); break;
    case PREPARE:
        if (on_tiles)
            prepare_tiles(request, worker.peer, reply);
        else if (on_batch)
            prepare_batch(request, worker.peer, reply);
        else
            prepare(request->task, &request->problem, reply);
        break;
    case TIME:
        reply->seconds = on_tiles   ? time_tiles(request)
                         : on_batch ? time_batch_call(request->seconds)
                                    : time_task(request->task, request->seconds);
        break;
    case RELEASE:
        release_tiles();
        release_members();
        destroy_operands(&worker.operands);
        destroy_limit(&worker.limit);
        break;
    default: report_failure(reply, "has no GPU");
    }
}
