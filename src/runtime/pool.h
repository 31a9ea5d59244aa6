/* The pool of workers, and what the members of a team share. Only the runtime uses this; operations
 * use team.h.
 *
 * pool.c starts the workers and lends them to callers. team.c runs a call's outermost job on them,
 * and nesting.c runs the jobs inside its tasks. */
#pragma once

#include "runtime/machine.h"
#include "runtime/team.h"

#include <fenv.h>
#include <semaphore.h>

/* Processors fetch lines in pairs, so what different threads write lies two lines apart. */
#define APART _Alignas(2 * CACHE_LINE_BYTES)

/* A caller turns IDLE or ASLEEP into OFFERED, and has a sleeper woken. The worker accepts by
 * turning OFFERED into WORKING, unless the caller has first withdrawn the offer by turning it into
 * IDLE. The worker itself goes from WORKING to IDLE, and after a while from there to ASLEEP. */
typedef enum { IDLE, ASLEEP, OFFERED, WORKING } seat_state;

/* A thread's place in a team. Its first cache line has all that a worker needs in order to start,
 * since each further line would take another 100 ns to arrive. */
typedef struct {
    APART atomic_int state;
    /* This seat's run of consecutive tasks, and how many of them any member has taken. */
    int first, count;
    atomic_int taken;
    int16_t rank, size;
    int16_t raised; /* the floating-point flags that the worker's tasks set */
    bool backwards, nests;
    task_function *run;
    const void *shared;
    tsr_handle handle;
    team *team;
    femode_t mode;
    sem_t alarm; /* on which the worker sleeps */
} seat;

/* One bit for each rank. */
typedef struct {
    APART _Atomic uint64_t words[MAX_THREADS / 64];
} rank_set;

static inline uint64_t bit_of(int rank) { return 1ULL << rank % 64; }

static inline bool has_rank(const rank_set *set, int rank) {
    return atomic_load_explicit(&set->words[rank / 64], memory_order_relaxed) & bit_of(rank);
}

static inline void add_rank(rank_set *set, int rank) { set->words[rank / 64] |= bit_of(rank); }
static inline void remove_rank(rank_set *set, int rank) { set->words[rank / 64] &= ~bit_of(rank); }

static inline void clear_ranks(rank_set *set, int size) {
    for (int rank = 0; rank < size; rank += 64)
        atomic_store_explicit(&set->words[rank / 64], 0, memory_order_relaxed);
}

/* A nested job, as the member that runs it shows it to the others. */
typedef struct {
    /* The team's round in the upper half, and in the lower the tasks that nobody has taken. */
    APART _Atomic uint64_t ticket;
    atomic_int unfinished;
    atomic_int threads; /* that have worked on it */
    atomic_int l3;      /* of the member that runs it */
    const job *work;    /* which only a member that holds one of its tasks may read */
} posting;

/* Jobs nested more deeply stay on one thread. A factorisation needs three levels below its own: the
 * update beside a panel, its blocks of rows, and their pieces. */
enum { MOST_NESTING = 3 };

/* A team's memory is never freed, and serves one job after another. So a caller need not wait for a
 * member that only looks for work: that finds that the round is over, however late it looks. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps the writers apart */
struct team {
    seat callers_seat;
    int size;
    seat *seats[MAX_THREADS]; /* by rank */
    rank_set drained;         /* seats that have no task left */

    /* The seats whose workers were asleep, and how many of them nobody has yet begun to wake. */
    APART atomic_int unwoken;
    seat *sleepers[MAX_THREADS];

    /* The rest is for jobs that nest. */
    APART atomic_uint round;
    atomic_int raised;             /* the floating-point flags that nested tasks set */
    atomic_int reserver, reserved; /* a rank, and how many members from there on it keeps */
    rank_set posted[MOST_NESTING];
    posting postings[MAX_THREADS][MOST_NESTING];
};

/* These are pool.c's. A call that may have `limit` threads uses only the first limit - 1 workers.
 * So callers that have the same limit share those, and do not multiply them. */

/* How many threads, up to `wanted`, a caller would have in its team if it recruited now. */
int tsri_count_available(int limit, int wanted);

/* A team of at most `wanted` threads, with its size and its seats set. It is null if no worker can
 * be had, or if waking one would take longer than the job. */
team *tsri_recruit(int limit, int wanted, int64_t nanoseconds);
void tsri_dismiss(team *t);

int tsri_count_workers(void);

/* This is team.c's: what a worker does once it has accepted an offer. */
void tsri_take_part(seat *own, bool has_slept);

/* These are nesting.c's. */

/* They come before and after an outermost job that nests. The second returns the floating-point
 * flags that the nested tasks set. */
void tsri_begin_round(team *t);
int tsri_end_round(team *t);

void tsri_run_nested(execution *e, const job *work);

/* Does tasks of one job that another member has nested at e's depth or deeper. Returns false if it
 * found none in this round. */
bool tsri_help(execution *e, unsigned round);
