/* Each member has a clock, and the one that is furthest behind takes the next step. The rules are
 * those of runtime/team.c and runtime/nesting.c, for one level of nesting. */
#include "replay.h"

#include <math.h>
#include <stddef.h>

enum {
    SEAT_NS = 64,      /* to deal a seat, and again to collect it */
    HANDOVER_NS = 500, /* until a spinning worker starts */
    SPIN_NS = 300000,  /* until an idle one sleeps */
    WAKING_NS = 60000, /* until a sleeping one starts */
    POLL_NS = 4000,    /* between an idle member's looks for work */
    TASK_NS = 100,     /* to take a task */
    MOST_COMPARED = 8,
};

/* A helper first fetches the block that the job's owner has packed. At the counting kernels' rates
 * that takes a third of a task's time, and twice that from another L3 cache. From then on, all who
 * read the block are slower, by as much as two cores of Ice Lake were. */
static const double FETCH_IN_TASKS = 1.0 / 3, SHARED_BLOCK_FACTOR = 1.33;

typedef struct {
    const recorded_job *job; /* null if none is open */
    int taken, threads;
    double end;
} posted_job;

typedef struct {
    double clock;    /* infinite if it has left, or has no seat */
    double last_end; /* of a task of the outer job */
    int next_of_run, end_of_run;
    const recorded_task *task; /* of the outer job */
    int next_step;
    const recorded_job *to_post;
    posted_job own;
    posted_job *joined;
    const recorded_job *joined_job; /* since the owner may have posted another since */
} member;

typedef struct {
    const modelled_machine *cores;
    const recorded_job *job;
    int size, unfinished;
    double end;
    member members[MOST_CORES];
    /* A tournament: node n has the rank that is furthest behind of nodes 2n and 2n + 1, and rank r
     * is at node MOST_CORES + r. */
    int behind[2 * MOST_CORES];
} simulation;

static void spend(simulation *s, int rank, double nanoseconds) {
    s->members[rank].clock += nanoseconds / s->cores->speed[rank];
}

static int tasks_left(const posted_job *p) { return p->job ? p->job->count - p->taken : 0; }

static bool share_l3(const simulation *s, int one, int other) {
    return one / s->cores->cores_per_l3 == other / s->cores->cores_per_l3;
}

static void work_on_joined(simulation *s, int rank) {
    member *m = &s->members[rank];
    posted_job *p = m->joined;
    if (p->job == m->joined_job && tasks_left(p) > 0) {
        double work = total_work(&p->job->tasks[p->taken++]);
        spend(s, rank, TASK_NS + (p->threads > 1 ? SHARED_BLOCK_FACTOR * work : work));
        p->end = fmax(p->end, m->clock);
        return;
    }
    if (p == &m->own) { /* The owner waits for its helpers. */
        m->clock = fmax(m->clock, p->end);
        p->job = NULL;
    }
    m->joined = NULL;
}

static void post(member *m) {
    m->own = (posted_job){.job = m->to_post, .threads = 1};
    m->joined = &m->own;
    m->joined_job = m->to_post;
    m->to_post = NULL;
}

static void work_on_task(simulation *s, int rank) {
    member *m = &s->members[rank];
    if (m->next_step == m->task->count) {
        m->task = NULL;
        s->unfinished--;
        m->last_end = m->clock;
        s->end = fmax(s->end, m->clock);
        return;
    }
    const recorded_step *step = &m->task->steps[m->next_step++];
    spend(s, rank, step->nanoseconds);
    if (step->job && step->job->was_posted) {
        m->to_post = step->job;
        return;
    }
    for (int i = 0; step->job && i < step->job->count; i++)
        spend(s, rank, total_work(&step->job->tasks[i]));
}

static bool take_outer_task(simulation *s, int rank) {
    for (int step = 0; step < s->size; step++) {
        member *from = &s->members[(rank + step) % s->size];
        if (from->next_of_run == from->end_of_run) continue;
        s->members[rank].task = &s->job->tasks[from->next_of_run++];
        s->members[rank].next_step = 0;
        spend(s, rank, TASK_NS);
        return true;
    }
    return false;
}

static bool join_a_posting(simulation *s, int rank) {
    member *m = &s->members[rank];
    int best = -1, compared = 0;
    double best_appeal = 0;
    for (int step = 1; step < s->size && compared < MOST_COMPARED; step++) {
        int owner = (rank + step) % s->size;
        const posted_job *p = &s->members[owner].own;
        if (tasks_left(p) == 0) continue;
        compared++;
        double appeal = tasks_left(p) * (share_l3(s, rank, owner) ? 2.0 : 1.0) / (p->threads + 1);
        if (appeal <= best_appeal) continue;
        best = owner;
        best_appeal = appeal;
    }
    if (best < 0) return false;

    /* The fetch is a part of the helper's first task, so the owner waits for it too. */
    m->joined = &s->members[best].own;
    m->joined_job = m->joined->job;
    m->joined->threads++;
    double task = total_work(&m->joined_job->tasks[m->joined->taken]);
    m->clock += task * FETCH_IN_TASKS * (share_l3(s, rank, best) ? 1 : 2);
    work_on_joined(s, rank);
    return true;
}

static void take_step(simulation *s, int rank) {
    member *m = &s->members[rank];
    if (m->to_post)
        post(m);
    else if (m->joined)
        work_on_joined(s, rank);
    else if (m->task)
        work_on_task(s, rank);
    else if (!take_outer_task(s, rank) && !join_a_posting(s, rank))
        m->clock += s->job->nests ? POLL_NS : INFINITY;
}

static void play_match(simulation *s, int node) {
    int left = s->behind[2 * node], right = s->behind[2 * node + 1];
    s->behind[node] = s->members[right].clock < s->members[left].clock ? right : left;
}

static void run_to_the_end(simulation *s) {
    for (int rank = 0; rank < MOST_CORES; rank++) s->behind[MOST_CORES + rank] = rank;
    for (int node = MOST_CORES - 1; node >= 1; node--) play_match(s, node);
    while (s->unfinished > 0) {
        int rank = s->behind[1];
        take_step(s, rank);
        for (int node = (MOST_CORES + rank) / 2; node >= 1; node /= 2) play_match(s, node);
    }
}

/* Returns when the job ends. `idle_since` tells which workers have fallen asleep, and is updated.
 */
static double replay_job(const recorded_job *job, const modelled_machine *cores, double start,
                         double *idle_since) {
    int size = job->team_size;
    double seats = size > 1 ? SEAT_NS * size : 0;
    simulation s = {
        .cores = cores, .job = job, .size = size, .unfinished = job->count, .end = start};
    for (int rank = 0; rank < size; rank++) {
        member *m = &s.members[rank];
        m->clock = start + seats;
        if (rank > 0) m->clock += start - idle_since[rank] > SPIN_NS ? WAKING_NS : HANDOVER_NS;
        m->last_end = m->clock;
        m->next_of_run = job->count * rank / size;
        m->end_of_run = job->count * (rank + 1) / size;
    }
    for (int rank = size; rank < MOST_CORES; rank++) s.members[rank].clock = INFINITY;
    run_to_the_end(&s);
    for (int rank = 0; rank < size; rank++)
        idle_since[rank] = job->nests ? s.end : s.members[rank].last_end;
    return s.end + seats;
}

double replay(const recorded_task *call, const modelled_machine *cores) {
    double idle_since[MOST_CORES];
    for (int rank = 0; rank < MOST_CORES; rank++) idle_since[rank] = -INFINITY;
    double clock = 0;
    for (const recorded_step *step = call->steps; step < call->steps + call->count; step++) {
        clock += step->nanoseconds / cores->speed[0];
        if (step->job && step->job->count > 0)
            clock = replay_job(step->job, cores, clock, idle_since);
    }
    return clock;
}
