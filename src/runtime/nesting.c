/* Jobs inside the tasks of another. The member that runs one posts it, and takes its tasks one by
 * one. So does any member that would otherwise wait.
 *
 * A member helps only with jobs that are nested at least as deeply as its own would be. So its
 * stack and its arena never hold more than one job of each depth. */
#include "runtime/pool.h"

#include "runtime/team.h"
#include "runtime/waiting.h"

enum {
    /* A helper compares this many postings, from its own rank on. If all compared all, the looking
     * would grow with the square of the team. */
    MOST_COMPARED = 8,
    /* What a job's owner has packed is taken to come twice as fast through a shared L3 cache. This
     * has not been timed. */
    SAME_CACHE_PREFERENCE = 2,
};

void tsri_begin_round(team *t) {
    t->round++;
    t->raised = 0;
    for (int level = 0; level < MOST_NESTING; level++) clear_ranks(&t->posted[level], t->size);
}

int tsri_end_round(team *t) {
    t->round++;
    return t->raised;
}

static int tasks_left(uint64_t ticket, unsigned round) {
    return ticket >> 32 == round ? (int)(ticket & UINT32_MAX) : 0;
}

/* Takes the next task. Returns how many were left before that, so 0 if there was none. */
static int take_task(posting *p, unsigned round) {
    uint64_t ticket = p->ticket;
    while (tasks_left(ticket, round) > 0)
        if (atomic_compare_exchange_weak(&p->ticket, &ticket, ticket - 1)) break;
    return tasks_left(ticket, round);
}

/* Does tasks of a job at this level until none is left. Returns whether there was any. */
static bool drain(execution *e, posting *p, int level, unsigned round) {
    team *t = e->team;
    bool found = false;
    for (int left = take_task(p, round); left > 0; left = take_task(p, round)) {
        const job *work = p->work;
        bool nests = work->nests && level + 1 < MOST_NESTING;
        execution of_task = {.handle = e->handle,
                             .scratch = e->scratch,
                             .team = nests ? t : NULL,
                             .rank = e->rank,
                             .size = nests ? e->size : 1,
                             .depth = level + 2};
        work->run(&of_task, work->shared, work->tasks - left);
        int raised = fetestexcept(FE_ALL_EXCEPT);
        if (raised & ~t->raised) t->raised |= raised;
        p->unfinished--;
        found = true;
    }
    return found;
}

/* What a helper would get of this job: its tasks left for each thread, in a fine unit. */
static int64_t appeal_of(const posting *p, unsigned round) {
    int preference = p->l3 == tsri_current_l3() ? SAME_CACHE_PREFERENCE : 1;
    return (int64_t)tasks_left(p->ticket, round) * preference * 2 * MAX_THREADS / (p->threads + 1);
}

void tsri_reserve_members(const execution *e, int members) {
    if (!e->team) return;
    e->team->reserver = e->rank;
    e->team->reserved = members;
}

static posting *choose_posting(const execution *e, int level, unsigned round) {
    team *t = e->team;
    int reserved = t->reserved;
    int reserver = t->reserver;
    int after_reserver = e->rank >= reserver ? e->rank - reserver : e->rank + e->size - reserver;
    if (reserved > 0 && after_reserver < reserved) {
        posting *p = &t->postings[reserver][level];
        return appeal_of(p, round) > 0 ? p : NULL;
    }

    posting *best = NULL;
    int64_t best_appeal = 0;
    int compared = 0;
    for (int step = 1; step < e->size && compared < MOST_COMPARED; step++) {
        int rank = e->rank + step;
        if (rank >= e->size) rank -= e->size;
        if (!has_rank(&t->posted[level], rank)) continue;
        posting *p = &t->postings[rank][level];
        int64_t appeal = appeal_of(p, round);
        if (appeal > 0) compared++;
        if (appeal > best_appeal) {
            best = p;
            best_appeal = appeal;
        }
    }
    return best;
}

bool tsri_help(execution *e, unsigned round) {
    for (int level = e->depth - 1; level < MOST_NESTING; level++) {
        posting *p = choose_posting(e, level, round);
        if (!p) continue;
        p->threads++;
        return drain(e, p, level, round);
    }
    return false;
}

void tsri_run_nested(execution *e, const job *work) {
    team *t = e->team;
    int level = e->depth - 1;
    unsigned round = t->round;
    posting *p = &t->postings[e->rank][level];
    p->work = work;
    p->unfinished = work->tasks;
    p->threads = 1;
    p->l3 = tsri_current_l3();
    p->ticket = (uint64_t)round << 32 | (unsigned)work->tasks;
    add_rank(&t->posted[level], e->rank);

    drain(e, p, level, round);
    remove_rank(&t->posted[level], e->rank);

    /* This member's posting at this level is still in use, so it helps only below that. */
    execution deeper = *e;
    deeper.depth++;
    for (waiting w = {0}; p->unfinished > 0; wait_a_moment(&w))
        if (tsri_help(&deeper, round)) w = (waiting){0};
}
