/* Each member has a clock, and the one that is furthest behind takes the next step. The rules are
 * those of runtime/team.c and runtime/nesting.c. */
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
    MOST_NESTING = 3,
};

/* If a job's tasks use a block that its owner has packed, a helper first fetches that. At the
 * counting kernels' rates that takes a third of a task's time, and twice that from another L3
 * cache. From then on, all who read the block are slower, by as much as two cores of Ice Lake were.
 */
static const double FETCH_IN_TASKS = 1.0 / 3, SHARED_BLOCK_FACTOR = 1.33;

typedef struct {
    const recorded_job *job; /* null if none is open */
    int level, taken, unfinished, threads;
    double end;
} posted_job;

/* A member's stack has tasks and jobs in turn: it takes the tasks of a job, and a task posts one.
 */
typedef struct {
    const recorded_task *task; /* null in the frame of a job */
    int next_step;
    const recorded_step *due; /* whose work is done, and whose job or reservation comes next */
    double factor;            /* on the task's work */

    posted_job *posting;     /* of the job, or of the task's job. The outer job has none. */
    const recorded_job *job; /* since the owner may have posted another since */
    bool owns;
} frame;

typedef struct {
    double clock;    /* infinite if it has left, or has no seat */
    double last_end; /* of a task of the outer job */
    int next_of_run, end_of_run;
    int depth;
    frame stack[3 * MOST_NESTING + 1]; /* An owner that waits may join a job of the next level. */
    posted_job own[MOST_NESTING];
} member;

typedef struct {
    const modelled_machine *cores;
    const recorded_job *job;
    int size, untaken, unfinished;
    int reserver, reserved;
    int open[MOST_NESTING]; /* the postings that have tasks left */
    double end;
    member members[MOST_CORES];
    /* A tournament: node n has the rank that is furthest behind of nodes 2n and 2n + 1, and rank r
     * is at node MOST_CORES + r. */
    int behind[2 * MOST_CORES];
} simulation;

static void spend(simulation *s, int rank, double nanoseconds) {
    s->members[rank].clock += nanoseconds / s->cores->speed[rank];
}

static void push(member *m, frame f) { m->stack[m->depth++] = f; }

static int tasks_left(const posted_job *p) { return p->job ? p->job->count - p->taken : 0; }

static bool share_l3(const simulation *s, int one, int other) {
    return one / s->cores->cores_per_l3 == other / s->cores->cores_per_l3;
}

/* ---- Tasks ---- */

static void post(simulation *s, member *m, const frame *of_task, const recorded_job *job) {
    int level = of_task->posting ? of_task->posting->level + 1 : 0;
    m->own[level] = (posted_job){job, level, .unfinished = job->count, .threads = 1};
    s->open[level]++;
    push(m, (frame){.posting = &m->own[level], .job = job, .owns = true});
}

static void finish_task(simulation *s, member *m) {
    posted_job *p = m->stack[--m->depth].posting;
    if (p) {
        p->unfinished--;
        p->end = fmax(p->end, m->clock);
        return;
    }
    s->unfinished--;
    m->last_end = m->clock;
    s->end = fmax(s->end, m->clock);
}

/* Goes on to the task's end, or until it is about to do what other members can see. */
static void work_on_task(simulation *s, int rank) {
    member *m = &s->members[rank];
    frame *f = &m->stack[m->depth - 1];
    const recorded_step *due = f->due;
    f->due = NULL;
    if (due && due->job) {
        post(s, m, f, due->job);
        return;
    }
    if (due) {
        s->reserver = rank;
        s->reserved = due->members;
    }
    while (f->next_step < f->task->count) {
        const recorded_step *step = &f->task->steps[f->next_step++];
        spend(s, rank, f->factor * step->nanoseconds);
        if (step->reserves || (step->job && step->job->was_posted)) {
            f->due = step;
            return;
        }
        for (int i = 0; step->job && i < step->job->count; i++)
            spend(s, rank, f->factor * total_work(&step->job->tasks[i]));
    }
    finish_task(s, m);
}

static void begin_task(simulation *s, int rank, const recorded_task *task, posted_job *p) {
    bool is_slowed = p && p->threads > 1 && task->borrows_block;
    push(&s->members[rank],
         (frame){.task = task, .factor = is_slowed ? SHARED_BLOCK_FACTOR : 1, .posting = p});
    spend(s, rank, TASK_NS);
    work_on_task(s, rank);
}

static bool take_outer_task(simulation *s, int rank) {
    for (int step = 0; step < s->size && s->untaken > 0; step++) {
        member *from = &s->members[(rank + step) % s->size];
        if (from->next_of_run == from->end_of_run) continue;
        s->untaken--;
        begin_task(s, rank, &s->job->tasks[from->next_of_run++], NULL);
        return true;
    }
    return false;
}

static void take_posted_task(simulation *s, int rank, posted_job *p) {
    const recorded_task *task = &p->job->tasks[p->taken++];
    if (tasks_left(p) == 0) s->open[p->level]--;
    begin_task(s, rank, task, p);
}

/* ---- Nested jobs ---- */

/* The owner of the posting that this member would join, or -1. */
static int choose_owner(const simulation *s, int rank, int level) {
    if (s->open[level] == 0) return -1;
    if ((rank + s->size - s->reserver) % s->size < s->reserved)
        return tasks_left(&s->members[s->reserver].own[level]) > 0 ? s->reserver : -1;
    int best = -1, compared = 0;
    double best_appeal = 0;
    for (int step = 1; step < s->size && compared < MOST_COMPARED; step++) {
        int owner = (rank + step) % s->size;
        const posted_job *p = &s->members[owner].own[level];
        if (tasks_left(p) == 0) continue;
        compared++;
        double appeal = tasks_left(p) * (share_l3(s, rank, owner) ? 2.0 : 1.0) / (p->threads + 1);
        if (appeal <= best_appeal) continue;
        best = owner;
        best_appeal = appeal;
    }
    return best;
}

static bool join_a_posting(simulation *s, int rank, int first_level) {
    member *m = &s->members[rank];
    for (int level = first_level; level < MOST_NESTING; level++) {
        int owner = choose_owner(s, rank, level);
        if (owner < 0) continue;
        posted_job *p = &s->members[owner].own[level];
        p->threads++;
        push(m, (frame){.posting = p, .job = p->job});

        /* The fetch is a part of the helper's first task, so the owner waits for it too. */
        const recorded_task *first = &p->job->tasks[p->taken];
        if (first->borrows_block)
            m->clock += total_work(first) * FETCH_IN_TASKS * (share_l3(s, rank, owner) ? 1 : 2);
        take_posted_task(s, rank, p);
        return true;
    }
    return false;
}

/* With no task left, a helper leaves, and the owner waits for its helpers. */
static void work_on_job(simulation *s, int rank) {
    member *m = &s->members[rank];
    const frame *f = &m->stack[m->depth - 1];
    posted_job *p = f->posting;
    if (p->job == f->job && tasks_left(p) > 0) {
        take_posted_task(s, rank, p);
    } else if (!f->owns) {
        m->depth--;
    } else if (p->unfinished == 0) {
        m->clock = fmax(m->clock, p->end);
        p->job = NULL;
        m->depth--;
    } else if (!join_a_posting(s, rank, p->level + 1)) {
        m->clock += POLL_NS;
    }
}

/* ---- The team ---- */

static void take_step(simulation *s, int rank) {
    member *m = &s->members[rank];
    if (m->depth > 0 && m->stack[m->depth - 1].task)
        work_on_task(s, rank);
    else if (m->depth > 0)
        work_on_job(s, rank);
    else if (!take_outer_task(s, rank) && !join_a_posting(s, rank, 0))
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
    simulation s = {.cores = cores,
                    .job = job,
                    .size = size,
                    .untaken = job->count,
                    .unfinished = job->count,
                    .end = start};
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
