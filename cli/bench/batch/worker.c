#include "worker.h"

#include "../stopwatch.h"
#include "calls.h"

#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static struct members members;
static struct batch_call call;
static bool has_deadline;

/* Some peers' batch calls meet at a spinning barrier for each member, and can take many minutes.
 * The alarm ends the process, and the peer is then left with its loop. */
static void set_deadline(double seconds) {
    const struct problem *p = &members.problem;
    if (!has_deadline) return;
    signal(SIGALRM, SIG_DFL);
    alarm((unsigned)fmin(2 + seconds + flops(p) * 1e-9 + bytes_read(p) * 1e-8, INT_MAX));
}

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
    has_deadline = peer && form != NOT_BATCHED;
    set_deadline(0);
    make_batch_call(&call);
    alarm(0);
    if (!check_members(&members, reply->text, sizeof reply->text)) reply->outcome = OUTCOME_WRONG;
}

static void repeat_call(void *context, long repetitions) {
    for (long i = 0; i < repetitions; i++) make_batch_call(context);
}

double time_batch_call(double seconds) {
    set_deadline(2 * seconds);
    double best = best_time(repeat_call, &call, seconds);
    alarm(0);
    return best;
}

void release_members(void) {
    release_batch(&call);
    destroy_members(&members);
}
