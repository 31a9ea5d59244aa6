#include "worker.h"

#include "../stopwatch.h"
#include "calls.h"

#include <dlfcn.h>
#include <stdio.h>

static struct members members;
static struct batch_call call;

/* A peer's nearest form. */
static enum batch_form form_for(enum task task, enum batch_form ours) {
    if (task == TASK_LOOP) return NOT_BATCHED;
    return ours == BATCH_STRIDED || ours == BATCH_CBLAS_STRIDED ? BATCH_CBLAS_STRIDED : BATCH_CBLAS;
}

static entrance find_form(void *peer, char type, enum batch_form form, struct reply *reply) {
    struct label symbol;
    snprintf(symbol.text, sizeof symbol.text, "%s%cgemm_%s", form ? "cblas_" : "", type,
             form == BATCH_CBLAS ? "batch"
             : form              ? "batch_strided"
                                 : "");
    entrance routine = (entrance)dlsym(peer, symbol.text);
    if (routine) return routine;
    reply->outcome = OUTCOME_MISSING;
    snprintf(reply->text, sizeof reply->text, "has no %s", symbol.text);
    return NULL;
}

void prepare_batch(const struct request *request, void *peer, struct reply *reply) {
    const struct problem *problem = &request->problem;
    enum batch_form form = problem->routine->operation->batch;
    int group_size = form == BATCH_GROUPED ? GROUP_SIZE : problem->members;
    if (peer) form = form_for(request->task, form);
    entrance routine =
        peer ? find_form(peer, problem->routine->type, form, reply) : problem->routine->native;
    if (!routine) return;
    if (!create_members(&members, problem) ||
        !bind_batch(&call, routine, form, &members, group_size)) {
        report_failure(reply, "ran out of memory");
        return;
    }
    make_batch_call(&call);
    if (!check_members(&members, reply->text, sizeof reply->text)) reply->outcome = OUTCOME_WRONG;
}

static void repeat_call(void *context, long repetitions) {
    for (long i = 0; i < repetitions; i++) make_batch_call(context);
}

double time_batch_call(double seconds) { return best_time(repeat_call, &call, seconds); }

void release_members(void) {
    release_batch(&call);
    destroy_members(&members);
}
