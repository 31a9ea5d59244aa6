/* A call's outermost job. The caller deals a run of consecutive tasks to each seat of its team, and
 * offers the seats to the workers. Each member does its own run first, so that repeated calls find
 * their data in the same core's cache, and then takes what the others have left. The caller never
 * waits for a worker that has not started: it withdraws the offer instead. */
#include "runtime/pool.h"

#include "runtime/thread_count.h"
#include "runtime/thread_state.h"
#include "runtime/waiting.h"

#include <assert.h>

enum {
    /* About three times the cost of handing a job to one worker and getting it back. */
    WORK_PER_THREAD_NS = 1500,
    /* The caller deals and collects the seats one by one, and each takes a cache line's trip. Every
     * member waits for that, so each thread of a larger team must bring this much more work. */
    SEAT_NS = 64,
    /* A member of a team this small looks at every seat sooner than it could tell the others. */
    SMALL_TEAM = 4,
};

static bool repays(int threads, int64_t nanoseconds) {
    return nanoseconds >= (int64_t)threads * (WORK_PER_THREAD_NS + SEAT_NS * (threads - 2));
}

/* The settings are asked once in a call. A task never asks, so no worker calls into the host's
 * libraries for their counts. */
static int threads_repaid(execution *e, int64_t nanoseconds) {
    if (!repays(2, nanoseconds)) return 1;
    if (e->size == 0) e->size = tsri_thread_limit(e->handle, nanoseconds);
    int threads = 1;
    while (threads < e->size && repays(threads + 1, nanoseconds)) threads++;
    return threads;
}

int tsri_threads_worth(execution *e, int64_t nanoseconds) {
    int threads = threads_repaid(e, nanoseconds);
    return threads == 1 || e->team ? threads : tsri_count_available(e->size, threads);
}

static execution execution_at(const seat *own) {
    return (execution){.handle = own->handle,
                       .team = own->nests ? own->team : NULL,
                       .rank = own->rank,
                       .size = own->nests ? own->size : 1,
                       .depth = 1};
}

static void drain(execution *e, const seat *own, seat *from) {
    while (atomic_load_explicit(&from->taken, memory_order_relaxed) < from->count) {
        int turn = atomic_fetch_add_explicit(&from->taken, 1, memory_order_relaxed);
        if (turn >= from->count) return;
        own->run(e, own->shared, from->first + (own->backwards ? from->count - 1 - turn : turn));
    }
}

/* In a large team, whoever empties a seat tells the others, so that few of them visit it. */
static void take_tasks(execution *e, seat *own) {
    team *t = own->team;
    bool tells = own->size > SMALL_TEAM;
    for (int step = 0; step < own->size; step++) {
        int rank = own->rank + step;
        if (rank >= own->size) rank -= own->size;
        if (tells && has_rank(&t->drained, rank)) continue;
        drain(e, own, step == 0 ? own : t->seats[rank]);
        if (tells) add_rank(&t->drained, rank);
    }
}

/* Waking a thread takes a system call. The caller starts on the list, and each worker that it wakes
 * joins in, so the waking spreads as a tree. But no branch depends on one thread's arrival. */
static void wake_sleepers(team *t) {
    for (int left = t->unwoken; left > 0;)
        if (atomic_compare_exchange_weak(&t->unwoken, &left, left - 1))
            sem_post(&t->sleepers[--left]->alarm);
}

void tsri_take_part(seat *own, bool has_slept) {
    team *t = own->team;
    if (has_slept) wake_sleepers(t);
    fesetmode(&own->mode);
    fedisableexcept(FE_ALL_EXCEPT); /* A trap is the caller's to take. */
    execution e = execution_at(own);
    bool nests = own->nests;
    unsigned round = nests ? t->round : 0;
    take_tasks(&e, own);
    own->raised = (int16_t)fetestexcept(FE_ALL_EXCEPT);
    atomic_store_explicit(&own->state, IDLE, memory_order_release);

    /* From here on, the caller waits only for the nested tasks that this worker takes. */
    for (waiting w = {0}; nests && t->round == round; wait_a_moment(&w))
        if (tsri_help(&e, round)) w = (waiting){0};
}

static void deal(team *t, tsr_handle handle, const job *work, bool backwards) {
    femode_t mode;
    fegetmode(&mode);
    int size = t->size;
    int first = 0;
    for (int rank = 0; rank < size; rank++) {
        int end = (int)((int64_t)work->tasks * (rank + 1) / size);
        seat *s = t->seats[rank];
        s->first = first;
        s->count = end - first;
        atomic_store_explicit(&s->taken, 0, memory_order_relaxed);
        s->rank = (int16_t)rank;
        s->size = (int16_t)size;
        s->raised = 0;
        s->backwards = backwards;
        s->nests = work->nests;
        s->run = work->run;
        s->shared = work->shared;
        s->handle = handle;
        s->team = t;
        s->mode = mode;
        first = end;
    }
    if (size > SMALL_TEAM) clear_ranks(&t->drained, size);
}

static void offer_seats(team *t) {
    int sleepers = 0;
    for (int rank = 1; rank < t->size; rank++)
        if (atomic_exchange(&t->seats[rank]->state, OFFERED) == ASLEEP)
            t->sleepers[sleepers++] = t->seats[rank];
    if (sleepers == 0) return;
    t->unwoken = sleepers;
    wake_sleepers(t);
}

static void help_while_working(execution *e, const seat *s) {
    for (waiting w = {0}; s->state == WORKING; wait_a_moment(&w))
        if (e->team && tsri_help(e, e->team->round)) w = (waiting){0};
}

static bool withdraw_offer(seat *s) {
    int offered = OFFERED;
    return s->state == OFFERED && atomic_compare_exchange_strong(&s->state, &offered, IDLE);
}

/* Returns when every worker has finished or can no longer start, with the flags that they raised.
 */
static int collect_seats(execution *e, team *t) {
    /* While a task that nests is running, a worker that starts late may still be of use. */
    for (int rank = 1; e->team && rank < t->size; rank++) help_while_working(e, t->seats[rank]);
    int raised = 0;
    for (int rank = 1; rank < t->size; rank++) {
        seat *s = t->seats[rank];
        if (!withdraw_offer(s)) help_while_working(e, s);
        raised |= s->raised;
    }
    return raised;
}

static void run_on_team(const execution *call, team *t, const job *work, bool backwards) {
    deal(t, call->handle, work, backwards);
    if (work->nests) tsri_begin_round(t);
    offer_seats(t);

    execution e = execution_at(&t->callers_seat);
    take_tasks(&e, &t->callers_seat);
    int raised = collect_seats(&e, t);
    if (work->nests) raised |= tsri_end_round(t);
    tsri_dismiss(t);

    raised &= ~fetestexcept(FE_ALL_EXCEPT);
    if (raised) feraiseexcept(raised);
}

static void run_alone(execution *e, const job *work, bool backwards) {
    execution alone = {.handle = e->handle, .scratch = e->scratch, .rank = e->rank, .size = 1};
    execution *of_tasks = work->nests ? e : &alone;
    for (int turn = 0; turn < work->tasks; turn++)
        work->run(of_tasks, work->shared, backwards ? work->tasks - 1 - turn : turn);
}

static bool turn_around(void) {
    thread_state *state = tsri_thread_state();
    if (!state) return false;
    state->swept_backwards = !state->swept_backwards;
    return state->swept_backwards;
}

void tsri_run(execution *e, const job *work) {
    assert(work->tasks >= 0);
    if (work->tasks <= 1) {
        run_alone(e, work, false);
        return;
    }
    int threads = threads_repaid(e, work->nanoseconds);
    if (threads > 1 && e->team) {
        tsri_run_nested(e, work);
        return;
    }
    if (threads > work->tasks && !work->nests) threads = work->tasks;
    bool backwards = work->sweep && turn_around();
    team *t = threads > 1 ? tsri_recruit(e->size, threads, work->nanoseconds) : NULL;
    if (t)
        run_on_team(e, t, work, backwards);
    else
        run_alone(e, work, backwards);
}
