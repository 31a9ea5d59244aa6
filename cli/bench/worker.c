#include "worker.h"

#include "check.h"
#include "peer.h"
#include "stopwatch.h"
#include "team.h"
#include "yardsticks.h"

#include <stdio.h>
#include <tessera.h>

static struct {
    void *peer;
    int threads;
    entrance routine;
    /* Shared by a call and its baseline, so that both meet the same pages and cache sets. */
    struct operands operands;
    struct limit limit;
} worker;

static void report_failure(struct reply *reply, const char *text) {
    reply->outcome = OUTCOME_FAILED;
    snprintf(reply->text, sizeof reply->text, "%s", text);
}

static void become_library(const struct request *request, struct reply *reply) {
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

static void repeat_call(void *context, long repetitions) {
    const struct operands *operands = context;
    caller *call = operands->problem.routine->operation->call;
    for (long i = 0; i < repetitions; i++) call(worker.routine, operands);
}

static void repeat_copy_and_call(void *context, long repetitions) {
    const struct operands *operands = context;
    const struct routine *routine = operands->problem.routine;
    for (long i = 0; i < repetitions; i++) {
        load_output(operands);
        routine->operation->call_in_place(routine->ours_in_place, operands);
    }
}

static void call_and_check(repeater *repeat, struct reply *reply) {
    struct operands *operands = &worker.operands;
    bool in_place = works_in_place(&operands->problem);
    if (in_place)
        load_output(operands);
    else
        poison_output(operands);
    repeat(operands, 1);
    if (!check_output(operands, reply->text, sizeof reply->text)) reply->outcome = OUTCOME_WRONG;
    /* The other in-place routines need no such care: with beta below 1, their output converges. */
    if (in_place && is_triangular(&operands->problem)) make_a_near_identity(operands);
}

static void prepare(enum task task, const struct problem *problem, struct reply *reply) {
    const struct routine *routine = problem->routine;
    worker.routine = worker.peer ? find_in_peer(worker.peer, routine) : routine->ours;
    if (!worker.routine) {
        reply->outcome = OUTCOME_MISSING;
        snprintf(reply->text, sizeof reply->text, "has no %s_", routine->name);
        return;
    }
    bool allocated = task == TASK_LIMIT
                         ? create_limit(&worker.limit, problem, worker.threads)
                         : worker.operands.a || create_operands(&worker.operands, problem);
    if (!allocated)
        report_failure(reply, "ran out of memory");
    else if (task == TASK_CALL)
        call_and_check(repeat_call, reply);
    else if (task == TASK_COPY_AND_CALL)
        call_and_check(repeat_copy_and_call, reply);
}

static double time_task(enum task task, double seconds) {
    if (task == TASK_LIMIT) return time_limit(&worker.limit, seconds);
    if (task == TASK_STREAM) return time_stream(&worker.operands, seconds);
    load_output(&worker.operands);
    return best_time(task == TASK_CALL ? repeat_call : repeat_copy_and_call, &worker.operands,
                     seconds);
}

void serve(const struct request *request, struct reply *reply) {
    *reply = (struct reply){.outcome = OUTCOME_OK};
    switch (request->command) {
    case BECOME_LIBRARY: become_library(request, reply); break;
    case BECOME_YARDSTICK: become_yardstick(request, reply); break;
    case PREPARE: prepare(request->task, &request->problem, reply); break;
    case TIME: reply->seconds = time_task(request->task, request->seconds); break;
    case RELEASE:
        destroy_operands(&worker.operands);
        destroy_limit(&worker.limit);
        break;
    default: report_failure(reply, "has no GPU");
    }
}
