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
};

/* Tessera, then the peers or the baseline, then the limit. */
enum { MAX_CONTENDERS = MAX_PEERS + 2 };

static void start_worker(const struct options *options, int slot, struct reply *reply) {
    struct request request = {.command = slot == SLOT_YARDSTICK ? BECOME_YARDSTICK : BECOME_LIBRARY,
                              .threads = options->threads};
    if (slot >= SLOT_FIRST_PEER) request.peer = options->peers[slot - SLOT_FIRST_PEER];
    start_process(slot);
    ask_process(slot, &request, reply);
    if (reply->outcome != OUTCOME_OK) end_process(slot);
}

void start_measuring(const struct options *options, char peer_paths[][PATH_MAX]) {
    for (int i = 0; i < options->peer_count; i++) {
        struct reply reply;
        start_worker(options, SLOT_FIRST_PEER + i, &reply);
        if (reply.outcome != OUTCOME_OK)
            fail(EXIT_USAGE, "cannot load the peer %s: %s", options->peers[i], reply.text);
        snprintf(peer_paths[i], PATH_MAX, "%s", reply.text);
    }
}

static int list_contenders(const struct options *options, struct result *result,
                           struct contender contenders[MAX_CONTENDERS]) {
    struct contender *next = contenders;
    *next++ = (struct contender){"Tessera", SLOT_TESSERA, TASK_CALL, &result->tessera};
    switch (result->problem.routine->operation->rival) {
    case RIVAL_PEERS:
        for (int i = 0; i < options->peer_count; i++)
            *next++ = (struct contender){options->peers[i], SLOT_FIRST_PEER + i, TASK_CALL,
                                         &result->peers[i]};
        break;
    case RIVAL_COPY:
        *next++ = (struct contender){"Tessera's in-place call", SLOT_TESSERA, TASK_COPY_AND_CALL,
                                     &result->baseline};
        break;
    case RIVAL_STREAM:
        *next++ =
            (struct contender){"the baseline", SLOT_YARDSTICK, TASK_STREAM, &result->baseline};
        break;
    }
    *next++ = (struct contender){"the limit's loop", SLOT_YARDSTICK, TASK_LIMIT, &result->limit};
    return (int)(next - contenders);
}

static void record_outcome(const struct contender *contender, const struct problem *problem,
                           const struct reply *reply) {
    contender->timing->outcome = reply->outcome;
    if (reply->outcome != OUTCOME_OK)
        complain("%s: %s %s", name_case(problem).text, contender->name, reply->text);
}

/* A worker that died on one case is replaced for the next. */
static void prepare(const struct options *options, const struct contender *contender,
                    const struct problem *problem) {
    struct request request = {.command = PREPARE, .task = contender->task, .problem = *problem};
    struct reply reply = {.outcome = OUTCOME_OK};
    if (!process_exists(contender->slot)) start_worker(options, contender->slot, &reply);
    if (reply.outcome == OUTCOME_OK) ask_process(contender->slot, &request, &reply);
    record_outcome(contender, problem, &reply);
    contender->timing->seconds = INFINITY;
}

static void take_turn(const struct contender *contender, const struct problem *problem,
                      double seconds) {
    struct timing *timing = contender->timing;
    if (timing->outcome != OUTCOME_OK) return;
    struct request request = {.command = TIME, .task = contender->task, .seconds = seconds};
    struct reply reply;
    ask_process(contender->slot, &request, &reply);
    record_outcome(contender, problem, &reply);
    if (reply.outcome == OUTCOME_OK) timing->seconds = fmin(timing->seconds, reply.seconds);
}

void measure(const struct options *options, struct result *result) {
    struct contender contenders[MAX_CONTENDERS];
    int count = list_contenders(options, result, contenders);
    for (int i = 0; i < count; i++) prepare(options, &contenders[i], &result->problem);
    for (int round = 0; round < options->rounds; round++)
        for (int i = 0; i < count; i++)
            take_turn(&contenders[i], &result->problem, options->seconds);
    for (int i = 0; i < count; i++)
        ask_process(contenders[i].slot, &(struct request){.command = RELEASE}, &(struct reply){0});
}
